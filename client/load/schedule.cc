#include "client/load/schedule.h"

namespace posewire::load {
namespace {

constexpr auto kLongestBacklog = std::chrono::seconds(1);

}  // namespace

void Schedule::Answer(Clock::time_point sent, Clock::time_point answered, const Window& window,
                      Tally& tally) {
  for (bool given_up = true; given_up;) {
    const Clock::time_point due = Due(answered_++);
    given_up = sent - due > kLongestBacklog;
    if (due < window.from || due >= window.until) continue;
    tally.latencies.Add(answered - due);
    if (answered > next_due()) ++tally.missed_ticks;
  }
}

void Schedule::Abandon(Clock::time_point now, const Window& window, Tally& tally) {
  for (; next_due() < window.until && next_due() <= now; ++answered_) {
    if (next_due() < window.from) continue;
    tally.latencies.Add(now - next_due());
    ++tally.missed_ticks;
  }
}

}  // namespace posewire::load
