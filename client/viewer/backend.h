// What the page shows: files played in this process, a recording, or a match on a server. Each
// offers the engine's own history, from which all that the page says of a tick is worked out.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "client/text/json.h"
#include "client/text/source_map.h"
#include "client/viewer/graph_json.h"
#include "client/viewer/history_view.h"
#include "client/viewer/shot_log.h"
#include "core/base/status.h"
#include "posewire/client.h"

namespace posewire::viewer {

// A diagnostic, with the lines of its file that stand around it.
struct Problem {
  text::Diagnostic diagnostic;
  int first_line = 0;
  std::vector<std::string> lines;
};

// What changes only when files are loaded, or a match has a setback.
struct Overview {
  // `asset`, `graph`, `scenario`, `recording`, `snapshot` or `match`.
  std::string kind;
  std::string title;
  std::string subtitle;
  // Of the last attempt to load, even if an earlier one is still running.
  std::vector<Problem> problems;
  // Lines that start with "note: " or "warning: ".
  std::vector<std::string> notes;
  // The ids of the graphs that files last compiled to, the main one first.
  std::vector<std::string> graphs;
  // A JSON list of SkinJson(), and a number that changes when it does.
  std::shared_ptr<const std::string> skins;
  uint64_t skins_revision = 0;
};

// What a page is looking at. With none of the last three, that is the present.
struct Focus {
  std::optional<uint64_t> character;
  std::optional<double> tick;
  std::optional<double> seconds;
  std::optional<size_t> shot;
};

// A session as it stands.
struct Moment {
  // The ticks around the focus. A frame's `characters` are those whose state is known.
  const History& history;
  ShotLog& shots;
  // The ends of the timeline, which may lie beyond `history`.
  TimePoint first;
  TimePoint last;
  // The tick to show as the present, which may lie between the last two. A recording has none.
  std::optional<double> now;
  // Changes with the overview.
  uint64_t revision = 0;
  // Changes when time starts over, so that earlier ticks mean nothing.
  uint64_t epoch = 0;
  // Changes whenever a tick may look different than it did.
  uint64_t version = 0;
  bool playing = false;
  double speed = 1;
  // For a match: `connecting`, `live`, `quiet`, `reconnecting`, `offline` or `ended`, and why.
  std::string link;
  std::string trouble;
  // All that there has been to tell the user in passing, oldest first.
  std::span<const std::string> notices;
};

struct Transport {
  std::optional<bool> playing;
  std::optional<double> speed;
  // Pauses, and takes one step.
  bool step = false;
  bool restart = false;
  // Pauses, and plays a scenario's steps until history holds this tick, and it has asked `shots`.
  std::optional<double> reach;
  size_t shots = 0;
};

// One clip of a graph's rig.
struct ClipRequest {
  std::string graph;
  std::string clip;
  // Asks for its pose at this time, rather than for its description.
  std::optional<double> seconds;
};

// Thread-safe.
class Backend {
 public:
  using Looker = absl::FunctionRef<absl::Status(const Moment&)>;

  virtual ~Backend() = default;

  // Does what needs no page, such as noticing saved files. One thread calls it about ten times a
  // second.
  virtual void Poll() {}

  virtual Overview Describe() = 0;

  // Catches up with the clock, and keeps the session still while `look` runs.
  virtual absl::Status Look(const Focus& focus, Looker look) = 0;

  // Any graph that history or the overview names.
  virtual absl::StatusOr<KnownGraph> FindGraph(const std::string& id) = 0;

  virtual absl::Status Drive(const Transport& transport) = 0;

  // For the next step. Those that have no effect become notices.
  virtual absl::Status Command(const v1::QueueCommandsRequest& /*request*/) {
    return OnlyWatching();
  }

  virtual absl::StatusOr<text::Json> ShowClip(const ClipRequest& /*request*/) {
    return OnlyWatching();
  }

 protected:
  static absl::Status OnlyWatching() {
    return Failure(Reason::kViewerOnlyWatches, "",
                   "the viewer never changes a match or a recording");
  }
};

}  // namespace posewire::viewer
