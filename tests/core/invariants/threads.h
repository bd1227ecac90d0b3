// An executor that gives every part a thread.
#pragma once

#include <algorithm>
#include <thread>
#include <vector>

#include "core/runtime/base/executor.h"

namespace posewire::test {

// Runs the parts at once, and the first on the caller's thread.
class Threads final : public Executor {
 public:
  explicit Threads(int width) : width_(width) {}

  int width() const override { return width_; }
  void Run(int parts, const std::function<void(int)>& job) override {
    std::vector<std::jthread> threads;
    for (int part = 1; part < parts; ++part) threads.emplace_back(job, part);
    job(0);
    most_parts = std::max(most_parts, parts);
    ++runs;
  }

  int most_parts = 0;
  int runs = 0;

 private:
  int width_;
};

}  // namespace posewire::test
