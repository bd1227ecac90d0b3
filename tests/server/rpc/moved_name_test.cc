// A server that comes back under the same name at another loopback address.
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <thread>

#include "absl/strings/str_cat.h"
#include "tests/support_server/match.h"
#include "tests/support_server/server_process.h"

namespace posewire::test {
namespace {

// A name server on loopback, by which every name is 127.0.0.N.
class NameServer {
 public:
  NameServer() {
    sockaddr_in place{};
    place.sin_family = AF_INET;
    place.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof(place);
    EXPECT_EQ(bind(socket_, reinterpret_cast<sockaddr*>(&place), size), 0);
    getsockname(socket_, reinterpret_cast<sockaddr*>(&place), &size);
    port_ = ntohs(place.sin_port);
    thread_ = std::thread([this] {
      while (!stopping_) AnswerOne();
    });
  }
  ~NameServer() {
    stopping_ = true;
    thread_.join();
    close(socket_);
  }

  int port() const { return port_; }
  // With 0, no name has an address.
  void PointAt(char n) { n_ = n; }
  int empty_answers() const { return empty_answers_; }

 private:
  // RFC 1035, section 4.1.
  void AnswerOne() {
    using std::string_literals::operator""s;
    constexpr size_t kHeaderSize = 12;
    pollfd readable{socket_, POLLIN, 0};
    if (poll(&readable, 1, 20) != 1) return;
    std::array<char, 512> query{};
    sockaddr_in from{};
    socklen_t size = sizeof(from);
    recvfrom(socket_, query.data(), query.size() - 8, 0, reinterpret_cast<sockaddr*>(&from), &size);
    // The name, its closing zero, the type and the class.
    const std::string question(&query[kHeaderSize], std::string(&query[kHeaderSize]).size() + 5);
    const bool wants_ipv4 = question.ends_with("\0\1\0\1"s);
    const char n = n_;
    const bool known = wants_ipv4 && n != 0;
    if (wants_ipv4 && !known) ++empty_answers_;
    std::string reply = std::string(query.data(), 2) + "\x81\x80\0\1\0"s + (known ? '\1' : '\0') +
                        "\0\0\0\0"s + question;
    if (known) reply += "\xc0\x0c\0\1\0\1\0\0\0\0\0\4\x7f\0\0"s + n;
    sendto(socket_, reply.data(), reply.size(), 0, reinterpret_cast<sockaddr*>(&from), size);
  }

  const int socket_ = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  int port_ = 0;
  std::atomic<char> n_ = 0;
  std::atomic<int> empty_answers_ = 0;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

TEST(MovedName, TheSdkFollowsItAndLosesNoStep) {
  const ScratchDirectory data;
  NameServer names;
  const auto start = [&](char n, const std::string& port) {
    auto server = Must(ServerProcess::Start(
        {"--listen", absl::StrCat("127.0.0.", int{n}, ":", port), "--data-dir", data.path()}));
    names.PointAt(n);
    return server;
  };
  std::unique_ptr<ServerProcess> server = start(71, "0");
  const std::string port = server->address().substr(server->address().rfind(':') + 1);
  // Short of the 30 s for which gRPC keeps an address.
  const auto client =
      NewRemoteClient(absl::StrCat("dns://127.0.0.1:", names.port(), "/posewire.test.:", port),
                      {.recovery_timeout = std::chrono::seconds(25)});
  const auto steady = NewInProcessClient();
  for (Client* each : {client.get(), steady.get()}) {
    UploadWalker(*each);
    Match::Create(*each, "match").Step(Walkers(1, 3));
  }
  Match match(*client, "match");
  Match reference(*steady, "match");

  server = nullptr;
  server = start(72, port);
  EXPECT_EQ(match.Steps(3), reference.Steps(3));

  // As with a pod, the name is gone for a while.
  names.PointAt(0);
  server = nullptr;
  std::string hash;
  std::thread stepping([&] { hash = match.TryStep().value_or(v1::StepResponse()).hash(); });
  EXPECT_TRUE(Eventually([&] { return names.empty_answers() > 0; }));
  server = start(73, port);
  stepping.join();
  EXPECT_EQ(hash, reference.Steps(1));
}

}  // namespace
}  // namespace posewire::test
