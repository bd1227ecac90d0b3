#include "client/load/tally.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace posewire::load {
namespace {

// A bucket holds the counts of nanoseconds that share their leading bit and this many after it.
constexpr int kFractionBits = 7;

size_t BucketOf(uint64_t nanoseconds) {
  const int shift = std::max(static_cast<int>(std::bit_width(nanoseconds)) - 1 - kFractionBits, 0);
  return (static_cast<size_t>(shift) << kFractionBits) + (nanoseconds >> shift);
}

uint64_t LargestIn(size_t bucket) {
  const size_t shift = std::max<size_t>(bucket >> kFractionBits, 1) - 1;
  return ((bucket - (shift << kFractionBits) + 1) << shift) - 1;
}

}  // namespace

void Latencies::Add(std::chrono::nanoseconds latency) {
  const size_t bucket = BucketOf(std::max<int64_t>(latency.count(), 0));
  if (bucket >= buckets_.size()) buckets_.resize(bucket + 1);
  ++buckets_[bucket];
  ++count_;
  longest_ = std::max(longest_, latency);
}

void Latencies::Merge(const Latencies& other) {
  buckets_.resize(std::max(buckets_.size(), other.buckets_.size()));
  for (size_t i = 0; i < other.buckets_.size(); ++i) buckets_[i] += other.buckets_[i];
  count_ += other.count_;
  longest_ = std::max(longest_, other.longest_);
}

std::chrono::nanoseconds Latencies::Quantile(double share) const {
  const auto rank = static_cast<uint64_t>(std::ceil(share * static_cast<double>(count_)));
  uint64_t seen = 0;
  for (size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
    seen += buckets_[bucket];
    if (seen >= rank) return std::min(std::chrono::nanoseconds(LargestIn(bucket)), longest_);
  }
  return longest_;
}

void Tally::Merge(const Tally& other) {
  latencies.Merge(other.latencies);
  missed_ticks += other.missed_ticks;
  failures += other.failures;
  hits += other.hits;
  bytes_sent += other.bytes_sent;
  bytes_received += other.bytes_received;
}

}  // namespace posewire::load
