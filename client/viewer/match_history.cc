#include "client/viewer/match_history.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/base/refusals.h"

namespace posewire::viewer {
namespace {

constexpr double kUpdatesPerSecond = 30;
constexpr size_t kMostMatchBytes = size_t{256} << 20U;
// Characters times ticks. A match waits while a packet of its history is written.
constexpr uint64_t kMostBackfill = 50'000;
constexpr int kMostStatesAsked = 64;
constexpr size_t kMostWaitingStates = 16;

}  // namespace

void MatchHistory::AddGraph(const KnownGraph& graph) {
  replica_->AddGraph(graph.compiled);
  graphs_.try_emplace(graph.compiled->id(), graph);
}

v1::WatchRequest MatchHistory::BeginWatch(const v1::SessionInfo& session) {
  joining_ = session;
  // No packet reaches further back than the session's history.
  replica_.emplace(FromSeconds(session.options().has_history() ? session.options().history() : 1));
  v1::WatchRequest request;
  request.set_session(session.name());
  request.set_rate(kUpdatesPerSecond);
  v1::WatchPackets& packets = *request.mutable_packets();
  packets.set_everyone(true);
  for (const auto& [id, graph] : graphs_) {
    packets.add_known_graphs(id);
    replica_->AddGraph(graph.compiled);
  }
  // After a tick that the server lacks, a packet stands alone and has all its history.
  if (session.character_count() * (session.tick() - session.oldest_tick()) <= kMostBackfill) {
    packets.set_after_tick(std::max<uint64_t>(session.oldest_tick(), 1) - 1);
  }
  return request;
}

void MatchHistory::StartOver(const std::string& why) {
  notices_.push_back(why);
  history_ = NoHistory();
  shots_.Truncate(0);
  ++epoch_;
}

uint64_t MatchHistory::Join(uint64_t tick) {
  const v1::SessionInfo before = std::exchange(session_, *std::exchange(joining_, std::nullopt));
  if (history_.newest().missing) return 0;
  const uint64_t seen = history_.newest().tick;
  if (session_.incarnation() != before.incarnation()) {
    StartOver("This is a new session of the same name.");
  } else if (tick < seen) {
    notices_.push_back(absl::StrCat("The session was set back ", seen - tick,
                                    seen - tick == 1 ? " tick" : " ticks", ", from tick ", seen,
                                    " to ", tick, "."));
  } else if (session_.setbacks() != before.setbacks()) {
    notices_.push_back(
        absl::StrCat("The session was set back while it was out of sight, so what was shown of the "
                     "ticks just before ",
                     seen + 1, " may no longer stand."));
  } else if (!session_.options().rollback()) {
    return seen + 1;
  }
  return 0;
}

absl::Status MatchHistory::Apply(const v1::WatchResponse& update) {
  uint64_t first = history_.newest().tick + 1;
  if (joining_ || update.has_rewound_to()) states_.clear();
  if (joining_) {
    first = Join(update.tick());
  } else if (update.has_rewound_to() && update.rewound_to() == 0) {
    replica_->Clear();
    StartOver(
        absl::StrCat("The session was restored, or rolled back to its start. It is now at tick ",
                     update.tick(), "."));
    first = 0;
  } else if (update.has_rewound_to()) {
    first = std::min(first, update.rewound_to() + 1);
  }
  POSEWIRE_ASSIGN_OR_RETURN(const Replica::Applied applied,
                            ToStatusOr(replica_->Apply(update.pose_packet())));
  if (!applied.complete)
    return absl::UnavailableError("a pose packet did not follow from the last");

  for (const std::shared_ptr<Frame>& frame : replica_->history().frames()) {
    if (frame->tick >= first && !frame->missing) PutFrame(*frame, history_);
  }
  const EventLog& events = replica_->events();
  for (size_t i = 0; i < events.size(); ++i) {
    const uint64_t tick = events[i].tick;
    if (tick >= first && history_.Find(tick) != nullptr)
      history_.Open(tick, 0)->events.Add(events[i]);
  }
  PlaceStates();
  history_.Trim();
  history_.ForgetBefore(OldestTickWithin(history_, kMostMatchBytes));
  return absl::OkStatus();
}

v1::QueryRequest MatchHistory::AskForStates(std::optional<uint64_t> selected) {
  v1::QueryRequest request;
  request.set_session(session_.name());
  const Frame& now = history_.newest();
  const auto ask = [&](uint64_t id) {
    if (now.Find(id) == nullptr || StateIn(now, id) != nullptr) return;
    request.add_queries()->mutable_character_state()->set_character(id);
  };
  if (selected) ask(*selected);
  const size_t count = now.character_frames.size();
  for (size_t i = 0; i < count && request.queries_size() < kMostStatesAsked; ++i) {
    if (const uint64_t id = now.character_frames[next_asked_++ % count].id; id != selected) ask(id);
  }
  return request;
}

void MatchHistory::AddStates(v1::QueryRequest request, v1::QueryResponse response) {
  if (joining_) return;
  if (states_.size() == kMostWaitingStates) states_.pop_back();
  states_.emplace_back(std::move(request), std::move(response));
  PlaceStates();
}

void MatchHistory::PlaceStates() {
  ++version_;
  for (; !states_.empty() && states_.front().second.tick() <= history_.newest().tick;
       states_.pop_front()) {
    const auto& [request, response] = states_.front();
    if (history_.Find(response.tick()) == nullptr) continue;
    Frame& frame = *history_.Open(response.tick(), 0);
    for (int i = 0; i < std::min(request.queries_size(), response.results_size()); ++i) {
      const uint64_t id = request.queries(i).character_state().character();
      const CharacterFrame* present = frame.Find(id);
      if (present == nullptr || StateIn(frame, id) != nullptr) continue;
      Character blank{.id = id, .graph = frame.graphs[present->graph]};
      blank.values.resize(blank.graph->layout.values.size());
      blank.captures.resize(blank.graph->layout.captures.size());
      const Result<Character> state =
          codec_.Read(response.results(i).character_state().data(), blank, captures_);
      if (state.ok()) {
        frame.characters.insert(std::ranges::upper_bound(frame.characters, id, {}, &Character::id),
                                *state);
      }
    }
  }
}

}  // namespace posewire::viewer
