#include "engine/archive/replayer.h"

#include "absl/strings/str_cat.h"
#include "core/base/status.h"
#include "engine/archive/snapshot.h"
#include "engine/limits/session_limits.h"

namespace posewire {

absl::Status Replayer::Apply(const storage::v1::Record& record, v1::StepResponse* reply) {
  if (record.has_snapshot()) {
    POSEWIRE_ASSIGN_OR_RETURN(
        session_, OpenSnapshot(record.snapshot(), sources_, SessionLimitsOf(quota_.limits())));
    return absl::OkStatus();
  }
  const storage::v1::Record::Step& step = record.step();
  POSEWIRE_RETURN_IF_ERROR(sources_.Unpack(step.sources()));
  reply->Clear();
  absl::Status status = session_->Step(
      step.request(), [this](const std::string& id) { return sources_.Find(id); }, reply);
  if (status.ok()) return status;
  return Failure(Reason::kReplayDiverged, "",
                 absl::StrCat("the step to tick ", step.tick(), " is refused: ", status.message()));
}

}  // namespace posewire
