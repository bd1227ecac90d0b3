// A second run of this same program, which sends messages back to the first. It is spawned rather
// than forked, so it inherits none of the locks that other threads hold.
#pragma once

#include <sys/types.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace posewire {

class ReaderProcess {
 public:
  // False if the program's own file cannot be found.
  static bool CanStart();

  // The child has no standard input, output or error. `arguments` follow the program's name.
  static absl::StatusOr<std::unique_ptr<ReaderProcess>> Start(
      std::span<const std::string> arguments);

  // Ends the child if it still runs.
  ~ReaderProcess();
  ReaderProcess(const ReaderProcess&) = delete;
  ReaderProcess& operator=(const ReaderProcess&) = delete;

  // Waits for the child's next message. Nothing once it has ended.
  std::optional<std::string> Receive() const;

  // Waits for its end. Gives the status as waitpid() does, unless the program ignores SIGCHLD.
  std::optional<int> Wait();

 private:
  ReaderProcess(pid_t id, int pipe) : id_(id), pipe_(pipe) {}

  pid_t id_;  // 0 once it has been waited for.
  int pipe_;
};

// For the child to call. It ends the process if the parent has gone.
void SendToParent(std::string_view message);

}  // namespace posewire
