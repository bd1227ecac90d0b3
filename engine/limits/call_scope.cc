#include "engine/limits/call_scope.h"

#include <utility>

namespace posewire {
namespace {

thread_local CallScope* current_scope = nullptr;

}  // namespace

CallScope::CallScope(const Quota& quota, std::function<absl::Status()> check_wanted)
    : quota_(quota),
      check_wanted_(std::move(check_wanted)),
      outer_(std::exchange(current_scope, this)) {}

CallScope::~CallScope() { current_scope = outer_; }

absl::Status CallScope::CheckWanted() {
  return current_scope == nullptr ? absl::OkStatus() : current_scope->check_wanted_();
}

std::function<absl::Status()> CallScope::CurrentCheck() {
  if (current_scope == nullptr) return absl::OkStatus;
  return current_scope->check_wanted_;
}

absl::Status CallScope::ReserveWorkingMemory(size_t bytes) {
  if (current_scope == nullptr || bytes <= current_scope->memory_.amount()) return absl::OkStatus();
  return current_scope->quota_.ReserveWorkingMemory(current_scope->memory_, bytes);
}

}  // namespace posewire
