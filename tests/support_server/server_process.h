// The real posewire-server, run on loopback for a test.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tests/support_server/child_process.h"

namespace posewire {

// Killed when destroyed, and if the test's own process dies.
class ServerProcess {
 public:
  // Starts it and waits until it serves. It listens on free ports and has a scratch data directory,
  // unless `arguments` or `environment` (as NAME=VALUE) say otherwise. A failure holds its log.
  // `program` is by default the one that was built.
  static absl::StatusOr<std::unique_ptr<ServerProcess>> Start(
      const std::vector<std::string>& arguments = {},
      const std::vector<std::string>& environment = {}, const std::string& program = "");

  // The same without waiting, for a server that is expected to refuse.
  explicit ServerProcess(const std::vector<std::string>& arguments,
                         const std::vector<std::string>& environment = {},
                         const std::string& program = "");

  // HOST:PORT.
  const std::string& address() const { return address_; }
  const std::string& metrics_address() const { return metrics_address_; }
  std::filesystem::path data_dir() const { return scratch_.path() / "data"; }

  // Without a line that is still being written.
  std::string Log() const;

  // As in ChildProcess.
  pid_t pid() const { return process_->pid(); }
  void Signal(int signal) const { process_->Signal(signal); }
  int Wait() { return process_->Wait(); }

 private:
  ScratchDirectory scratch_;
  std::unique_ptr<ChildProcess> process_;
  std::string address_;
  std::string metrics_address_;
};

}  // namespace posewire
