// The core has no threads of its own. A host may lend it some through this.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

namespace posewire {

class Executor {
 public:
  virtual ~Executor() = default;

  // How many parts are worth making now; at least 1.
  virtual int width() const = 0;

  // Calls `job` with each number below `parts`, perhaps at once on other threads, and returns when
  // all have ended.
  virtual void Run(int parts, const std::function<void(int)>& job) = 0;
};

// Work on some characters or commands, cut into runs of neighbours.
class ParallelRange {
 public:
  // Runs start at multiples of this. Fewer would take less time than waking a thread does.
  static constexpr size_t kGrain = 128;

  // `executor` may be null.
  ParallelRange(Executor* executor, size_t items) : executor_(executor), items_(items) {
    if (executor != nullptr && items >= 2 * kGrain) {
      parts_ = std::min<size_t>(executor->width(), grains());
    }
  }

  size_t parts() const { return parts_; }

  // Calls `job(part, first, count)` for each.
  template <typename Job>
  void Run(const Job& job) const {
    if (parts_ == 1) {
      job(size_t{0}, size_t{0}, items_);
      return;
    }
    // With two pointers captured, std::function allocates nothing.
    executor_->Run(static_cast<int>(parts_), [this, &job](int index) {
      const auto part = static_cast<size_t>(index);
      job(part, StartOf(part), StartOf(part + 1) - StartOf(part));
    });
  }

 private:
  size_t grains() const { return (items_ + kGrain - 1) / kGrain; }
  size_t StartOf(size_t part) const { return std::min(grains() * part / parts_ * kGrain, items_); }

  Executor* executor_;
  size_t items_;
  size_t parts_ = 1;
};

}  // namespace posewire
