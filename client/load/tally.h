// What became of some ticks.
#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

namespace posewire::load {

// Any number of durations, in a few kilobytes.
class Latencies {
 public:
  void Add(std::chrono::nanoseconds latency);
  void Merge(const Latencies& other);

  uint64_t count() const { return count_; }
  std::chrono::nanoseconds longest() const { return longest_; }

  // The latency that this share of them did not exceed, overstated by less than 1%. Zero if there
  // are none.
  std::chrono::nanoseconds Quantile(double share) const;

 private:
  std::vector<uint64_t> buckets_;
  uint64_t count_ = 0;
  std::chrono::nanoseconds longest_{0};
};

struct Tally {
  void Merge(const Tally& other);

  // One for each tick that fell due, from then until it was answered.
  Latencies latencies;
  // Ticks that were still unanswered when the next fell due.
  uint64_t missed_ticks = 0;
  // Steps that failed, and attempts to rebuild their sessions that did.
  uint64_t failures = 0;
  uint64_t hits = 0;
  // Of the steps' messages, without framing.
  uint64_t bytes_sent = 0;
  uint64_t bytes_received = 0;
};

}  // namespace posewire::load
