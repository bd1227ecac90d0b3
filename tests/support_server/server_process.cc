#include "tests/support_server/server_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "tests/support_server/match.h"

namespace posewire {
namespace {

using test::Eventually;

std::vector<char*> Pointers(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// The value of the first field of this name, in either format of log.
std::optional<std::string> LoggedValue(const std::string& log, const std::string& name) {
  for (const std::string& lead : {"\"" + name + "\":\"", " " + name + "=\""}) {
    const size_t start = log.find(lead);
    if (start == std::string::npos) continue;
    const size_t end = log.find('"', start + lead.size());
    if (end != std::string::npos) return log.substr(start + lead.size(), end - start - lead.size());
  }
  return std::nullopt;
}

}  // namespace

ScratchDirectory::ScratchDirectory() {
  std::string pattern = std::filesystem::temp_directory_path() / "posewire-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) std::abort();
  path_ = pattern;
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

absl::StatusOr<std::unique_ptr<ServerProcess>> ServerProcess::Start(
    const std::vector<std::string>& arguments, const std::vector<std::string>& environment) {
  auto server = std::make_unique<ServerProcess>(arguments, environment);
  Eventually([&] { return LoggedValue(server->Log(), "metrics_address") || server->HasEnded(); });
  const std::string log = server->Log();
  server->address_ = LoggedValue(log, "address").value_or("");
  server->metrics_address_ = LoggedValue(log, "metrics_address").value_or("");
  if (server->address_.empty()) return absl::UnavailableError("the server did not start: " + log);
  return server;
}

ServerProcess::ServerProcess(const std::vector<std::string>& arguments,
                             const std::vector<std::string>& environment) {
  std::vector<std::string> words = {POSEWIRE_SERVER_PROGRAM};
  words.insert(words.end(), arguments.begin(), arguments.end());
  // Of two variables with one name the first counts, and a flag beats both.
  std::vector<std::string> variables = environment;
  variables.insert(variables.end(),
                   {"POSEWIRE_LISTEN=127.0.0.1:0", "POSEWIRE_METRICS_LISTEN=127.0.0.1:0",
                    "POSEWIRE_DATA_DIR=" + data_dir().string()});
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("POSEWIRE_")) variables.emplace_back(*variable);
  }
  const std::vector<char*> argv = Pointers(words);
  const std::vector<char*> envp = Pointers(variables);
  const int log = open((scratch_.path() / "log").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

  pid_ = fork();
  if (pid_ < 0) std::abort();
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    execve(argv[0], argv.data(), envp.data());
    _exit(127);
  }
  close(log);
}

ServerProcess::~ServerProcess() {
  Signal(SIGKILL);
  Wait();
}

std::string ServerProcess::Log() const { return test::ReadFile(scratch_.path() / "log"); }

void ServerProcess::Signal(int signal) const {
  // Once it has been waited for, its id may be another process's.
  if (!exit_status_) kill(pid_, signal);
}

int ServerProcess::Wait() {
  Eventually([this] { return HasEnded(); });
  return exit_status_.value_or(-1);
}

bool ServerProcess::HasEnded() {
  int status = 0;
  if (!exit_status_ && waitpid(pid_, &status, WNOHANG) == pid_) {
    exit_status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return exit_status_.has_value();
}

}  // namespace posewire
