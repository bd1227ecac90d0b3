#include "engine/watch/watch_feed.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/base/status.h"

namespace posewire {
namespace {

size_t EventCount(const v1::WatchedStep& step) {
  return step.events_size() + step.failed_commands_size();
}

}  // namespace

void WatchFeed::NoteStep(const std::shared_ptr<const v1::WatchedStep>& step,
                         uint64_t dropped_events) {
  ++steps_;
  missed_events_ += dropped_events;
  if (step == nullptr) return;
  auto kept = poses_.characters().empty() ? step : OfInterest(*step);
  if (EventCount(*kept) == 0) return;
  backlog_events_ += EventCount(*kept);
  backlog_.push_back(std::move(kept));
  while (backlog_events_ > kMaxBacklog && backlog_.size() > 1) {
    missed_events_ += EventCount(*backlog_.front());
    backlog_events_ -= EventCount(*backlog_.front());
    backlog_.pop_front();
  }
}

void WatchFeed::NoteRewind(uint64_t tick) {
  rewound_to_ = std::min(tick, rewound_to_.value_or(tick));
  while (!backlog_.empty() && backlog_.back()->tick() > tick) {
    backlog_events_ -= EventCount(*backlog_.back());
    backlog_.pop_back();
  }
}

absl::Status WatchFeed::Compose(MessageSession& session, v1::WatchResponse* update) {
  POSEWIRE_ASSIGN_OR_RETURN(*update->mutable_poses(), poses_.Batches(session));
  update->set_tick(session.tick());
  update->set_sequence(session.sequence());
  update->set_seconds(session.seconds());

  std::set<std::string> graphs;
  for (const v1::PoseBatch& batch : update->poses()) {
    graphs.insert(batch.graph());
    if (!graphs_.contains(batch.graph())) {
      POSEWIRE_ASSIGN_OR_RETURN(*update->add_layouts(), poses_.LayoutOf(batch, session));
    }
  }
  graphs_ = std::move(graphs);
  AddEnteredAndLeft(update);
  AddBacklog(update);
  return absl::OkStatus();
}

std::shared_ptr<const v1::WatchedStep> WatchFeed::OfInterest(const v1::WatchedStep& step) const {
  const auto watched = [this](uint64_t character) {
    return std::binary_search(poses_.characters().begin(), poses_.characters().end(), character);
  };
  auto kept = std::make_shared<v1::WatchedStep>();
  kept->set_tick(step.tick());
  for (const v1::Event& event : step.events()) {
    if (watched(event.character())) *kept->add_events() = event;
  }
  for (const v1::FailedCommand& failed : step.failed_commands()) {
    if (watched(failed.command().character())) *kept->add_failed_commands() = failed;
  }
  return kept;
}

void WatchFeed::AddEnteredAndLeft(v1::WatchResponse* update) {
  std::vector<uint64_t> present;
  for (const v1::PoseBatch& batch : update->poses()) {
    present.insert(present.end(), batch.characters().begin(), batch.characters().end());
  }
  std::ranges::sort(present);
  using google::protobuf::RepeatedFieldBackInserter;
  std::set_difference(present.begin(), present.end(), present_.begin(), present_.end(),
                      RepeatedFieldBackInserter(update->mutable_entered()));
  std::set_difference(present_.begin(), present_.end(), present.begin(), present.end(),
                      RepeatedFieldBackInserter(update->mutable_left()));
  present_ = std::move(present);
}

void WatchFeed::AddBacklog(v1::WatchResponse* update) {
  for (const auto& step : backlog_) *update->add_steps() = *step;
  update->set_skipped_steps(std::max<uint64_t>(steps_, 1) - 1);
  update->set_missed_events(missed_events_);
  if (rewound_to_) update->set_rewound_to(*rewound_to_);
  backlog_.clear();
  backlog_events_ = 0;
  steps_ = 0;
  missed_events_ = 0;
  rewound_to_.reset();
}

}  // namespace posewire
