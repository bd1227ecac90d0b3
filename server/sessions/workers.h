// The threads on which sessions run.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <unordered_map>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "server/sessions/crew.h"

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
  Executor& executor() { return crew_; }

  // Runs the jobs that wait, takes no more, and ends the threads.
  void Stop();

  size_t thread_count() const;
  size_t waiting_count() const;

 private:
  using Clock = std::chrono::steady_clock;
  using Threads = std::list<std::thread>;

  // One session's jobs. It exists while it has any, and is then either running or in `ready_`.
  struct Lane {
    std::string session;
    std::list<Job> jobs;
    std::list<Job> background_jobs;
    bool background_is_due = false;
  };

  // These need `mutex_` held.
  void Enqueue(const std::string& session, Job job, bool background);
  void CallForThread();
  absl::Status AddThread();
  Job TakeFrom(Lane& lane);
  void RunNext(std::unique_lock<std::mutex>& lock);
  // Whether the lane has more jobs, and so is ready again.
  bool EndTurn(std::shared_ptr<Lane> lane);
  bool HasAddedThreads() const;
  // False if the caller's thread is to end instead.
  bool AwaitJob(std::unique_lock<std::mutex>& lock);

  void Work(Threads::iterator self);
  void Supervise();

  const WorkerOptions options_;
  std::atomic<int> running_ = 0;
  Crew crew_;
  mutable std::mutex mutex_;
  std::condition_variable work_arrived_;
  std::condition_variable work_held_up_;
  std::condition_variable guest_left_;
  std::unordered_map<std::string, std::shared_ptr<Lane>> lanes_;
  std::deque<std::shared_ptr<Lane>> ready_;
  size_t waiting_ = 0;
  size_t waiting_in_background_ = 0;
  size_t idle_ = 0;
  uint64_t started_ = 0;
  bool supervising_ = false;
  // A guest is a caller inside TryRunHere().
  bool has_guest_ = false;
  bool takes_guests_ = true;
  bool stopping_ = false;
  Clock::time_point retire_after_;
  Threads threads_;
  Threads retired_;
  std::thread supervisor_;
};

}  // namespace posewire
