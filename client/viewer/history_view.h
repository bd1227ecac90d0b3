// Reading the engine's history, and putting one together from frames made elsewhere.
#pragma once

#include <optional>

#include "core/messages/session/session_view.h"

namespace posewire::viewer {

struct TimePoint {
  double tick = 0;
  double seconds = 0;
};

inline TimePoint TimeOf(const Frame& frame) {
  return {static_cast<double>(frame.tick), ToSeconds(frame.time)};
}

// The character's whole state as the frame's step left it. Null unless the frame has that.
const Character* StateIn(const Frame& frame, uint64_t character);

// Holds one `missing` frame.
History NoHistory();

// Copies the frame to its tick, and drops any later ones. Skipped ticks become `missing`.
void PutFrame(const Frame& frame, History& history);

// The oldest tick that leaves the history within about `bytes`.
uint64_t OldestTickWithin(const History& history, size_t bytes);

// The history must not change while this is in use. One thread at a time.
class HistoryView {
 public:
  explicit HistoryView(const History& history);

  const History& history() const { return history_; }

  // Empty if nobody was ever there. A query of the wrong form gives an error too.
  v1::QueryResult Ask(const v1::Query& query);

  // The tick itself if it can be posed, and otherwise the nearest that can, earlier ones first.
  TimePoint Nearest(double tick) const;
  // The last tick, or fraction of one, with that time.
  double TickAt(double seconds) const;

 private:
  const History& history_;
  std::optional<SessionView> session_;
};

}  // namespace posewire::viewer
