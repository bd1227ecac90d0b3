// An engine's limits, with the totals that its rigs, graphs and sessions draw on.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "engine/limits/limits.h"

namespace posewire {

// A part of one of a quota's totals, which goes back when this is destroyed.
class Reservation {
 public:
  Reservation() = default;
  Reservation(Reservation&& other) noexcept { *this = std::move(other); }
  Reservation& operator=(Reservation&& other) noexcept;
  ~Reservation();

  uint64_t amount() const { return amount_; }

 private:
  friend class Quota;

  using Total = std::shared_ptr<std::atomic<uint64_t>>;

  // Fails, and changes nothing, if growing would take the total past `most`.
  bool Resize(const Total& total, uint64_t amount, uint64_t most);

  Total total_;
  uint64_t amount_ = 0;
};

// Copies share their totals. Thread-safe.
class Quota {
 public:
  Quota() = default;
  explicit Quota(const Limits& limits) : limits_(limits) {}

  const Limits& limits() const { return limits_; }
  uint64_t reserved_memory_bytes() const { return *memory_; }

  // Makes `held` this many bytes, or else refuses, naming `what` as their use, and leaves it as it
  // was. Shrinking never fails.
  absl::Status ReserveMemory(Reservation& held, uint64_t bytes, std::string_view what) const;

  // The same without a refusal, for memory that has been allocated already.
  void ChargeMemory(Reservation& held, uint64_t bytes) const;

  // Like ReserveMemory(), from the total for calls that are running.
  absl::Status ReserveWorkingMemory(Reservation& held, uint64_t bytes) const;

  // A place for one more session.
  absl::StatusOr<Reservation> ReserveSession() const;

 private:
  Limits limits_;
  Reservation::Total memory_ = std::make_shared<std::atomic<uint64_t>>();
  Reservation::Total working_ = std::make_shared<std::atomic<uint64_t>>();
  Reservation::Total sessions_ = std::make_shared<std::atomic<uint64_t>>();
};

}  // namespace posewire
