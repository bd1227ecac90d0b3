// What the page shows: files played in this process, or a match on a server.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/text/json.h"
#include "client/text/source_map.h"
#include "posewire/client.h"

namespace posewire::viewer {

// A diagnostic, with the lines of its file that stand around it.
struct Problem {
  text::Diagnostic diagnostic;
  int first_line = 0;
  std::vector<std::string> lines;
};

// What changes only when files are loaded.
struct Overview {
  // `asset`, `graph`, `scenario` or `match`.
  std::string kind;
  std::string title;
  std::string subtitle;
  // Of the last attempt to load, even if an earlier one is still running.
  std::vector<Problem> problems;
  // What importing converted or left out.
  std::vector<std::string> notes;
  // A JSON list of SkinJson(), and a number that changes when it does.
  std::shared_ptr<const std::string> skins;
  uint64_t skins_revision = 0;
};

// In world space.
struct WatchedPoses {
  uint64_t tick = 0;
  std::shared_ptr<const v1::PackedPoses> poses;
};

// Where time stands.
struct Moment {
  // Changes with the overview.
  uint64_t revision = 0;
  // Changes when time starts over, so that earlier ticks mean nothing.
  uint64_t epoch = 0;
  // False while there is no session to ask.
  bool ready = false;
  bool playing = true;
  double speed = 1;
  // The ticks that queries can reach. The oldest is unknown while they go to a server.
  std::optional<uint64_t> oldest_tick;
  uint64_t latest_tick = 0;
  // The seconds of history that the session keeps.
  double history = 0;
  // The tick to show as the present, which may lie between the last two.
  double now = 0;
  // What a watch has brought, oldest first. It serves for ticks that queries may not reach.
  std::vector<WatchedPoses> watched;
  // Why the match cannot be followed, or could not be copied.
  std::string trouble;
  // Journal::UpdatesJson().
  text::Json journal;
};

struct Transport {
  std::optional<bool> playing;
  std::optional<double> speed;
  // Pauses, and takes one step.
  bool step = false;
  bool restart = false;
};

// Thread-safe.
class Backend {
 public:
  virtual ~Backend() = default;

  // Does what needs no page, such as noticing saved files. One thread calls it about ten times a
  // second.
  virtual void Poll() = 0;

  virtual Overview Describe() = 0;

  // Catches up with the clock. The journal is given from the number `first_update` on.
  virtual Moment Now(uint64_t first_update) = 0;

  // The request's session is ignored.
  virtual absl::StatusOr<v1::QueryResponse> Query(v1::QueryRequest request) = 0;

  // The character's graph at the tick, or at the nearest earlier tick at which it was seen.
  virtual std::optional<v1::Inspection> Inspect(uint64_t character, uint64_t tick) = 0;

  virtual absl::StatusOr<v1::GraphInfo> GetGraph(const v1::GetGraphRequest& request) = 0;

  // For the next step. Those that have no effect appear in the journal.
  virtual absl::Status Command(const v1::QueueCommandsRequest& request) = 0;

  virtual absl::Status Drive(const Transport& transport) = 0;
};

}  // namespace posewire::viewer
