// A program that a test runs.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tests/support_engine/scratch.h"

namespace posewire {

// Killed when destroyed, and when the thread that started it ends.
class ChildProcess {
 public:
  // `words` begin with the program's path. It gets `variables`, as NAME=VALUE, and then the test's
  // own but for POSEWIRE_*. Of two with one name the first counts. Its output replaces `log`.
  ChildProcess(std::vector<std::string> words, std::vector<std::string> variables,
               std::filesystem::path log);
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  pid_t pid() const { return pid_; }

  // All that it has written to standard output and standard error.
  std::string Log() const;

  void Signal(int signal) const;

  // Its exit status, or 128 plus the signal that ended it; -1 if it still runs after 30 s.
  int Wait();

  bool HasEnded();

 private:
  std::filesystem::path log_;
  pid_t pid_ = -1;
  std::optional<int> exit_status_;
};

}  // namespace posewire
