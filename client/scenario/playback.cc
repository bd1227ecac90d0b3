#include "client/scenario/playback.h"

#include "core/base/status.h"
#include "core/runtime/history/history.h"

namespace posewire {

absl::StatusOr<Playback> Playback::Start(const ScenarioFile& file, const Staged& staged,
                                         TemporaryResources* resources, bool record) {
  Playback playback(&file, &resources->client());
  for (size_t i = 0; i < file.graphs.size(); ++i) {
    playback.graph_ids_[file.graphs[i].name] = staged.graphs[i].id();
  }
  for (const scenario::v1::Step& step : file.message.steps()) playback.step_count_ += step.repeat();

  absl::StatusOr<v1::SessionInfo> session =
      resources->CreateSession(staged.graphs[0].id(), file.message.options(), record);
  if (IsFilesFault(session.status())) return file.source->Explain(session.status());
  POSEWIRE_ASSIGN_OR_RETURN(playback.session_, std::move(session));
  return playback;
}

absl::Status Playback::Step() {
  const scenario::v1::Step& step = file_->message.steps(index_);
  const bool last = repeats_taken_ + 1 == step.repeat();
  BuildRequest(step, repeats_taken_ == 0, last);
  absl::Status status = client_->Step(request_, &reply_);

  last_index_ = index_;
  ++repeats_taken_;
  if (status.ok()) {
    ++steps_taken_;
    const Time now = times_[reply_.tick() - 1] + FromSeconds(step.dt());
    times_.erase(times_.lower_bound(reply_.tick()), times_.end());
    times_[reply_.tick()] = now;
    // No session rolls back further than it remembers.
    if (times_.size() > History::kMaxFrames + 1) times_.erase(times_.begin());
  }
  if (last || !status.ok()) {
    ++index_;
    repeats_taken_ = 0;
  }
  return status;
}

void Playback::BuildRequest(const scenario::v1::Step& step, bool first, bool last) {
  request_.Clear();
  request_.set_session(session_.name());
  request_.set_sequence(steps_taken_ + 1);
  request_.set_dt(step.dt());
  request_.set_want_hash(true);
  if (last || step.query_every_step()) *request_.mutable_queries() = step.queries();
  if (!first) return;

  if (step.has_rollback_to()) request_.set_rollback_to(step.rollback_to());
  *request_.mutable_commands() = step.commands();
  for (v1::Command& command : *request_.mutable_commands()) {
    if (!command.spawn().graph().empty()) {
      command.mutable_spawn()->set_graph(graph_ids_[command.spawn().graph()]);
    } else if (!command.swap_graph().graph().empty()) {
      command.mutable_swap_graph()->set_graph(graph_ids_[command.swap_graph().graph()]);
    }
  }
}

text::Diagnostic Playback::Locate(const v1::Error& error) const {
  return file_->source->Locate(JoinPath(ItemPath("steps", last_index_), error.field()),
                               error.message());
}

}  // namespace posewire
