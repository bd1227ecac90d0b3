#include "engine/archive/replay.h"

#include "absl/strings/str_cat.h"
#include "common/file.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "engine/archive/recording.h"
#include "engine/archive/replayer.h"
#include "engine/archive/versions.h"

namespace posewire {
namespace {

absl::Status Verify(const storage::v1::Record::Step& step, bool of_earlier_behaviour,
                    ReplaySummary& summary) {
  if (summary.hash == step.hash()) return absl::OkStatus();
  if (of_earlier_behaviour) {
    if (!summary.first_differing_tick) summary.first_differing_tick = step.tick();
    return absl::OkStatus();
  }
  return Failure(Reason::kReplayDiverged, "",
                 absl::StrCat("tick ", step.tick(), " replays to the hash ", summary.hash,
                              ", but was recorded with ", Quoted(step.hash())));
}

// What is sound of a broken file is still worth knowing.
absl::Status WithProgress(const absl::Status& failure, const ReplaySummary& summary) {
  if (summary.steps == 0) return failure;
  v1::Error error = ToError(failure);
  absl::StrAppend(error.mutable_message(), "; the steps up to tick ", summary.last_tick,
                  summary.first_differing_tick ? " replay" : " replay to their hashes");
  return FromError(error);
}

absl::StatusOr<ReplaySummary> ReplayRecords(const std::filesystem::path& path,
                                            const ReplayOptions& options) {
  POSEWIRE_ASSIGN_OR_RETURN(RecordingReader reader, RecordingReader::Open(path));
  Replayer replayer;
  ReplaySummary summary;
  storage::v1::Record record;
  v1::StepResponse reply;
  // Of the last snapshot, and so of the steps after it.
  std::optional<uint32_t> earlier;
  for (bool first = true;; first = false) {
    const absl::StatusOr<bool> more = reader.Next(&record);
    if (!more.ok()) return WithProgress(more.status(), summary);
    if (options.on_progress) options.on_progress(reader.position(), reader.size());
    if (!*more) break;

    if (record.has_step() && !options.on_step) {
      record.mutable_step()->mutable_request()->clear_queries();
    }
    POSEWIRE_RETURN_IF_ERROR(replayer.Apply(record, &reply));
    summary.hash = replayer.session().Hash();
    summary.last_tick = replayer.session().tick();
    if (first) {
      summary.session = record.snapshot().session();
      summary.first_tick = summary.last_tick;
    }
    if (record.has_snapshot()) {
      earlier = EarlierBehaviourOf(record.snapshot());
      if (!summary.earlier_behavior_version) summary.earlier_behavior_version = earlier;
      continue;
    }
    POSEWIRE_RETURN_IF_ERROR(Verify(record.step(), earlier.has_value(), summary));
    ++summary.steps;
    reply.set_hash(summary.hash);
    if (options.on_step) options.on_step(record.step().request(), reply);
  }
  summary.finished = reader.finished();
  return summary;
}

}  // namespace

absl::StatusOr<ReplaySummary> Replay(const std::filesystem::path& recording,
                                     const ReplayOptions& options) {
  absl::StatusOr<ReplaySummary> summary = ReplayRecords(recording, options);
  if (!summary.ok()) return InFile(recording, summary.status());
  return summary;
}

}  // namespace posewire
