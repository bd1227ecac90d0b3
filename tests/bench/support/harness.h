// What the benchmark programs share: their arguments, and rounds that take turns.
#pragma once

#include <chrono>
#include <functional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/import.h"

namespace posewire::bench {

inline void Check(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(std::string(status.message()));
}

template <typename Value>
Value Checked(absl::StatusOr<Value> result) {
  Check(result.status());
  return *std::move(result);
}

struct Setting {
  // A tenth of the size and one round, which shows only that the benchmark runs.
  bool quick = false;
  ImportedRig asset;

  int Sized(int count) const { return quick ? count / 10 : count; }
  int rounds() const { return quick ? 1 : 41; }
};

// Reads `[--quick] [ASSET]` and calls `run`, which may throw. Returns the exit status.
int BenchmarkMain(int argc, char** argv, const std::function<void(const Setting&)>& run);

// Does some work once, and says how many seconds the part that counts took.
using Trial = std::function<double()>;

template <typename Work>
double WallSeconds(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// One round's mean time for each trial, in their order.
using Round = std::vector<double>;

// In each round every trial has a turn of about 20 ms, after one unmeasured run, so whatever slows
// the machine for a while slows them alike.
std::vector<Round> Interleave(const std::vector<Trial>& trials, int rounds);

// The median over the rounds of a figure, such as a ratio within the round, or one trial's time.
double MedianOf(const std::vector<Round>& rounds,
                const std::function<double(const Round&)>& figure);
double MedianOf(const std::vector<Round>& rounds, size_t trial);

}  // namespace posewire::bench
