#include "client/load/scripted_session.h"

#include "core/base/status.h"

namespace posewire::load {
namespace {

constexpr char kPurpose[] = "load";

}  // namespace

absl::StatusOr<std::string> Content::GraphId() {
  const std::lock_guard lock(mutex_);
  if (!graph_id_.empty()) {
    v1::GetGraphRequest request;
    request.set_graph(graph_id_);
    absl::Status found = client_.GetGraph(request).status();
    if (found.ok()) return graph_id_;
    if (!absl::IsNotFound(found)) return found;
  }
  graph_id_.clear();
  resources_.emplace(&client_, kPurpose);
  POSEWIRE_ASSIGN_OR_RETURN(const v1::RigInfo rig, resources_->UploadRig(script_.rig()));
  POSEWIRE_ASSIGN_OR_RETURN(const v1::GraphInfo graph,
                            resources_->UploadGraph(rig.id(), script_.graph()));
  graph_id_ = graph.id();
  return graph_id_;
}

absl::Status ScriptedSession::Open() {
  POSEWIRE_ASSIGN_OR_RETURN(const std::string graph, content_.GraphId());
  resources_.emplace(&client_, kPurpose);
  POSEWIRE_ASSIGN_OR_RETURN(const v1::SessionInfo session,
                            resources_->CreateSession(graph, {}, /*record=*/false));
  request_ = content_.script().Opening();
  request_.set_session(session.name());
  POSEWIRE_RETURN_IF_ERROR(Step());
  request_ = content_.script().Tick();
  request_.set_session(session.name());
  return absl::OkStatus();
}

absl::Status ScriptedSession::Step() {
  POSEWIRE_RETURN_IF_ERROR(client_.Step(request_, &reply_));
  return CheckOutcome(reply_);
}

}  // namespace posewire::load
