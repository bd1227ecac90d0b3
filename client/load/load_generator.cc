#include "client/load/load_generator.h"

#include <sys/prctl.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "core/base/status.h"

namespace posewire::load {

absl::Status LoadGenerator::Add(std::unique_ptr<Client> client, int sessions) {
  auto member = std::make_unique<Member>(content_, std::move(client), sessions);
  POSEWIRE_RETURN_IF_ERROR(member->group.Open());
  session_count_ += sessions;
  members_.push_back(std::move(member));
  return absl::OkStatus();
}

absl::Status LoadGenerator::Start(Clock::time_point start, const Window& window) {
  from_ = window.from;
  until_ = window.until;
  const double rate = content_.script().rate();
  for (size_t i = 0; i < members_.size(); ++i) {
    const double phase = static_cast<double>(i) / static_cast<double>(members_.size());
    try {
      members_[i]->thread = std::thread(&LoadGenerator::Drive, this, std::ref(members_[i]->group),
                                        Schedule(start + Seconds(phase / rate), rate));
    } catch (const std::system_error& refusal) {
      return absl::ResourceExhaustedError("cannot start a thread for each of " +
                                          std::to_string(session_count_) +
                                          " sessions: " + refusal.what());
    }
  }
  return absl::OkStatus();
}

void LoadGenerator::Finish() {
  EndWindow();
  for (const std::unique_ptr<Member>& member : members_) {
    if (member->thread.joinable()) member->thread.join();
  }
}

Tally LoadGenerator::TakeTally() {
  const std::lock_guard lock(mutex_);
  return std::exchange(tally_, {});
}

absl::Status LoadGenerator::TakeFailure() {
  const std::lock_guard lock(mutex_);
  return std::exchange(failure_, absl::OkStatus());
}

void LoadGenerator::Drive(SessionGroup& group, const Schedule& schedule) {
  // The kernel may otherwise wake a sleeper 50 us late, which would count against the server.
  prctl(PR_SET_TIMERSLACK, 1);
  std::vector<Schedule> schedules(group.sessions().size(), schedule);
  while (schedules.front().next_due() < until_.load()) {
    const absl::Status status = StepWhenDue(group, schedules);
    if (!status.ok() && !Recover(group, status)) break;
  }
  const std::lock_guard lock(mutex_);
  for (Schedule& own : schedules) own.Abandon(Clock::now(), window(), tally_);
}

absl::Status LoadGenerator::StepWhenDue(SessionGroup& group, std::vector<Schedule>& schedules) {
  group.Prepare();
  std::this_thread::sleep_until(schedules.front().next_due());
  const Clock::time_point sent = Clock::now();
  POSEWIRE_RETURN_IF_ERROR(group.Step());
  const Clock::time_point answered = Clock::now();

  for (size_t i = 0; i < schedules.size(); ++i) {
    const ScriptedSession& session = group.sessions()[i];
    const size_t bytes_sent = session.request().ByteSizeLong();
    const size_t bytes_received = session.reply().ByteSizeLong();
    const std::lock_guard lock(mutex_);
    const uint64_t counted = tally_.latencies.count();
    schedules[i].Answer(sent, answered, window(), tally_);
    if (tally_.latencies.count() == counted) continue;
    tally_.bytes_sent += bytes_sent;
    tally_.bytes_received += bytes_received;
    tally_.hits += CountHits(session.reply());
  }
  return absl::OkStatus();
}

bool LoadGenerator::Recover(SessionGroup& group, absl::Status failure) {
  for (; !failure.ok(); failure = group.Open()) {
    {
      const std::lock_guard lock(mutex_);
      ++tally_.failures;
      failure_.Update(failure);
    }
    if (!rebuild_) EndWindow();
    std::this_thread::sleep_until(std::min(Clock::now() + kRetryPause, until_.load()));
    if (Clock::now() >= until_.load()) return false;
  }
  return true;
}

void LoadGenerator::EndWindow() {
  const std::lock_guard lock(mutex_);
  until_ = std::min(until_.load(), Clock::now());
}

}  // namespace posewire::load
