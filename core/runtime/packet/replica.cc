#include "core/runtime/packet/replica.h"

#include <algorithm>
#include <utility>

namespace posewire {
namespace {

History EmptyHistory(Time window, uint64_t tick = 0, Time time = 0) {
  History history(window, tick, time);
  history.newest().missing = true;
  return history;
}

}  // namespace

Replica::Replica(Time window) : window_(window), history_(EmptyHistory(window)) {}

void Replica::AddGraph(GraphHandle graph) {
  if (std::ranges::find(graphs_, graph->id(), &CompiledGraph::id) == graphs_.end()) {
    graphs_.push_back(std::move(graph));
  }
}

void Replica::Clear() {
  history_ = EmptyHistory(window_);
  events_.Clear();
  baseline_tick_ = events_through_ = std::nullopt;
  rollbacks_ = peak_tick_ = 0;
}

Result<Replica::Applied> Replica::Apply(std::string_view packet) {
  if (const MaybeError error = reader_.Open(packet)) return *error;
  const PacketHeader& header = reader_.header();
  const bool setback = ShowsSetback(header);
  if (header.rollbacks < rollbacks_ && !setback) {
    events_.Clear();
    return Applied{header.tick};  // A later rollback may have undone it.
  }
  using Decoded = PacketReader::Decoded;
  const Result<Decoded> decoded = reader_.ReadFrames(graphs_, history_);
  if (!decoded.ok()) return decoded.error();

  events_.Clear();
  if (setback) Clear();
  if (header.rollbacks > rollbacks_) FollowRollbacks(header);
  peak_tick_ = std::max(peak_tick_, header.peak_tick);
  if (*decoded != Decoded::kNone) {
    for (Frame& frame : reader_.frames()) Merge(frame);
    history_.Trim();
  }
  const bool complete = *decoded == Decoded::kAll;
  if (header.tick >= baseline_tick_.value_or(0)) {
    baseline_tick_ = complete ? std::optional(header.tick) : std::nullopt;
  }
  return Applied{header.tick, complete, !DeliverEvents(header)};
}

bool Replica::ShowsSetback(const PacketHeader& header) const {
  if (header.unreached_baseline) return *header.unreached_baseline <= peak_tick_;
  // A late packet from before a rollback has a tick that the session had reached by then.
  return header.rollbacks < rollbacks_ && header.tick > peak_tick_;
}

void Replica::FollowRollbacks(const PacketHeader& header) {
  const auto kept = std::ranges::find_if(
      header.kept, [&](const PacketHeader::Kept& ticks) { return ticks.rollbacks <= rollbacks_; });
  if (kept == header.kept.end() || kept->tick < history_.oldest().tick) {
    history_ = EmptyHistory(window_);
  } else {
    history_.RewindTo(kept->tick);
    while (history_.newest().missing && history_.frames().size() > 1) {
      history_.RewindTo(history_.newest().tick - 1);
    }
  }
  // Without a word of where they began, it is safer to miss events than to repeat them.
  const uint64_t unchanged = kept != header.kept.end() ? kept->tick : header.first_tick() - 1;
  events_through_ = std::min(events_through_, std::optional(unchanged));
  baseline_tick_.reset();
  rollbacks_ = header.rollbacks;
}

void Replica::Merge(Frame& frame) {
  const Frame& newest = history_.newest();
  if (newest.missing || frame.tick >= newest.tick + History::kMaxFrames) {
    history_ = EmptyHistory(window_, frame.tick, frame.time);
  }
  Frame* const held = history_.Open(frame.tick, frame.time);
  if (held == nullptr) return;
  if (held->missing) {
    std::swap(*held, frame);
    return;
  }
  merged_.Clear();
  merged_.Resize(0);
  merged_.tick = frame.tick;
  merged_.time = frame.time;
  const auto keep = [this](const Frame& from, const CharacterFrame& character) {
    record_.CopyFrom(from, character);
    record_.AppendTo(merged_);
  };
  auto old = held->character_frames.begin();
  const auto old_end = held->character_frames.end();
  for (const CharacterFrame& character : frame.character_frames) {
    for (; old != old_end && old->id <= character.id; ++old) {
      if (old->id < character.id) keep(*held, *old);
    }
    keep(frame, character);
  }
  for (; old != old_end; ++old) keep(*held, *old);
  record_.captures.clear();
  std::swap(*held, merged_);
}

bool Replica::DeliverEvents(const PacketHeader& header) {
  if (!header.events_after) return true;
  bool all = *header.events_after <= events_through_.value_or(*header.events_after);
  const EventLog& sent = reader_.events();
  for (size_t i = 0; i < sent.size(); ++i) {
    const LoggedEvent event = sent[i];
    if (event.tick <= events_through_) continue;
    if (event.kind == EventLog::kLeftOut) {
      all = false;
    } else {
      events_.Add(event);
    }
  }
  events_through_ = std::max(events_through_, std::optional(header.tick));
  return all;
}

}  // namespace posewire
