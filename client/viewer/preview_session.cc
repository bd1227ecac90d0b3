#include "client/viewer/preview_session.h"

#include <algorithm>

namespace posewire::viewer {
namespace {

constexpr double kFreeRunningDt = 1.0 / 60;
// What can be scrubbed through, unless a scenario keeps more.
constexpr double kPreviewSeconds = 30;
constexpr size_t kMostPreviewBytes = size_t{512} << 20U;

std::string ScriptOf(const CompiledFiles& files) {
  std::string bytes = files.file.message.options().SerializeAsString();
  for (const auto& step : files.file.message.steps()) bytes += step.SerializeAsString();
  return bytes;
}

double HistorySeconds(const v1::SessionOptions& options) {
  return options.has_history() ? options.history() : SessionOptions().history;
}

}  // namespace

absl::StatusOr<std::unique_ptr<PreviewSession>> PreviewSession::Start(
    std::shared_ptr<const CompiledFiles> files, std::vector<std::string>* notices) {
  v1::SessionOptions options = files->file.message.options();
  options.set_history(std::max(HistorySeconds(options), kPreviewSeconds));
  options.set_rollback(true);
  std::unique_ptr<PreviewSession> preview(new PreviewSession(std::move(files), notices));
  POSEWIRE_ASSIGN_OR_RETURN(preview->session_,
                            MessageSession::Create(preview->files_->Graph(""), options));
  if (preview->scripted()) {
    preview->Step();
  } else {
    v1::Command spawn;
    spawn.set_character(1);
    spawn.mutable_spawn()->set_apply_root_motion(true);
    spawn.mutable_spawn()->set_local_human_player(true);
    preview->Queue(spawn);
    preview->Flush();
  }
  return preview;
}

bool PreviewSession::Adopt(std::shared_ptr<const CompiledFiles> files) {
  if (ScriptOf(*files) != ScriptOf(*files_)) return false;
  files_ = std::move(files);
  return true;
}

void PreviewSession::Step() { Take(NextScripted()); }

void PreviewSession::Flush() {
  v1::StepRequest request;
  if (scripted() && history().frames().size() > 1) {
    request = last_;
    request.set_rollback_to(session_->tick() - 1);
    shots_.Truncate(earlier_shots_);
  }
  Take(request);
}

v1::StepRequest PreviewSession::NextScripted() {
  v1::StepRequest request;
  request.set_dt(kFreeRunningDt);
  const auto& steps = files_->file.message.steps();
  if (index_ == steps.size()) return request;
  const scenario::v1::Step& step = steps[index_];
  request.set_dt(step.dt());
  if (repeats_taken_ == 0) {
    *request.mutable_commands() = step.commands();
    if (step.has_rollback_to()) request.set_rollback_to(step.rollback_to());
  }
  const bool last = ++repeats_taken_ >= step.repeat();
  if (last || step.query_every_step()) *request.mutable_queries() = step.queries();
  if (last) {
    ++index_;
    repeats_taken_ = 0;
  }
  return request;
}

// A malformed command refuses its whole step. Time goes on without the page's commands, and failing
// that without the scenario's.
void PreviewSession::Take(const v1::StepRequest& scripted) {
  v1::StepRequest whole = scripted;
  whole.mutable_commands()->MergeFrom(queued_);
  queued_.Clear();
  v1::StepRequest bare;
  bare.set_dt(kFreeRunningDt);
  if (const absl::Status status = Try(whole); !status.ok()) {
    notices_.push_back(ToError(status).message());
    if (!Try(scripted).ok() && !Try(bare).ok()) return;
  }
  earlier_shots_ = shots_.size();
  if (const absl::Status status = AskShots(last_.queries()); !status.ok()) {
    notices_.emplace_back(status.message());
  }
  const uint64_t oldest = OldestTickWithin(history(), kMostPreviewBytes);
  if (oldest > session_->oldest_tick()) session_->ForgetBefore(oldest);
}

absl::Status PreviewSession::Try(const v1::StepRequest& request) {
  std::map<uint64_t, std::string> names = graph_names_;
  v1::StepRequest step = request;
  step.clear_queries();
  step.clear_commands();
  const Frame* base =
      history().Find(request.has_rollback_to() ? request.rollback_to() : session_->tick());
  for (size_t i = 0; base != nullptr && i < base->characters.size(); ++i) {
    const Character& character = base->characters[i];
    if (character.graph->id() == files_->Graph(names[character.id])->id()) continue;
    v1::Command& swap = *step.add_commands();
    swap.set_character(character.id);
    swap.mutable_swap_graph()->set_graph(files_->Graph(names[character.id])->id());
  }
  for (const v1::Command& given : request.commands()) {
    v1::Command& command = *step.add_commands() = given;
    if (!command.has_spawn() && !command.has_swap_graph()) continue;
    std::string& graph = command.has_spawn() ? *command.mutable_spawn()->mutable_graph()
                                             : *command.mutable_swap_graph()->mutable_graph();
    names[command.character()] = graph;
    graph = files_->Graph(graph)->id();
  }

  const auto resolve = [this](const std::string& id) -> absl::StatusOr<GraphHandle> {
    for (const KnownGraph& graph : files_->graphs) {
      if (graph.info.id() == id) return graph.compiled;
    }
    return UnknownGraph(id);
  };
  v1::StepResponse reply;
  POSEWIRE_RETURN_IF_ERROR(session_->Step(step, resolve, &reply));
  graph_names_ = std::move(names);
  last_ = request;
  for (const v1::Error& error : reply.command_errors()) notices_.push_back(error.message());
  return absl::OkStatus();
}

// They are answered from only as much history as the scenario's own session would have.
absl::Status PreviewSession::AskShots(const Queries& queries) {
  if (std::ranges::none_of(queries, IsShot)) return absl::OkStatus();
  History own = history().Share();
  const Time horizon =
      own.newest().time - FromSeconds(HistorySeconds(files_->file.message.options()));
  while (own.frames().size() > 1 && own.oldest().time < horizon &&
         own.frames()[1]->time <= horizon) {
    own.ForgetBefore(own.oldest().tick + 1);
  }
  HistoryView view(own);
  for (const v1::Query& query : queries) {
    if (!IsShot(query)) continue;
    POSEWIRE_RETURN_IF_ERROR(
        shots_.Add(MakeShot(query, view.Ask(query), view, TimeOf(own.newest()))));
  }
  return absl::OkStatus();
}

}  // namespace posewire::viewer
