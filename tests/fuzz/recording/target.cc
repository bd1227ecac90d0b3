// A recording file, which is replayed. Its hashes are first made to fit its steps, so that a
// changed step does not end the replay.

#include "engine/archive/diff.h"
#include "engine/archive/framing.h"
#include "engine/archive/recording.h"
#include "engine/archive/replay.h"
#include "engine/archive/snapshot.h"
#include "tests/fuzz/archives/seed_records.h"
#include "tests/fuzz/support/message_target.h"
#include "tests/fuzz/support/scratch_folder.h"

namespace posewire::fuzz {
namespace {

class RecordingTarget final : public MessageTarget<Records> {
 public:
  RecordingTarget() {
    int count = 0;
    for (const SeedMatch& match : SeedMatches(RigSize::kSmall)) {
      AddSeed(RecordMatch(match, count % 3, count % 4 != 3, library_, held_));
      ++count;
    }
  }

  bool Run(const std::string& input) override {
    std::optional<Records> recording = Decode(input);
    const bool sound = recording && RepairHashes(*recording);
    const std::filesystem::path path = folder_.Save("replayed", sound ? Encode(*recording) : input);
    const absl::StatusOr<ReplaySummary> summary =
        Replay(path, {.on_step = [](const v1::StepRequest& /*request*/,
                                    const v1::StepResponse& reply) { RequireFinite(reply); }});
    if (sound) RequireOk(summary.status(), "steps replay to the hashes that they gave");
    if (input.size() % 8 == 0) {
      const auto found = DiffFiles(path, folder_.Save("given", input));
      if (Accepted(found.status()) && *found) Describe(**found);
    }
    return Accepted(summary.status());
  }

  int quick_runs() const override { return 300; }

 private:
  std::string Encode(const Records& recording) const override {
    std::string file = ArchiveHeader(ArchiveKind::kRecording);
    for (const storage::v1::Record& record : recording.records()) {
      RequireOk(AppendBlock(record, &file), "a record can be written");
    }
    return file;
  }

  std::optional<Records> Decode(const std::string& input) const override {
    absl::StatusOr<RecordingReader> reader = RecordingReader::Open(folder_.Save("decoded", input));
    if (!Accepted(reader.status())) return std::nullopt;
    Records recording;
    for (storage::v1::Record record;; *recording.add_records() = record) {
      const absl::StatusOr<bool> more = reader->Next(&record);
      if (!Accepted(more.status())) return std::nullopt;
      if (!*more) break;
    }
    if (reader->finished()) recording.add_records()->mutable_end();
    return recording;
  }

  // False if some record cannot be applied.
  bool RepairHashes(Records& recording) {
    UnpackedSources sources(library_);
    const auto find = [&](const std::string& id) { return sources.Find(id); };
    std::unique_ptr<MessageSession> session;
    v1::StepResponse reply;
    for (storage::v1::Record& record : *recording.mutable_records()) {
      if (record.has_snapshot()) {
        storage::v1::Snapshot& snapshot = *record.mutable_snapshot();
        if (!sources.Unpack(snapshot.sources()).ok()) return false;
        const auto restored = MessageSession::Restore(snapshot.state(), find);
        if (restored.ok()) snapshot.set_hash((*restored)->Hash());
        auto opened = OpenSnapshot(snapshot, sources);
        if (!opened.ok()) return false;
        session = *std::move(opened);
      } else if (record.has_step()) {
        if (!sources.Unpack(record.step().sources()).ok() ||
            !session->Step(record.step().request(), find, &reply).ok()) {
          return false;
        }
        record.mutable_step()->set_hash(session->Hash());
      }
    }
    return true;
  }

  Library library_;
  Graphs held_;
  ScratchFolder folder_;
};

}  // namespace

std::unique_ptr<Target> MakeTarget() { return std::make_unique<RecordingTarget>(); }

}  // namespace posewire::fuzz
