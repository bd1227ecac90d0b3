// Sessions that step at a fixed rate, as game servers do: each on its own thread and connection,
// or several in a batch.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "client/load/schedule.h"
#include "client/load/session_group.h"

namespace posewire::load {

// How long to wait before asking again of a server that has failed.
inline constexpr auto kRetryPause = std::chrono::milliseconds(250);

class LoadGenerator {
 public:
  // With `rebuild`, a session that fails is made again; without, its failure ends the window.
  LoadGenerator(Content& content, bool rebuild) : content_(content), rebuild_(rebuild) {}
  ~LoadGenerator() { Finish(); }
  LoadGenerator(const LoadGenerator&) = delete;
  LoadGenerator& operator=(const LoadGenerator&) = delete;

  // Opens more sessions, which step together. Not after Start().
  absl::Status Add(std::unique_ptr<Client> client, int sessions);
  int session_count() const { return session_count_; }

  // The groups' first ticks are spread evenly over the period that begins at `start`.
  absl::Status Start(Clock::time_point start, const Window& window);

  // Ends the window now, unless it has ended, and waits for the ticks that fell due in it.
  void Finish();

  Window window() const { return {from_, until_}; }

  // What has happened since the last call of each; the second gives the first failure, or OK.
  Tally TakeTally();
  absl::Status TakeFailure();

 private:
  struct Member {
    Member(Content& content, std::unique_ptr<Client> connection, int sessions)
        : client(std::move(connection)), group(content, *client, sessions) {}

    std::unique_ptr<Client> client;
    SessionGroup group;
    std::thread thread;
  };

  // Each session has a copy of the schedule.
  void Drive(SessionGroup& group, const Schedule& schedule);
  absl::Status StepWhenDue(SessionGroup& group, std::vector<Schedule>& schedules);
  // Counts the failure, and says whether the sessions were rebuilt before the window ended.
  bool Recover(SessionGroup& group, absl::Status failure);
  void EndWindow();

  Content& content_;
  const bool rebuild_;
  std::vector<std::unique_ptr<Member>> members_;
  int session_count_ = 0;
  Clock::time_point from_;
  std::atomic<Clock::time_point> until_;

  std::mutex mutex_;
  Tally tally_;
  absl::Status failure_;
};

}  // namespace posewire::load
