#include "engine/scheduler/step_thread_pool.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "common/thread.h"

namespace posewire {
namespace {

// A thread that wakes late, or shares its core, then simply takes fewer parts.
constexpr int kPartsPerThread = 4;

// Waits without the lock, for about as long as sleeping and waking again would take. A step's
// stages follow one another more closely than that.
template <typename Condition>
void SpinUntil(Mutex& mutex, const Condition& met) POSEWIRE_REQUIRES(mutex) {
  constexpr std::chrono::microseconds kLongestWait(100);
  if (met()) return;
  RunUnlocked(mutex, [&] {
    const auto until = std::chrono::steady_clock::now() + kLongestWait;
    while (!met() && std::chrono::steady_clock::now() < until) std::this_thread::yield();
  });
}

}  // namespace

StepThreadPool::~StepThreadPool() {
  {
    const MutexLock lock(mutex_);
    stopping_ = true;
  }
  task_opened_.SignalAll();
  for (std::thread& helper : helpers_) helper.join();
}

int StepThreadPool::width() const {
  const int other_jobs = std::max(running_jobs_ - 1, 0);
  const int free_threads = threads_ - other_jobs - busy_helpers_;
  return free_threads > 1 ? kPartsPerThread * free_threads : 1;
}

void StepThreadPool::Run(int parts, const std::function<void(int)>& job) {
  if (parts < 1) return;
  Task task{.job = job, .unbegun = parts, .unended = parts};
  const MutexLock lock(mutex_);
  const int threads = std::clamp(width() / kPartsPerThread, 1, parts);
  for (int i = 0; i < threads; ++i) {
    task.shares.push_back({parts * i / threads, parts * (i + 1) / threads});
  }
  AddHelpers(busy_helpers_ + threads - 1);
  open_.push_back(&task);
  some_open_ = true;
  for (int i = 1; i < threads; ++i) task_opened_.Signal();
  while (task.unbegun > 0) RunPart(task, 0);
  const auto ended = [&task] { return task.unended == 0; };
  SpinUntil(mutex_, ended);
  while (!ended()) task_ended_.Wait(mutex_);
}

int StepThreadPool::Task::TakePart(size_t thread) {
  --unbegun;
  if (Share& own = shares[thread % shares.size()]; own.first < own.end) return own.first++;
  const auto size_of = [](const Share& share) { return share.end - share.first; };
  return --std::ranges::max_element(shares, {}, size_of)->end;
}

void StepThreadPool::AddHelpers(int helpers) {
  while (std::cmp_less(helpers_.size(), helpers)) {
    const size_t number = helpers_.size() + 1;
    if (!StartThread(helpers_.emplace_back(), [this, number] { Help(number); }).ok()) {
      // The caller does more parts.
      helpers_.pop_back();
      return;
    }
  }
}

void StepThreadPool::RunPart(Task& task, size_t thread) noexcept {
  const int part = task.TakePart(thread);
  if (task.unbegun == 0) {
    std::erase(open_, &task);
    some_open_ = !open_.empty();
  }
  RunUnlocked(mutex_, [&] { task.job(part); });
  if (--task.unended == 0) task_ended_.SignalAll();
}

void StepThreadPool::Help(size_t thread) {
  const MutexLock lock(mutex_);
  while (true) {
    SpinUntil(mutex_, [this] { return some_open_.load(); });
    while (!stopping_ && open_.empty()) task_opened_.Wait(mutex_);
    if (stopping_) return;
    ++busy_helpers_;
    RunPart(*open_.front(), thread);
    --busy_helpers_;
  }
}

}  // namespace posewire
