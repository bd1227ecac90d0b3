// Sessions that step at a fixed rate, each on its own thread and connection, as game servers do.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "client/load/schedule.h"
#include "client/load/scripted_session.h"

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

  // Opens one more session. Not after Start().
  absl::Status Add(std::unique_ptr<Client> client);
  size_t size() const { return members_.size(); }

  // The sessions' first ticks are spread evenly over the period that begins at `start`.
  absl::Status Start(Clock::time_point start, const Window& window);

  // Ends the window now, unless it has ended, and waits for the ticks that fell due in it.
  void Finish();

  Window window() const { return {from_, until_}; }

  // What has happened since the last call of each; the second gives the first failure, or OK.
  Tally TakeTally();
  absl::Status TakeFailure();

 private:
  struct Member {
    Member(Content& content, std::unique_ptr<Client> connection)
        : client(std::move(connection)), session(content, *client) {}

    std::unique_ptr<Client> client;
    ScriptedSession session;
    std::thread thread;
  };

  void Drive(ScriptedSession& session, Schedule schedule);
  absl::Status StepWhenDue(ScriptedSession& session, Schedule& schedule);
  // Counts the failure, and says whether the session was rebuilt before the window ended.
  bool Recover(ScriptedSession& session, absl::Status failure);
  void EndWindow();

  Content& content_;
  const bool rebuild_;
  std::vector<std::unique_ptr<Member>> members_;
  Clock::time_point from_;
  std::atomic<Clock::time_point> until_;

  std::mutex mutex_;
  Tally tally_;
  absl::Status failure_;
};

}  // namespace posewire::load
