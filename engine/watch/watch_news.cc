#include "engine/watch/watch_news.h"

#include <algorithm>

namespace posewire {
namespace {

size_t EventCount(const v1::WatchedStep& step) {
  return step.events_size() + step.failed_commands_size();
}

}  // namespace

void WatchNews::NoteStep(const std::shared_ptr<const v1::WatchedStep>& step,
                         uint64_t dropped_events) {
  ++steps_;
  missed_events_ += dropped_events;
  if (step == nullptr) return;
  auto kept = characters_->everyone() ? step : OfInterest(*step);
  if (EventCount(*kept) == 0) return;
  backlog_events_ += EventCount(*kept);
  backlog_.push_back(std::move(kept));
  while (backlog_events_ > kMaxBacklog && backlog_.size() > 1) {
    missed_events_ += EventCount(*backlog_.front());
    backlog_events_ -= EventCount(*backlog_.front());
    backlog_.pop_front();
  }
}

void WatchNews::NoteRewind(uint64_t tick) {
  rewound_to_ = std::min(tick, rewound_to_.value_or(tick));
  while (!backlog_.empty() && backlog_.back()->tick() > tick) {
    backlog_events_ -= EventCount(*backlog_.back());
    backlog_.pop_back();
  }
}

void WatchNews::NoteChange(Characters characters) {
  characters_ = std::move(characters);
  changed_ = true;
}

void WatchNews::AddTo(v1::WatchResponse* update) const {
  for (const auto& step : backlog_) {
    // Those who are no longer watched may have events from before.
    *update->add_steps() = changed_ ? *OfInterest(*step) : *step;
  }
  update->set_skipped_steps(std::max<uint64_t>(steps_, 1) - 1);
  update->set_missed_events(missed_events_);
  if (rewound_to_) update->set_rewound_to(*rewound_to_);
  if (!changed_) return;
  v1::WatchChange& change = *update->mutable_change();
  change.mutable_characters()->Add(characters_->ids().begin(), characters_->ids().end());
  change.set_everyone(characters_->everyone());
}

std::shared_ptr<const v1::WatchedStep> WatchNews::OfInterest(const v1::WatchedStep& step) const {
  auto kept = std::make_shared<v1::WatchedStep>();
  kept->set_tick(step.tick());
  for (const v1::Event& event : step.events()) {
    if (characters_->Has(event.character())) *kept->add_events() = event;
  }
  for (const v1::FailedCommand& failed : step.failed_commands()) {
    if (characters_->Has(failed.command().character())) *kept->add_failed_commands() = failed;
  }
  return kept;
}

}  // namespace posewire
