// Starting threads on a system that may allow no more.
#pragma once

#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include "core/base/status.h"

namespace posewire {

inline absl::Status NoThread(const std::system_error& cause) {
  return Failure(Reason::kNoThread, "",
                 "cannot start a thread: " + cause.code().message() +
                     "; raise the system's limit on tasks or on memory");
}

// Runs `work` on `thread`, unless that has been started already.
template <typename Work>
absl::Status StartThread(std::thread& thread, Work work) try {
  if (!thread.joinable()) thread = std::thread(std::move(work));
  return absl::OkStatus();
} catch (const std::system_error& cause) {
  return NoThread(cause);
}

}  // namespace posewire
