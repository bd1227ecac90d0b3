#include "client/viewer/preview_session.h"

#include <algorithm>

#include "core/base/status.h"

namespace posewire::viewer {
namespace {

constexpr double kFreeRunningDt = 1.0 / 60;
// The characters, from the lowest id, whose graphs are kept for every tick.
constexpr int kMostInspected = 8;

std::string ScriptOf(const CompiledFiles& files) {
  std::string bytes = files.file.message.options().SerializeAsString();
  for (const auto& step : files.file.message.steps()) bytes += step.SerializeAsString();
  return bytes;
}

void NoteFailure(const v1::Error& error, v1::WatchResponse& update) {
  *update.mutable_steps(0)->add_failed_commands()->mutable_error() = error;
}

}  // namespace

PreviewSession::PreviewSession(Client* engine, std::shared_ptr<const CompiledFiles> files,
                               Journal* journal)
    : engine_(*engine), journal_(*journal), files_(std::move(files)), resources_(engine, "view") {}

absl::StatusOr<std::unique_ptr<PreviewSession>> PreviewSession::Start(
    Client* engine, std::shared_ptr<const CompiledFiles> files, Journal* journal) {
  const scenario::v1::Scenario& scenario = files->file.message;
  v1::SessionOptions options = scenario.options();
  options.set_history(kPreviewHistory);
  std::unique_ptr<PreviewSession> preview(new PreviewSession(engine, std::move(files), journal));
  POSEWIRE_ASSIGN_OR_RETURN(preview->session_, preview->resources_.CreateSession(
                                                   preview->files_->GraphId(""), options, false));
  journal->Clear();
  if (scenario.steps().empty()) {
    v1::Command spawn;
    spawn.set_character(1);
    spawn.mutable_spawn()->set_apply_root_motion(true);
    spawn.mutable_spawn()->set_local_human_player(true);
    preview->Queue(spawn);
    preview->Flush();
  } else {
    preview->Step();
  }
  return preview;
}

bool PreviewSession::Adopt(std::shared_ptr<const CompiledFiles> files) {
  if (ScriptOf(*files) != ScriptOf(*files_)) return false;
  files_ = std::move(files);
  swap_due_ = true;
  return true;
}

void PreviewSession::Step() { Take(NextScripted()); }

void PreviewSession::Flush() { Take({}); }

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
  if (++repeats_taken_ >= step.repeat()) {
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

  v1::WatchResponse update;
  update.add_steps();
  absl::Status status = Try(std::move(whole), update);
  if (!status.ok()) {
    NoteFailure(ToError(status), update);
    if (!Try(scripted, update).ok() && !Try(bare, update).ok()) return;
  }

  v1::GetSessionRequest get;
  get.set_session(session_.name());
  session_ = engine_.GetSession(get).value_or(session_);
  update.set_tick(session_.tick());
  update.set_seconds(session_.seconds());
  update.mutable_steps(0)->set_tick(session_.tick());
  journal_.Add(update);

  v1::InspectRequest inspect;
  inspect.set_session(session_.name());
  for (int i = 0; i < std::min(session_.characters_size(), kMostInspected); ++i) {
    inspect.set_character(session_.characters(i));
    if (const auto inspection = engine_.Inspect(inspect); inspection.ok()) {
      journal_.Add(*inspection);
    }
  }
}

absl::Status PreviewSession::Try(v1::StepRequest request, v1::WatchResponse& update) {
  std::map<uint64_t, std::string> names = graph_names_;
  google::protobuf::RepeatedPtrField<v1::Command> commands;
  for (int i = 0; swap_due_ && i < session_.characters_size(); ++i) {
    v1::Command& swap = *commands.Add();
    swap.set_character(session_.characters(i));
    swap.mutable_swap_graph()->set_graph(names[swap.character()]);
  }
  commands.MergeFrom(request.commands());
  for (v1::Command& command : commands) {
    if (!command.has_spawn() && !command.has_swap_graph()) continue;
    std::string& graph = command.has_spawn() ? *command.mutable_spawn()->mutable_graph()
                                             : *command.mutable_swap_graph()->mutable_graph();
    names[command.character()] = graph;
    graph = files_->GraphId(graph);
  }
  *request.mutable_commands() = std::move(commands);
  request.set_session(session_.name());

  v1::StepResponse reply;
  POSEWIRE_RETURN_IF_ERROR(engine_.Step(request, &reply));
  graph_names_ = std::move(names);
  // A rollback may bring back graphs that were replaced since.
  swap_due_ = request.has_rollback_to();
  last_dt_ = request.dt();
  if (request.has_rollback_to()) update.set_rewound_to(request.rollback_to());
  *update.mutable_steps(0)->mutable_events() = std::move(*reply.mutable_events());
  for (const v1::Error& error : reply.command_errors()) NoteFailure(error, update);
  return absl::OkStatus();
}

}  // namespace posewire::viewer
