#include "engine/limits/quota.h"

#include <string>

#include "absl/strings/str_cat.h"

namespace posewire {

Reservation& Reservation::operator=(Reservation&& other) noexcept {
  if (total_) *total_ -= amount_;
  total_ = std::move(other.total_);
  amount_ = std::exchange(other.amount_, 0);
  return *this;
}

Reservation::~Reservation() {
  if (total_) *total_ -= amount_;
}

bool Reservation::Resize(const Total& total, uint64_t amount, uint64_t most) {
  uint64_t before = *total;
  do {
    if (amount > amount_ && before + (amount - amount_) > most) return false;
  } while (!total->compare_exchange_weak(before, before - amount_ + amount));
  total_ = total;
  amount_ = amount;
  return true;
}

absl::Status Quota::ReserveMemory(Reservation& held, uint64_t bytes, std::string_view what) const {
  if (held.Resize(memory_, bytes, limits_.memory_bytes)) return absl::OkStatus();
  return limits_.Refuse(
      &Limits::memory_bytes, "",
      absl::StrCat(std::string(what), " needs ", bytes - held.amount(),
                   " more bytes of memory, and ", reserved_memory_bytes(), " are taken"));
}

void Quota::ChargeMemory(Reservation& held, uint64_t bytes) const {
  held.Resize(memory_, bytes, UINT64_MAX);
}

absl::Status Quota::ReserveWorkingMemory(Reservation& held, uint64_t bytes) const {
  if (held.Resize(working_, bytes, limits_.working_bytes)) return absl::OkStatus();
  return limits_.Refuse(&Limits::working_bytes, "",
                        bytes > limits_.working_bytes
                            ? "the call needs too much memory, so split it"
                            : "other large calls are running, so ask again in a moment");
}

absl::StatusOr<Reservation> Quota::ReserveSession() const {
  Reservation place;
  if (place.Resize(sessions_, 1, limits_.sessions)) return place;
  return limits_.Refuse(&Limits::sessions, "", "this server has no room for another session");
}

}  // namespace posewire
