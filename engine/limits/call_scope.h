// Ties long work to the call that asked for it.
#pragma once

#include <cstddef>
#include <functional>

#include "absl/status/status.h"
#include "engine/limits/quota.h"

namespace posewire {

// While one exists, its thread works for one call. Queries and compiles, however deep below it, ask
// it now and then whether to go on. Outside a scope both questions always pass.
class CallScope {
 public:
  // `check_wanted` fails once the call's work should end. The quota must outlive this.
  CallScope(const Quota& quota, std::function<absl::Status()> check_wanted);
  ~CallScope();
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;

  static absl::Status CheckWanted();
  // The same check, for a thread that helps with this one's call. It lasts as long as the scope.
  static std::function<absl::Status()> CurrentCheck();

  // Holds at least this much of `working_bytes` until the scope ends.
  static absl::Status ReserveWorkingMemory(size_t bytes);

 private:
  const Quota& quota_;
  const std::function<absl::Status()> check_wanted_;
  CallScope* const outer_;
  Reservation memory_;
};

}  // namespace posewire
