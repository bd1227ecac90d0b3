// The threads on which sessions run.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <string>
#include <thread>
#include <unordered_map>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "common/mutex.h"
#include "engine/scheduler/step_thread_pool.h"

namespace posewire {

struct WorkerOptions {
  // Threads kept ready. 0 stands for one per core.
  int threads = 0;
  // The most there may be while long jobs hold the others.
  int max_threads = 256;
  // Added threads leave one at a time, this far apart.
  std::chrono::milliseconds retirement_interval = std::chrono::seconds(5);
  // Jobs that may wait for one session, and in all. Background jobs do not count.
  size_t max_waiting_per_session = 1024;
  size_t max_waiting = 65'536;
  // The most that one step may be spread over, its own included. 0 stands for `threads`.
  int threads_per_step = 0;
};

// Runs the jobs of one session one at a time, and sessions in turn. When jobs wait and none has
// started for a millisecond, it adds a thread, so the kernel shares the cores between long jobs and
// short ones. Threads start when first needed. Thread-safe.
class Workers {
 public:
  using Job = std::function<void()>;

  explicit Workers(const WorkerOptions& options = {});
  ~Workers() { Stop(); }
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  // Starts the fewest threads that it can work with. Only after this has succeeded is every job
  // sure to run.
  absl::Status Start();

  // Queues a job behind the session's others; with an empty name, behind none. Fails with
  // RESOURCE_EXHAUSTED if too many wait, and UNAVAILABLE once stopped.
  absl::Status Post(const std::string& session, Job job);

  // The same without a bound, for a caller that has at most one job waiting.
  void PostAlways(const std::string& session, Job job);

  // Like PostAlways, but a job of the two above waits for at most one of these.
  void PostBackground(const std::string& session, Job job);

  // Runs a job that is likely to be brief on the calling thread, as its session's turn, which
  // spares waking a worker. False, with nothing done, if the session has other jobs or another
  // caller is doing this: so a job that proves long holds only one of the callers' threads.
  bool TryRunHere(const std::string& session, absl::FunctionRef<void()> job);

  // Spreads a step over the cores that jobs leave free.
  Executor& executor() { return step_threads_; }

  // Runs the jobs that wait, takes no more, and ends the threads.
  void Stop();

  size_t thread_count() const;
  size_t waiting_count() const;

 private:
  using Clock = std::chrono::steady_clock;
  using Threads = std::list<std::thread>;

  // One session's jobs. It exists while it has any, and is then either running or in `ready_`.
  struct JobQueue {
    std::string session;
    std::list<Job> jobs;
    std::list<Job> background_jobs;
    bool background_is_due = false;
  };

  void Enqueue(const std::string& session, Job job, bool background) POSEWIRE_REQUIRES(mutex_);
  void CallForThread() POSEWIRE_REQUIRES(mutex_);
  absl::Status AddThread() POSEWIRE_REQUIRES(mutex_);
  Job TakeFrom(JobQueue& queue) POSEWIRE_REQUIRES(mutex_);
  void RunNext() POSEWIRE_REQUIRES(mutex_);
  // Whether the queue has more jobs, and so is ready again.
  bool EndTurn(std::shared_ptr<JobQueue> queue) POSEWIRE_REQUIRES(mutex_);
  bool HasAddedThreads() const POSEWIRE_REQUIRES(mutex_);
  // False if the caller's thread is to end instead.
  bool AwaitJob() POSEWIRE_REQUIRES(mutex_);

  void Work(Threads::iterator self);
  void Supervise();

  const WorkerOptions options_;
  std::atomic<int> running_ = 0;
  StepThreadPool step_threads_;
  mutable Mutex mutex_;
  CondVar work_arrived_;
  CondVar work_held_up_;
  CondVar inline_job_ended_;
  std::unordered_map<std::string, std::shared_ptr<JobQueue>> queues_ ABSL_GUARDED_BY(mutex_);
  std::deque<std::shared_ptr<JobQueue>> ready_ ABSL_GUARDED_BY(mutex_);
  size_t waiting_ ABSL_GUARDED_BY(mutex_) = 0;
  size_t waiting_in_background_ ABSL_GUARDED_BY(mutex_) = 0;
  size_t idle_ ABSL_GUARDED_BY(mutex_) = 0;
  uint64_t started_ ABSL_GUARDED_BY(mutex_) = 0;
  bool supervising_ ABSL_GUARDED_BY(mutex_) = false;
  // A caller is inside TryRunHere().
  bool running_inline_ ABSL_GUARDED_BY(mutex_) = false;
  bool allows_inline_ ABSL_GUARDED_BY(mutex_) = true;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  Clock::time_point retire_after_ ABSL_GUARDED_BY(mutex_);
  Threads threads_ ABSL_GUARDED_BY(mutex_);
  Threads retired_ ABSL_GUARDED_BY(mutex_);
  std::thread supervisor_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace posewire
