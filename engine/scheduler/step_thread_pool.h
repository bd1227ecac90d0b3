// Threads that help with a large session's step while cores are free.
#pragma once

#include <atomic>
#include <thread>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "common/mutex.h"
#include "core/runtime/base/executor.h"

namespace posewire {

// The caller takes parts too, and never waits for one that has not begun. Helpers are not workers,
// so no session queues behind another's parts. They start when first needed. Thread-safe.
class StepThreadPool final : public Executor {
 public:
  // `threads` counts the caller's. `running_jobs` counts what else wants a core, and may include
  // the caller; it must outlive the pool.
  StepThreadPool(int threads, const std::atomic<int>& running_jobs)
      : threads_(threads), running_jobs_(running_jobs) {}
  ~StepThreadPool() override;
  StepThreadPool(const StepThreadPool&) = delete;
  StepThreadPool& operator=(const StepThreadPool&) = delete;

  int width() const override;
  void Run(int parts, const std::function<void(int)>& job) override;

 private:
  // Each thread starts on its own share of the parts, the same at every call, so that characters
  // stay in one core's cache.
  struct Task {
    // The parts of it that have not begun.
    struct Share {
      int first = 0;
      int end = 0;
    };

    // The first part of the thread's share, or else the last of the largest.
    int TakePart(size_t thread);

    const std::function<void(int)>& job;
    absl::InlinedVector<Share, 16> shares;
    int unbegun = 0;
    std::atomic<int> unended = 0;
  };

  // The caller is thread 0, and helpers follow.
  void AddHelpers(int helpers) POSEWIRE_REQUIRES(mutex_);
  void RunPart(Task& task, size_t thread) noexcept POSEWIRE_REQUIRES(mutex_);

  void Help(size_t thread);

  const int threads_;
  const std::atomic<int>& running_jobs_;
  std::atomic<int> busy_helpers_ = 0;
  Mutex mutex_;
  CondVar task_opened_;
  CondVar task_ended_;
  // Those with parts that have not begun, and whether there are any.
  std::vector<Task*> open_ ABSL_GUARDED_BY(mutex_);
  std::atomic<bool> some_open_ = false;
  std::vector<std::thread> helpers_ ABSL_GUARDED_BY(mutex_);
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace posewire
