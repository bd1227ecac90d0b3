// Threads that help with a large session's step while cores are free.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "core/base/executor.h"

namespace posewire {

// The caller takes parts too, and never waits for one that has not begun. Helpers are not workers,
// so no session queues behind another's parts. They start when first needed. Thread-safe.
class Crew final : public Executor {
 public:
  // `threads` counts the caller's. `running_jobs` counts what else wants a core, and may include
  // the caller; it must outlive the crew.
  Crew(int threads, const std::atomic<int>& running_jobs)
      : threads_(threads), running_jobs_(running_jobs) {}
  ~Crew() override;
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;

  int width() const override;
  void Run(int parts, absl::FunctionRef<void(int)> job) override;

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

    absl::FunctionRef<void(int)> job;
    absl::InlinedVector<Share, 16> shares;
    int unbegun = 0;
    std::atomic<int> unended = 0;
  };

  // These need `mutex_` held. The caller is thread 0, and helpers follow.
  void Hire(int helpers);
  void RunPart(Task& task, size_t thread, std::unique_lock<std::mutex>& lock) noexcept;

  void Help(size_t thread);

  const int threads_;
  const std::atomic<int>& running_jobs_;
  std::atomic<int> busy_helpers_ = 0;
  std::mutex mutex_;
  std::condition_variable task_opened_;
  std::condition_variable task_ended_;
  // Those with parts that have not begun, and whether there are any.
  std::vector<Task*> open_;
  std::atomic<bool> some_open_ = false;
  std::vector<std::thread> helpers_;
  bool stopping_ = false;
};

}  // namespace posewire
