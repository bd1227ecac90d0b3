#include "tests/end_to_end/shell.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "client/demo/demo.h"

namespace posewire {

std::string Contents(const std::filesystem::path& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

ShellTest::ShellTest() : closed_socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in loopback{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* generic = reinterpret_cast<sockaddr*>(&loopback);
  socklen_t size = sizeof loopback;
  const int on = 1;
  EXPECT_EQ(setsockopt(closed_socket_, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on), 0);
  EXPECT_EQ(bind(closed_socket_, generic, size), 0);
  EXPECT_EQ(getsockname(closed_socket_, generic, &size), 0);
  address_ = "127.0.0.1:" + std::to_string(ntohs(loopback.sin_port));
  for (const DemoFile& file : DemoFiles()) Write(file.name, file.contents);
}

ShellTest::~ShellTest() { close(closed_socket_); }

void ShellTest::StartServer(const std::vector<std::string>& arguments) {
  server_ = ServerProcess::Start(arguments).value();
  address_ = server_->address();
}

Outcome ShellTest::Run(const std::string& script) const {
  const std::string preamble = "unset ${!POSEWIRE_*}\nexport PATH='" POSEWIRE_BIN_DIR "':$PATH";
  Write(".script", preamble + " POSEWIRE_SERVER=" + address_ + "\n" + script);
  const std::string command = "cd '" + folder_.path().string() +
                              "' && exec bash -e -o pipefail .script </dev/null >.out 2>.err";
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), Contents(Path(".out")),
          Contents(Path(".err"))};
}

std::string ShellTest::Output(const std::string& script) const {
  const Outcome outcome = Run(script);
  EXPECT_EQ(outcome.status, 0) << script << "\n" << outcome.err;
  return outcome.out;
}

std::vector<nlohmann::json> ShellTest::JsonLines(const std::string& script) const {
  std::istringstream output(Output(script));
  std::vector<nlohmann::json> lines;
  for (std::string line; std::getline(output, line);) lines.push_back(nlohmann::json::parse(line));
  return lines;
}

nlohmann::json ShellTest::Json(const std::string& script) const {
  return nlohmann::json::parse(Output(script));
}

std::string ShellTest::Refusal(const std::string& script, int status) const {
  const Outcome outcome = Run(script);
  EXPECT_EQ(outcome.status, status) << script << "\n" << outcome.err;
  return outcome.err;
}

void ShellTest::Write(const std::string& name, const std::string& contents) const {
  std::filesystem::create_directories(Path(name).parent_path());
  std::ofstream(Path(name), std::ios::binary) << contents;
}

}  // namespace posewire
