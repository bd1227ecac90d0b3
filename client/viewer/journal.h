// What the timeline needs and the engine's history does not hold: events, and the graph's weights.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "client/text/json.h"
#include "posewire/v1/inspection.pb.h"
#include "posewire/v1/watch.pb.h"

namespace posewire::viewer {

// Forgets the oldest once it is full. Not thread-safe.
class Journal {
 public:
  // Counts the times that it has been cleared.
  uint64_t epoch() const { return epoch_; }
  void Clear();

  // An update without its poses.
  void Add(const v1::WatchResponse& update);
  // `{next, updates}`: those from the number `first` on, and the number to ask for next time.
  text::Json UpdatesJson(uint64_t first) const;

  // Inspections must come in order of tick.
  void Add(const v1::Inspection& inspection);
  // The character's last one at or before the tick.
  std::optional<v1::Inspection> InspectionAt(uint64_t character, uint64_t tick) const;

 private:
  struct Inspected {
    uint64_t tick;
    uint64_t character;
    std::string bytes;
  };

  uint64_t epoch_ = 0;
  uint64_t first_update_ = 0;
  std::deque<std::string> updates_;  // As JSON.
  size_t update_bytes_ = 0;
  std::deque<Inspected> inspections_;
  size_t inspection_bytes_ = 0;
};

}  // namespace posewire::viewer
