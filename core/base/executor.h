// The core has no threads of its own. A host may lend it some through this.
#pragma once

#include <algorithm>
#include <cstddef>

#include "absl/functional/function_ref.h"

namespace posewire {

class Executor {
 public:
  virtual ~Executor() = default;

  // How many parts are worth making now; at least 1.
  virtual int width() const = 0;

  // Calls `job` with each number below `parts`, perhaps at once on other threads, and returns when
  // all have ended.
  virtual void Run(int parts, absl::FunctionRef<void(int)> job) = 0;
};

// Work on some characters, cut into runs of neighbours: one for each thread that it can keep busy.
class Split {
 public:
  // Fewer would take less time than waking a thread does.
  static constexpr size_t kLeastCharacters = 128;

  // `executor` may be null.
  Split(Executor* executor, size_t characters) : executor_(executor), characters_(characters) {
    if (executor != nullptr && characters >= 2 * kLeastCharacters) {
      parts_ = std::min<size_t>(executor->width(), characters / kLeastCharacters);
    }
  }

  size_t parts() const { return parts_; }

  // Calls `job(part, first, count)` for each.
  template <typename Job>
  void Run(const Job& job) const {
    if (parts_ == 1) {
      job(size_t{0}, size_t{0}, characters_);
      return;
    }
    executor_->Run(static_cast<int>(parts_), [&](int index) {
      const auto part = static_cast<size_t>(index);
      const size_t first = characters_ * part / parts_;
      job(part, first, characters_ * (part + 1) / parts_ - first);
    });
  }

 private:
  Executor* executor_;
  size_t characters_;
  size_t parts_ = 1;
};

}  // namespace posewire
