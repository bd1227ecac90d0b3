#include "server/sessions/crew.h"

#include <algorithm>
#include <system_error>
#include <utility>

namespace posewire {
namespace {

// A thread that wakes late, or shares its core, then simply takes fewer parts.
constexpr int kPartsPerThread = 4;

}  // namespace

Crew::~Crew() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  task_opened_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

int Crew::width() const {
  const int other_jobs = std::max(running_jobs_ - 1, 0);
  const int free_threads = threads_ - other_jobs - busy_helpers_;
  return free_threads > 1 ? kPartsPerThread * free_threads : 1;
}

void Crew::Run(int parts, absl::FunctionRef<void(int)> job) {
  if (parts < 1) return;
  Task task{.job = job, .parts = parts};
  std::unique_lock lock(mutex_);
  const int helpers = std::clamp(width() / kPartsPerThread, 1, parts) - 1;
  Hire(busy_helpers_ + helpers);
  open_.push_back(&task);
  for (int i = 0; i < helpers; ++i) task_opened_.notify_one();
  while (task.begun < parts) RunPart(task, lock);
  task_ended_.wait(lock, [&] { return task.ended == parts; });
}

void Crew::Hire(int helpers) {
  try {
    while (std::cmp_less(helpers_.size(), helpers)) helpers_.emplace_back(&Crew::Help, this);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the caller does more parts.
  }
}

void Crew::RunPart(Task& task, std::unique_lock<std::mutex>& lock) noexcept {
  const int part = task.begun++;
  if (task.begun == task.parts) std::erase(open_, &task);
  lock.unlock();
  task.job(part);
  lock.lock();
  if (++task.ended == task.parts) task_ended_.notify_all();
}

void Crew::Help() {
  std::unique_lock lock(mutex_);
  while (true) {
    task_opened_.wait(lock, [this] { return stopping_ || !open_.empty(); });
    if (stopping_) return;
    ++busy_helpers_;
    RunPart(*open_.front(), lock);
    --busy_helpers_;
  }
}

}  // namespace posewire
