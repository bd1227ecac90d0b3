#include "client/viewer/timeline_json.h"

#include <algorithm>
#include <cmath>

#include "client/viewer/encode.h"
#include "core/messages/session/inspection.h"

namespace posewire::viewer {
namespace {

using text::Json;

// Shots that are nearer than this share of the timeline's width stand on one another.
constexpr double kShotSpacing = 1.0 / 200;

// A bar, or with both ends alike a moment.
struct Mark {
  // `state`, `montage`, `window`, `notify` or `ending`.
  std::string_view kind;
  std::string source;
  std::string name;
  TimePoint start;
  TimePoint end;
  // Otherwise it started no later than `start`, or ends no earlier than `end`.
  bool start_known = true;
  bool end_known = false;
  std::string_view outcome;
};

// Pairs one character's events, over frames without a gap.
class MarkFinder {
 public:
  MarkFinder(History::Frames frames, uint64_t character)
      : character_(character), first_(TimeOf(*frames.front())), now_(first_) {
    for (const std::shared_ptr<Frame>& frame : frames) Add(*frame);
    for (Mark& mark : marks_) {
      if (mark.kind == "window") mark.end_known = mark.end.tick < now_.tick;
    }
    for (Mark& mark : open_) {
      mark.end = now_;
      marks_.push_back(std::move(mark));
    }
    if (last_known_ != nullptr) AddUnchangedStates(*last_known_);
  }

  const std::vector<Mark>& marks() const { return marks_; }

 private:
  TimePoint During(double fraction) const {
    return {std::lerp(before_.tick, now_.tick, fraction),
            std::lerp(before_.seconds, now_.seconds, fraction)};
  }

  std::vector<Mark>::iterator FindOpen(std::string_view kind, std::string_view source,
                                       std::string_view name) {
    return std::ranges::find_if(open_, [&](const Mark& mark) {
      return mark.kind == kind && mark.source == source && mark.name == name;
    });
  }

  void Add(const Frame& frame) {
    before_ = std::exchange(now_, TimeOf(frame));
    for (size_t i = 0; i < frame.events.size(); ++i) {
      if (const LoggedEvent event = frame.events[i]; event.character == character_) AddEvent(event);
    }
    const CharacterFrame* present = frame.Find(character_);
    AddWindows(frame, present);
    const Character* state = StateIn(frame, character_);
    if (state != nullptr) {
      last_known_ = &frame;
      // No event tells that a montage has begun.
      for (const PlayingMontage& playing : state->montages) {
        const std::string& name = state->graph->montages[playing.montage].name;
        if (playing.stopped || FindOpen("montage", name, name) != open_.end()) continue;
        open_.push_back({"montage", name, name, knew_state_ ? before_ : now_, {}, knew_state_});
      }
    }
    knew_state_ = state != nullptr || present == nullptr;
  }

  void AddEvent(const LoggedEvent& event) {
    const TimePoint at = During(event.fraction);
    Mark mark{"ending", std::string(event.source), std::string(event.name), at, at, true, true};
    // Moves the bar that the event ends into `mark`.
    const auto close = [&](std::string_view kind) {
      const auto open = FindOpen(kind, mark.source, mark.name);
      if (open == open_.end()) return false;
      mark = {kind, mark.source, mark.name, open->start, at, open->start_known, true};
      open_.erase(open);
      return true;
    };
    if (event.kind == EventKind::kStateEntered) {
      open_.push_back({"state", mark.source, mark.name, at});
      return;
    }
    if (event.kind == EventKind::kStateExited) {
      if (!close("state")) mark = {"state", mark.source, mark.name, first_, at, false, true};
    } else if (event.kind == EventKind::kMontageFinished ||
               event.kind == EventKind::kMontageInterrupted) {
      close("montage");
      mark.outcome = event.kind == EventKind::kMontageFinished ? "finished" : "interrupted";
    } else if (event.kind == EventKind::kMontageBlendingOut) {
      mark.outcome = "blending out";
    } else if (event.kind == EventKind::kNotify) {
      mark.kind = "notify";
    } else {
      return;
    }
    marks_.push_back(std::move(mark));
  }

  // From the spans that melee sweeps go by.
  void AddWindows(const Frame& frame, const CharacterFrame* present) {
    if (present == nullptr) return;
    for (const WindowSpan& span : frame.WindowsOf(character_)) {
      const std::string& name = frame.GraphOf(*present).window_names[span.name];
      const auto goes_on = std::find_if(marks_.rbegin(), marks_.rend(), [&](const Mark& mark) {
        return mark.kind == "window" && mark.name == name;
      });
      if (goes_on != marks_.rend() && goes_on->end.tick >= During(span.from).tick) {
        if (goes_on->end.tick <= During(span.to).tick) goes_on->end = During(span.to);
      } else {
        marks_.push_back(
            {"window", name, name, During(span.from), During(span.to), now_.tick > first_.tick});
      }
    }
  }

  // A machine that has sent no event was in one state all along.
  void AddUnchangedStates(const Frame& frame) {
    const v1::Inspection inspection = InspectCharacter(*StateIn(frame, character_), frame);
    for (const v1::Inspection::Node& node : inspection.nodes()) {
      const auto is_its = [&](const Mark& mark) {
        return mark.kind == "state" && mark.source == node.id();
      };
      if (node.weight() == 0 || std::ranges::any_of(marks_, is_its)) continue;
      for (const v1::Inspection::Detail& detail : node.details()) {
        if (detail.name() == "state")
          marks_.push_back({"state", node.id(), detail.value(), first_, now_, false});
      }
    }
  }

  uint64_t character_;
  TimePoint first_;
  // The ends of the step that made the frame being added.
  TimePoint before_;
  TimePoint now_;
  bool knew_state_ = false;
  const Frame* last_known_ = nullptr;
  std::vector<Mark> open_;
  std::vector<Mark> marks_;
};

Json MarkJson(const Mark& mark) {
  return {{"kind", mark.kind},           {"source", mark.source},
          {"name", mark.name},           {"start", TimeJson(mark.start)},
          {"end", TimeJson(mark.end)},   {"start_known", mark.start_known},
          {"end_known", mark.end_known}, {"outcome", mark.outcome}};
}

absl::StatusOr<Json> ShotMarks(const ShotLog& shots, double from, double to) {
  Json marks = Json::array();
  for (const size_t number : shots.Between(from, to, (to - from) * kShotSpacing)) {
    POSEWIRE_ASSIGN_OR_RETURN(const Shot shot, shots.Get(number));
    const auto& hits = HitsOf(shot.result);
    const std::string otherwise = shot.result.has_error() ? "error" : "miss";
    marks.push_back({{"number", number},
                     {"at", TimeJson(shot.header.at)},
                     {"hit", !hits.empty()},
                     {"label", hits.empty() ? otherwise : hits[0].hitbox()}});
  }
  return marks;
}

}  // namespace

absl::StatusOr<Json> TimelineJson(const Moment& moment, std::optional<uint64_t> character,
                                  double from, double to) {
  Json held = Json::array();
  Json marks = Json::array();
  const auto is_missing = [](const std::shared_ptr<Frame>& frame) { return frame->missing; };
  const History::Frames frames = moment.history.frames();
  for (auto first = std::ranges::find_if_not(frames, is_missing); first != frames.end();) {
    const History::Frames run(first, std::find_if(first, frames.end(), is_missing));
    first = std::find_if_not(first + std::ssize(run), frames.end(), is_missing);
    held.push_back({{"start", ToSeconds(run.front()->time)}, {"end", ToSeconds(run.back()->time)}});
    if (!character) continue;
    const MarkFinder finder(run, *character);
    for (const Mark& mark : finder.marks()) {
      if (mark.end.seconds >= from && mark.start.seconds <= to) marks.push_back(MarkJson(mark));
    }
  }
  POSEWIRE_ASSIGN_OR_RETURN(Json shots, ShotMarks(moment.shots, from, to));
  return Json{{"held", std::move(held)}, {"marks", std::move(marks)}, {"shots", std::move(shots)}};
}

}  // namespace posewire::viewer
