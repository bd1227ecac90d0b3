// Threads that help with a large session's step while cores are free.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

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
  struct Task {
    absl::FunctionRef<void(int)> job;
    int parts = 0;
    int begun = 0;
    int ended = 0;
  };

  // These need `mutex_` held.
  void Hire(int helpers);
  void RunPart(Task& task, std::unique_lock<std::mutex>& lock) noexcept;

  void Help();

  const int threads_;
  const std::atomic<int>& running_jobs_;
  std::atomic<int> busy_helpers_ = 0;
  std::mutex mutex_;
  std::condition_variable task_opened_;
  std::condition_variable task_ended_;
  // Those with parts that have not begun.
  std::vector<Task*> open_;
  std::vector<std::thread> helpers_;
  bool stopping_ = false;
};

}  // namespace posewire
