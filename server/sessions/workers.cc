#include "server/sessions/workers.h"

#include <algorithm>
#include <utility>

#include "core/base/limits.h"
#include "core/base/status.h"
#include "server/sessions/thread.h"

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
    : options_(WithDefaults(options)), crew_(options_.threads_per_step, running_) {}

absl::Status Workers::Start() {
  const std::lock_guard lock(mutex_);
  if (stopping_) return absl::OkStatus();
  if (threads_.empty()) POSEWIRE_RETURN_IF_ERROR(AddThread());
  return StartThread(supervisor_, [this] { Supervise(); });
}

absl::Status Workers::Post(const std::string& session, Job job) {
  const std::lock_guard lock(mutex_);
  if (stopping_) {
    return Failure(absl::StatusCode::kUnavailable, "SHUTTING_DOWN", "", "the server is stopping");
  }
  if (waiting_ >= options_.max_waiting) {
    return PastLimit(kQueuedCallsLimit, options_.max_waiting, "",
                     "too many calls are waiting for this server");
  }
  const auto lane = lanes_.find(session);
  if (lane != lanes_.end() && lane->second->jobs.size() >= options_.max_waiting_per_session) {
    return PastLimit(kQueuedCallsPerSessionLimit, options_.max_waiting_per_session, "",
                     "too many calls are waiting ahead of this one");
  }
  Enqueue(session, std::move(job), /*background=*/false);
  return absl::OkStatus();
}

void Workers::PostAlways(const std::string& session, Job job) {
  const std::lock_guard lock(mutex_);
  if (!stopping_) Enqueue(session, std::move(job), /*background=*/false);
}

void Workers::PostBackground(const std::string& session, Job job) {
  const std::lock_guard lock(mutex_);
  if (!stopping_) Enqueue(session, std::move(job), /*background=*/true);
}

bool Workers::TryRunHere(const std::string& session, absl::FunctionRef<void()> job) {
  std::unique_lock lock(mutex_);
  if (has_guest_ || !takes_guests_ || session.empty() || lanes_.contains(session)) return false;
  std::shared_ptr<Lane> lane = lanes_[session] = std::make_shared<Lane>(Lane{.session = session});
  has_guest_ = true;
  ++running_;
  lock.unlock();
  job();
  lock.lock();
  --running_;
  has_guest_ = false;
  if (EndTurn(std::move(lane))) CallForThread();
  guest_left_.notify_all();
  return true;
}

void Workers::Stop() {
  {
    std::unique_lock lock(mutex_);
    // Jobs may be queued behind a guest's, and will need the threads.
    takes_guests_ = false;
    guest_left_.wait(lock, [this] { return !has_guest_; });
    if (std::exchange(stopping_, true)) return;
  }
  work_arrived_.notify_all();
  work_held_up_.notify_all();
  // From here on no thread is added or retired.
  if (supervisor_.joinable()) supervisor_.join();
  for (std::thread& thread : threads_) thread.join();
  for (std::thread& thread : retired_) thread.join();
}

size_t Workers::thread_count() const {
  const std::lock_guard lock(mutex_);
  return threads_.size();
}

size_t Workers::waiting_count() const {
  const std::lock_guard lock(mutex_);
  return waiting_ + waiting_in_background_;
}

void Workers::Enqueue(const std::string& session, Job job, bool background) {
  std::shared_ptr<Lane> unnamed;
  std::shared_ptr<Lane>& lane = session.empty() ? unnamed : lanes_[session];
  if (lane == nullptr) {
    lane = std::make_shared<Lane>(Lane{.session = session});
    ready_.push_back(lane);
    CallForThread();
  }
  (background ? lane->background_jobs : lane->jobs).push_back(std::move(job));
  ++(background ? waiting_in_background_ : waiting_);
}

void Workers::CallForThread() {
  if (ready_.size() <= idle_) {
    work_arrived_.notify_one();
  } else if (std::cmp_less(threads_.size(), options_.threads)) {
    // If the system allows no more, the job waits for one of the others.
    AddThread().IgnoreError();
  } else if (!std::exchange(supervising_, true)) {
    work_held_up_.notify_one();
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

Workers::Job Workers::TakeFrom(Lane& lane) {
  const bool background =
      !lane.background_jobs.empty() && (lane.background_is_due || lane.jobs.empty());
  lane.background_is_due = !background;
  std::list<Job>& queue = background ? lane.background_jobs : lane.jobs;
  Job job = std::move(queue.front());
  queue.pop_front();
  --(background ? waiting_in_background_ : waiting_);
  return job;
}

void Workers::RunNext(std::unique_lock<std::mutex>& lock) {
  std::shared_ptr<Lane> lane = std::move(ready_.front());
  ready_.pop_front();
  Job job = TakeFrom(*lane);
  --idle_;
  ++started_;
  ++running_;
  lock.unlock();
  job();
  job = nullptr;  // What it holds is freed outside the lock.
  lock.lock();
  --running_;
  ++idle_;
  EndTurn(std::move(lane));
}

bool Workers::EndTurn(std::shared_ptr<Lane> lane) {
  if (lane->jobs.empty() && lane->background_jobs.empty()) {
    lanes_.erase(lane->session);
    return false;
  }
  ready_.push_back(std::move(lane));
  return true;
}

bool Workers::HasAddedThreads() const {
  return std::cmp_greater(threads_.size(), options_.threads);
}

bool Workers::AwaitJob(std::unique_lock<std::mutex>& lock) {
  while (ready_.empty()) {
    if (stopping_) return false;
    if (!HasAddedThreads() || idle_ == 1) {
      work_arrived_.wait(lock);
    } else if (const Clock::time_point due = retire_after_; Clock::now() < due) {
      work_arrived_.wait_until(lock, due);
    } else {
      return false;
    }
  }
  return true;
}

void Workers::Work(Threads::iterator self) {
  std::unique_lock lock(mutex_);
  while (AwaitJob(lock)) RunNext(lock);
  if (stopping_) return;
  --idle_;
  retire_after_ = Clock::now() + options_.retirement_interval;
  // The next to go may be waiting without a time limit.
  work_arrived_.notify_one();
  // Each retiring thread joins the one before it, and Stop() the last.
  Threads earlier = std::exchange(retired_, {});
  retired_.splice(retired_.end(), threads_, self);
  lock.unlock();
  for (std::thread& thread : earlier) thread.join();
}

void Workers::Supervise() {
  std::unique_lock lock(mutex_);
  while (true) {
    work_held_up_.wait(lock, [this] { return stopping_ || supervising_; });
    const uint64_t started_before = started_;
    if (work_held_up_.wait_for(lock, kLongestHoldUp, [this] { return stopping_; })) return;
    supervising_ = ready_.size() > idle_;
    if (supervising_ && started_ == started_before &&
        std::cmp_less(threads_.size(), options_.max_threads)) {
      AddThread().IgnoreError();
      retire_after_ = Clock::now() + options_.retirement_interval;
    }
  }
}

}  // namespace posewire
