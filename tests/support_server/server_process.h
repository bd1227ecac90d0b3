// The real posewire-server, run on loopback for a test.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace posewire {

// A new, empty directory that is removed with this object.
class ScratchDirectory {
 public:
  ScratchDirectory();
  ~ScratchDirectory();
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// Killed when destroyed, and if the test's own process dies.
class ServerProcess {
 public:
  // Starts it and waits until it serves. It listens on free ports and has a scratch data directory,
  // unless `arguments` or `environment` (as NAME=VALUE) say otherwise. A failure holds its log.
  static absl::StatusOr<std::unique_ptr<ServerProcess>> Start(
      const std::vector<std::string>& arguments = {},
      const std::vector<std::string>& environment = {});

  // The same without waiting, for a server that is expected to refuse.
  explicit ServerProcess(const std::vector<std::string>& arguments,
                         const std::vector<std::string>& environment = {});
  ~ServerProcess();
  ServerProcess(const ServerProcess&) = delete;
  ServerProcess& operator=(const ServerProcess&) = delete;

  // HOST:PORT.
  const std::string& address() const { return address_; }
  const std::string& metrics_address() const { return metrics_address_; }
  std::filesystem::path data_dir() const { return scratch_.path() / "data"; }

  // All that it has written to standard output and standard error.
  std::string Log() const;

  void Signal(int signal) const;

  // Its exit status, or 128 plus the signal that ended it; -1 if it still runs after 30 s.
  int Wait();

 private:
  bool HasEnded();

  ScratchDirectory scratch_;
  pid_t pid_ = -1;
  std::optional<int> exit_status_;
  std::string address_;
  std::string metrics_address_;
};

}  // namespace posewire
