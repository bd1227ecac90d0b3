#include "tests/support_services/services.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstdlib>
#include <random>
#include <stdexcept>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "tests/support_server/match.h"

namespace posewire {
namespace {

std::string Variable(const char* name, const std::string& otherwise) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets them.
  return value != nullptr && *value != '\0' ? value : otherwise;
}

// On the PATH, or where `./dev test` unpacks it.
std::string FindProgram(const std::string& name) {
  const std::string cache = Variable(
      "POSEWIRE_CACHE", Variable("XDG_CACHE_HOME", Variable("HOME", "") + "/.cache") + "/posewire");
  std::vector<std::string> folders = absl::StrSplit(Variable("PATH", ""), ':');
  folders.insert(folders.end(),
                 {"/usr/sbin", cache + "/services/usr/bin", cache + "/services/usr/sbin"});
  for (const std::string& folder : folders) {
    std::string path = absl::StrCat(folder, "/", name);
    if (access(path.c_str(), X_OK) == 0) return path;
  }
  throw std::runtime_error("this test needs " + name + ", which ./dev test installs");
}

// Does `bind` or `connect` to the loopback port succeed?
bool TryPort(int port, int (*attempt)(int, const sockaddr*, socklen_t)) {
  const int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const sockaddr_in address = {.sin_family = AF_INET,
                               .sin_port = htons(static_cast<uint16_t>(port)),
                               .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const bool done =
      attempt(probe, reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0;
  close(probe);
  return done;
}

// Holds an abstract socket named after the port until the process ends.
bool ReservePort(int port) {
  const int token = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  sockaddr_un name = {.sun_family = AF_UNIX};
  absl::StrCat("posewire-test-port-", port).copy(&name.sun_path[1], sizeof(name.sun_path) - 1);
  if (bind(token, reinterpret_cast<const sockaddr*>(&name), sizeof(name)) == 0) return true;
  close(token);
  return false;
}

void AwaitStart(ChildProcess& process, const std::function<bool()>& is_ready) {
  if (test::Eventually([&] { return process.HasEnded() || is_ready(); }) && !process.HasEnded()) {
    return;
  }
  throw std::runtime_error("a service did not start: " + process.Log());
}

}  // namespace

int FreePort() {
  // Below Linux's usual range for port 0.
  std::uniform_int_distribution<int> ports(20000, 32000);
  std::random_device random;
  for (int attempt = 0; attempt < 1000; ++attempt) {
    const int port = ports(random);
    if (ReservePort(port) && TryPort(port, bind)) return port;
  }
  throw std::runtime_error("no loopback port is free");
}

std::unique_ptr<RedisProcess> RedisProcess::Start(std::vector<std::string> arguments) {
  auto redis = std::make_unique<RedisProcess>();
  redis->arguments_ = std::move(arguments);
  redis->Restart();
  return redis;
}

void RedisProcess::Restart() {
  Kill();
  std::vector<std::string> words = {FindProgram("redis-server"),
                                    std::string(POSEWIRE_DEPLOY_DIR) + "/redis/redis.conf"};
  words.insert(words.end(), {"--bind", "127.0.0.1", "--port", std::to_string(port_), "--dir",
                             scratch_.path().string()});
  words.insert(words.end(), arguments_.begin(), arguments_.end());
  process_ =
      std::make_unique<ChildProcess>(words, std::vector<std::string>(), scratch_.path() / "log");
  AwaitStart(*process_, [&] { return absl::StrContains(process_->Log(), "Ready to accept"); });
}

std::string RedisProcess::Command(const std::vector<std::string>& arguments) const {
  std::vector<std::string> words = {FindProgram("redis-cli"), "-h", "127.0.0.1", "-p",
                                    std::to_string(port_)};
  words.insert(words.end(), arguments.begin(), arguments.end());
  ChildProcess client(words, {}, scratch_.path() / "reply");
  client.Wait();
  std::string reply = client.Log();
  if (reply.ends_with('\n')) reply.pop_back();
  return reply;
}

std::unique_ptr<ProxyProcess> ProxyProcess::Start(const std::vector<std::string>& replicas,
                                                  std::vector<std::string> variables) {
  auto proxy = std::make_unique<ProxyProcess>();
  const int port = FreePort();
  proxy->address_ = absl::StrCat("127.0.0.1:", port);
  variables.insert(variables.end(), {"POSEWIRE_PROXY_LISTEN=" + proxy->address_,
                                     "POSEWIRE_REPLICA_1=" + replicas.at(0),
                                     "POSEWIRE_REPLICA_2=" + replicas.at(1)});
  proxy->process_ = std::make_unique<ChildProcess>(
      std::vector<std::string>{FindProgram("haproxy"), "-db", "-f",
                               std::string(POSEWIRE_DEPLOY_DIR) + "/haproxy/haproxy.cfg"},
      variables, proxy->scratch_.path() / "log");
  AwaitStart(*proxy->process_, [&] { return TryPort(port, connect); });
  return proxy;
}

bool ProxyProcess::IsUp(int replica) const {
  const std::string log = Log();
  const std::string lead = absl::StrCat("replicas/replica-", replica + 1, " is ");
  const size_t last = log.rfind(lead);
  return last == std::string::npos || log.compare(last + lead.size(), 2, "UP") == 0;
}

}  // namespace posewire
