#include "tests/support_server/server_process.h"

#include <optional>

#include "tests/support_engine/requests.h"

namespace posewire {
namespace {

using test::Eventually;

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

absl::StatusOr<std::unique_ptr<ServerProcess>> ServerProcess::Start(
    const std::vector<std::string>& arguments, const std::vector<std::string>& environment,
    const std::string& program) {
  auto server = std::make_unique<ServerProcess>(arguments, environment, program);
  Eventually([&] {
    return LoggedValue(server->Log(), "metrics_address") || server->process_->HasEnded();
  });
  const std::string log = server->Log();
  // A warning before this line may name another listener's address.
  const size_t line = log.rfind('\n', log.find("metrics_address"));
  server->address_ = LoggedValue(log.substr(line + 1), "address").value_or("");
  server->metrics_address_ = LoggedValue(log, "metrics_address").value_or("");
  if (server->address_.empty()) return absl::UnavailableError("the server did not start: " + log);
  return server;
}

ServerProcess::ServerProcess(const std::vector<std::string>& arguments,
                             const std::vector<std::string>& environment,
                             const std::string& program) {
  std::vector<std::string> words = {program.empty() ? POSEWIRE_SERVER_PROGRAM : program};
  words.insert(words.end(), arguments.begin(), arguments.end());
  // Of two variables with one name the first counts, and a flag beats both.
  std::vector<std::string> variables = environment;
  variables.insert(variables.end(),
                   {"POSEWIRE_LISTEN=127.0.0.1:0", "POSEWIRE_METRICS_LISTEN=127.0.0.1:0",
                    "POSEWIRE_DATA_DIR=" + data_dir().string()});
  // A busy machine's disk may keep Redis for longer than the default.
  variables.emplace_back("POSEWIRE_STORE_TIMEOUT=20");
  process_ = std::make_unique<ChildProcess>(words, variables, scratch_.path() / "log");
}

std::string ServerProcess::Log() const {
  std::string log = process_->Log();
  log.erase(log.rfind('\n') + 1);
  return log;
}

}  // namespace posewire
