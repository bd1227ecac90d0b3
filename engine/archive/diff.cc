#include "engine/archive/diff.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "common/file.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "engine/archive/framing.h"
#include "engine/archive/recording.h"
#include "engine/archive/replayer.h"
#include "engine/archive/snapshot.h"
#include "engine/archive/state_diff.h"

namespace posewire {
namespace {

using Outcome = absl::StatusOr<std::optional<Divergence>>;
using std::filesystem::path;

uint64_t LastTick(const storage::v1::SessionState& state) {
  return state.frames().empty() ? 0 : state.frames().rbegin()->tick();
}

std::optional<Divergence> DiffNumbers(uint64_t tick, const char* field, uint64_t left,
                                      uint64_t right) {
  if (left == right) return std::nullopt;
  return Divergence{
      .tick = tick, .field = field, .left = absl::StrCat(left), .right = absl::StrCat(right)};
}

std::optional<Divergence> DiffLastTicks(uint64_t left, uint64_t right) {
  return DiffNumbers(std::min(left, right) + 1, "last_tick", left, right);
}

absl::StatusOr<storage::v1::Snapshot> ReadSnapshot(const path& file) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::string bytes, ReadWholeFile(file));
  absl::StatusOr<storage::v1::Snapshot> snapshot = DecodeSnapshot(bytes);
  if (!snapshot.ok()) return InFile(file, snapshot.status());
  for (int i = 0; i < snapshot->state().frames_size(); ++i) {
    const absl::Status status =
        UnpackCharacterFrames(snapshot->state().frames(i).appearances()).status();
    POSEWIRE_RETURN_IF_ERROR(
        InFile(file, Within(ItemPath("state.frames", i) + ".appearances", status)));
  }
  return snapshot;
}

Outcome DiffSnapshots(const path& left_file, const path& right_file) {
  POSEWIRE_ASSIGN_OR_RETURN(const storage::v1::Snapshot left, ReadSnapshot(left_file));
  POSEWIRE_ASSIGN_OR_RETURN(const storage::v1::Snapshot right, ReadSnapshot(right_file));
  for (const GraphIds graph_ids : {GraphIds::kIgnore, GraphIds::kCompare}) {
    if (auto found = DiffStates(left.state(), right.state(), 0, graph_ids)) return found;
  }
  const uint64_t tick = LastTick(left.state());
  if (auto found = DiffLastTicks(tick, LastTick(right.state()))) return found;
  // Hashes can be compared only within a behaviour version.
  if (left.hash() == right.hash() || left.behavior_version() != right.behavior_version()) {
    return std::nullopt;
  }
  return Divergence{.tick = tick, .field = "hash", .left = left.hash(), .right = right.hash()};
}

// A recording as its ticks finally stood, which is replayed only as far as it is asked about.
class Timeline {
 public:
  struct Moment {
    // Where in the file the record that made it ends.
    uint64_t position;
    std::string hash;
    // That of the hash.
    uint32_t behavior_version;
  };

  absl::Status Open(const path& file) {
    file_ = file;
    return InFile(file_, Scan());
  }

  // By tick; never empty.
  const std::map<uint64_t, Moment>& moments() const { return moments_; }

  // Moments must be asked for in rising order.
  absl::StatusOr<storage::v1::SessionState> StateAt(const Moment& moment) {
    POSEWIRE_RETURN_IF_ERROR(InFile(file_, PlayTo(moment.position)));
    return replayer_.session().Save();
  }

 private:
  absl::Status Scan() {
    POSEWIRE_ASSIGN_OR_RETURN(RecordingReader scanner, RecordingReader::Open(file_));
    POSEWIRE_ASSIGN_OR_RETURN(RecordingReader reader, RecordingReader::Open(file_));
    reader_ = std::make_unique<RecordingReader>(std::move(reader));
    uint32_t behavior_version = 0;
    for (storage::v1::Record record;;) {
      POSEWIRE_ASSIGN_OR_RETURN(const bool more, scanner.Next(&record));
      if (!more) return absl::OkStatus();
      const bool step = record.has_step();
      const uint64_t tick = step ? record.step().tick() : LastTick(record.snapshot().state());
      if (!step) behavior_version = record.snapshot().behavior_version();
      moments_.erase(moments_.lower_bound(tick), moments_.end());
      moments_[tick] = {scanner.position(), step ? record.step().hash() : record.snapshot().hash(),
                        behavior_version};
    }
  }

  absl::Status PlayTo(uint64_t position) {
    storage::v1::Record record;
    v1::StepResponse reply;
    while (reader_->position() < position) {
      POSEWIRE_ASSIGN_OR_RETURN(const bool more, reader_->Next(&record));
      if (!more) {
        return DamagedArchive(ArchiveKind::kRecording, "it changed while it was being read");
      }
      if (record.has_step()) record.mutable_step()->mutable_request()->clear_queries();
      POSEWIRE_RETURN_IF_ERROR(replayer_.Apply(record, &reply));
    }
    return absl::OkStatus();
  }

  path file_;
  std::map<uint64_t, Moment> moments_;
  std::unique_ptr<RecordingReader> reader_;
  Replayer replayer_;
};

Outcome DiffRecordings(const path& left_file, const path& right_file) {
  Timeline left;
  Timeline right;
  POSEWIRE_RETURN_IF_ERROR(left.Open(left_file));
  POSEWIRE_RETURN_IF_ERROR(right.Open(right_file));
  // Different graphs or releases give different hashes even while the characters do the same here.
  std::optional<Divergence> different_setting;
  for (const auto& [tick, moment] : left.moments()) {
    const auto other = right.moments().find(tick);
    if (other == right.moments().end() || other->second.hash == moment.hash) continue;
    POSEWIRE_ASSIGN_OR_RETURN(const auto left_state, left.StateAt(moment));
    POSEWIRE_ASSIGN_OR_RETURN(const auto right_state, right.StateAt(other->second));
    if (auto found = DiffStates(left_state, right_state, tick, GraphIds::kIgnore)) return found;
    auto setting = DiffStates(left_state, right_state, tick, GraphIds::kCompare);
    if (!setting) {
      setting = DiffNumbers(tick, "behavior_version", moment.behavior_version,
                            other->second.behavior_version);
    }
    if (!setting) {
      // The two replay alike here, so whatever recorded one of them computed something else.
      return Divergence{
          .tick = tick, .field = "recorded_hash", .left = moment.hash, .right = other->second.hash};
    }
    if (!different_setting) different_setting = std::move(setting);
  }
  if (different_setting) return different_setting;
  return DiffLastTicks(left.moments().rbegin()->first, right.moments().rbegin()->first);
}

}  // namespace

std::string Describe(const Divergence& difference) {
  std::string text = absl::StrCat("tick ", difference.tick);
  if (difference.character) absl::StrAppend(&text, ", character ", *difference.character);
  if (!difference.node.empty()) absl::StrAppend(&text, ", node ", Quoted(difference.node));
  absl::StrAppend(&text, ", field ", Quoted(difference.field), ": ", difference.left, " against ",
                  difference.right);
  if (difference.as_of_tick) absl::StrAppend(&text, " (as of tick ", *difference.as_of_tick, ")");
  return text;
}

absl::StatusOr<std::optional<Divergence>> DiffFiles(const path& left, const path& right) {
  POSEWIRE_ASSIGN_OR_RETURN(const File file, File::Open(left));
  POSEWIRE_ASSIGN_OR_RETURN(const std::string start, file.Read(0, kArchiveHeaderSize));
  const std::optional<ArchiveKind> kind = KindOf(start);
  if (!kind) {
    return Failure(Reason::kWrongFileKind, "",
                   left.string() + ": this is neither a Posewire snapshot nor a recording");
  }
  return kind == ArchiveKind::kSnapshot ? DiffSnapshots(left, right) : DiffRecordings(left, right);
}

}  // namespace posewire
