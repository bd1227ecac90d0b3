#include "engine/scheduler/workers.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "common/thread.h"
#include "core/base/limits.h"
#include "core/base/status.h"

namespace posewire {
namespace {

constexpr auto kLongestHoldUp = std::chrono::milliseconds(1);

WorkerOptions WithDefaults(WorkerOptions options) {
  if (options.threads <= 0) {
    options.threads = std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
  }
  if (options.threads_per_step <= 0) options.threads_per_step = options.threads;
  return options;
}

}  // namespace

Workers::Workers(const WorkerOptions& options)
    : options_(WithDefaults(options)), step_threads_(options_.threads_per_step, running_) {}

absl::Status Workers::Start() {
  const MutexLock lock(mutex_);
  if (stopping_) return absl::OkStatus();
  if (threads_.empty()) POSEWIRE_RETURN_IF_ERROR(AddThread());
  return StartThread(supervisor_, [this] { Supervise(); });
}

absl::Status Workers::Post(const std::string& session, Job job) {
  const MutexLock lock(mutex_);
  if (stopping_) {
    return Failure(Reason::kShuttingDown, "", "the server is stopping");
  }
  if (waiting_ >= options_.max_waiting) {
    return PastLimit(kQueuedCallsLimit, options_.max_waiting, "",
                     "too many calls are waiting for this server");
  }
  const auto queue = queues_.find(session);
  if (queue != queues_.end() && queue->second->jobs.size() >= options_.max_waiting_per_session) {
    return PastLimit(kQueuedCallsPerSessionLimit, options_.max_waiting_per_session, "",
                     "too many calls are waiting ahead of this one");
  }
  Enqueue(session, std::move(job), /*background=*/false);
  return absl::OkStatus();
}

void Workers::PostAlways(const std::string& session, Job job) {
  const MutexLock lock(mutex_);
  if (!stopping_) Enqueue(session, std::move(job), /*background=*/false);
}

void Workers::PostBackground(const std::string& session, Job job) {
  const MutexLock lock(mutex_);
  if (!stopping_) Enqueue(session, std::move(job), /*background=*/true);
}

bool Workers::TryRunHere(const std::string& session, absl::FunctionRef<void()> job) {
  MutexLock lock(mutex_);
  if (running_inline_ || !allows_inline_ || session.empty() || queues_.contains(session)) {
    return false;
  }
  std::shared_ptr<JobQueue> queue = queues_[session] =
      std::make_shared<JobQueue>(JobQueue{.session = session});
  running_inline_ = true;
  ++running_;
  lock.Unlock();
  job();
  lock.Lock();
  --running_;
  running_inline_ = false;
  if (EndTurn(std::move(queue))) CallForThread();
  inline_job_ended_.SignalAll();
  return true;
}

void Workers::Stop() {
  MutexLock lock(mutex_);
  // Jobs may be queued behind one that runs inline, and will need the threads.
  allows_inline_ = false;
  while (running_inline_) inline_job_ended_.Wait(mutex_);
  if (std::exchange(stopping_, true)) return;
  work_arrived_.SignalAll();
  work_held_up_.SignalAll();
  // From here on no thread is added or retired.
  std::vector<std::thread*> all = {&supervisor_};
  for (std::thread& thread : threads_) all.push_back(&thread);
  for (std::thread& thread : retired_) all.push_back(&thread);
  lock.Unlock();
  for (std::thread* thread : all) {
    if (thread->joinable()) thread->join();
  }
}

size_t Workers::thread_count() const {
  const MutexLock lock(mutex_);
  return threads_.size();
}

size_t Workers::waiting_count() const {
  const MutexLock lock(mutex_);
  return waiting_ + waiting_in_background_;
}

void Workers::Enqueue(const std::string& session, Job job, bool background) {
  std::shared_ptr<JobQueue> unnamed;
  std::shared_ptr<JobQueue>& queue = session.empty() ? unnamed : queues_[session];
  if (queue == nullptr) {
    queue = std::make_shared<JobQueue>(JobQueue{.session = session});
    ready_.push_back(queue);
    CallForThread();
  }
  (background ? queue->background_jobs : queue->jobs).push_back(std::move(job));
  ++(background ? waiting_in_background_ : waiting_);
}

void Workers::CallForThread() {
  if (ready_.size() <= idle_) {
    work_arrived_.Signal();
  } else if (std::cmp_less(threads_.size(), options_.threads)) {
    // If the system allows no more, the job waits for one of the others.
    AddThread().IgnoreError();
  } else if (!std::exchange(supervising_, true)) {
    work_held_up_.Signal();
  }
  StartThread(supervisor_, [this] { Supervise(); }).IgnoreError();
}

absl::Status Workers::AddThread() {
  const auto self = threads_.emplace(threads_.end());
  absl::Status started = StartThread(*self, [this, self] { Work(self); });
  if (started.ok()) {
    ++idle_;
  } else {
    threads_.erase(self);
  }
  return started;
}

Workers::Job Workers::TakeFrom(JobQueue& queue) {
  const bool background =
      !queue.background_jobs.empty() && (queue.background_is_due || queue.jobs.empty());
  queue.background_is_due = !background;
  std::list<Job>& jobs = background ? queue.background_jobs : queue.jobs;
  Job job = std::move(jobs.front());
  jobs.pop_front();
  --(background ? waiting_in_background_ : waiting_);
  return job;
}

void Workers::RunNext() {
  std::shared_ptr<JobQueue> queue = std::move(ready_.front());
  ready_.pop_front();
  Job job = TakeFrom(*queue);
  --idle_;
  ++started_;
  ++running_;
  // What it holds is freed outside the lock too.
  RunUnlocked(mutex_, [&] { std::exchange(job, nullptr)(); });
  --running_;
  ++idle_;
  EndTurn(std::move(queue));
}

bool Workers::EndTurn(std::shared_ptr<JobQueue> queue) {
  if (queue->jobs.empty() && queue->background_jobs.empty()) {
    queues_.erase(queue->session);
    return false;
  }
  ready_.push_back(std::move(queue));
  return true;
}

bool Workers::HasAddedThreads() const {
  return std::cmp_greater(threads_.size(), options_.threads);
}

bool Workers::AwaitJob() {
  while (ready_.empty()) {
    if (stopping_) return false;
    if (!HasAddedThreads() || idle_ == 1) {
      work_arrived_.Wait(mutex_);
    } else if (const Clock::time_point due = retire_after_; Clock::now() < due) {
      work_arrived_.WaitUntil(mutex_, due);
    } else {
      return false;
    }
  }
  return true;
}

void Workers::Work(Threads::iterator self) {
  MutexLock lock(mutex_);
  while (AwaitJob()) RunNext();
  if (stopping_) return;
  --idle_;
  retire_after_ = Clock::now() + options_.retirement_interval;
  // The next to go may be waiting without a time limit.
  work_arrived_.Signal();
  // Each retiring thread joins the one before it, and Stop() the last.
  Threads earlier = std::exchange(retired_, {});
  retired_.splice(retired_.end(), threads_, self);
  lock.Unlock();
  for (std::thread& thread : earlier) thread.join();
}

void Workers::Supervise() {
  const MutexLock lock(mutex_);
  while (true) {
    while (!stopping_ && !supervising_) work_held_up_.Wait(mutex_);
    const uint64_t started_before = started_;
    const Clock::time_point until = Clock::now() + kLongestHoldUp;
    while (!stopping_ && work_held_up_.WaitUntil(mutex_, until)) continue;
    if (stopping_) return;
    supervising_ = ready_.size() > idle_;
    if (supervising_ && started_ == started_before &&
        std::cmp_less(threads_.size(), options_.max_threads)) {
      AddThread().IgnoreError();
      retire_after_ = Clock::now() + options_.retirement_interval;
    }
  }
}

}  // namespace posewire
