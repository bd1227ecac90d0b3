// Bounds the work of a batch of queries, and lets the host end it early.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <utility>

namespace posewire {

// Work is counted and not timed, so a batch passes its limit at the same query on every machine.
// A unit is about what it takes to rule one character out of a ray's path.
class WorkMeter {
 public:
  // Without a limit.
  WorkMeter() = default;

  // `proceed` is asked about once a millisecond, and so never by a small batch.
  WorkMeter(uint64_t limit, std::function<bool()> proceed)
      : limit_(limit), next_check_(std::min(limit, kUnitsPerCheck)), proceed_(std::move(proceed)) {}

  // Call it before the work, and skip that if this is false. It then stays false, and what the
  // query has found so far is incomplete.
  bool Spend(uint64_t units) {
    spent_ += units;
    return spent_ <= next_check_ || Check();
  }

  bool stopped() const { return stopped_; }

 private:
  static constexpr uint64_t kUnitsPerCheck = 100'000;

  bool Check() {
    stopped_ = stopped_ || spent_ > limit_ || !proceed_();
    if (!stopped_) next_check_ = std::min(limit_, spent_ + kUnitsPerCheck);
    return !stopped_;
  }

  uint64_t limit_ = std::numeric_limits<uint64_t>::max();
  uint64_t next_check_ = limit_;
  uint64_t spent_ = 0;
  bool stopped_ = false;
  std::function<bool()> proceed_;
};

}  // namespace posewire
