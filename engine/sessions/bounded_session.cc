#include "engine/sessions/bounded_session.h"

#include <algorithm>
#include <utility>

#include "core/base/status.h"

namespace posewire {

BoundedSession::BoundedSession(Host& host, const std::string& name, SessionContents& contents)
    : host_(host),
      session_(std::move(contents.session)),
      memory_(std::move(contents.memory)),
      earlier_behavior_version_(contents.earlier_behavior_version) {
  if (earlier_behavior_version_) host_.Tell(name, "session is from an earlier behaviour version");
  session_->set_executor(&host_.workers.executor());
  if (host_.observer != nullptr) session_->set_clock(NanosecondsNow);
}

absl::Status BoundedSession::Step(const v1::StepRequest& request, const ResolvedGraphs& graphs,
                                  v1::StepResponse* reply) {
  POSEWIRE_RETURN_IF_ERROR(memory_.ReserveForStep(*session_, request, graphs));
  if (absl::Status status = session_->Step(request, graphs, reply); !status.ok()) {
    memory_.Undo();
    return status;
  }
  if (reply->dropped_events() > 0) host_.TellOfLimit(SpecOf(&Limits::events).id.name);
  TellOfLimits(reply->results());
  return absl::OkStatus();
}

absl::StatusOr<v1::QueryResponse> BoundedSession::Query(const v1::QueryRequest& request) {
  v1::QueryResponse response;
  POSEWIRE_RETURN_IF_ERROR(session_->Query(request.queries(), response.mutable_results()));
  response.set_tick(session_->tick());
  TellOfLimits(response.results());
  return response;
}

absl::Status BoundedSession::ReserveFor(const v1::StepRequest& next, bool grows) {
  const Limits& limits = host_.quota.limits();
  const ResolvedGraphs graphs(host_.library);
  const size_t spawns = grows ? std::ranges::count_if(next.commands(), &v1::Command::has_spawn) : 0;
  // The whole check is needed only near a limit.
  if (std::cmp_greater(next.commands_size(), limits.commands) ||
      (spawns > 0 && session_->character_count() + spawns > limits.characters)) {
    POSEWIRE_RETURN_IF_ERROR(session_->CheckCommands(next.commands(), graphs));
  }
  return grows ? memory_.ReserveForStep(*session_, next, graphs) : absl::OkStatus();
}

void BoundedSession::TellOfLimits(const QueryResults& results) const {
  for (const v1::QueryResult& result : results) {
    if (result.has_error()) host_.TellOfLimit(result.error().limit());
  }
}

}  // namespace posewire
