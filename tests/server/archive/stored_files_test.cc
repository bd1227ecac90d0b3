// The files in data/ were written by the release that introduced their format, and must open for
// ever.
#include "server/archive/replay.h"
#include "tests/support_server/match.h"

namespace posewire::test {
namespace {

constexpr char kStoredRecording[] = POSEWIRE_ARCHIVE_DATA "/format-1.pwrec";
constexpr char kStoredSnapshot[] = POSEWIRE_ARCHIVE_DATA "/format-1.pwsnap";

TEST(StoredFiles, TheRecordingReplaysToItsHashes) {
  const ReplaySummary summary = Must(Replay(kStoredRecording));
  EXPECT_EQ(summary.steps, 38);
  EXPECT_TRUE(summary.finished);
}

TEST(StoredFiles, TheSnapshotContinuesToTheRecordingsHashes) {
  const auto client = NewInProcessClient();
  const v1::SessionInfo restored = Must(client->RestoreSnapshot({}, ReadFile(kStoredSnapshot)));
  int continued = 0;
  const auto follow = [&](v1::StepRequest request, const v1::StepResponse& recorded) {
    if (request.sequence() <= restored.sequence()) return;
    request.set_session(restored.name());
    request.set_want_hash(true);
    v1::StepResponse reply;
    Must(client->Step(request, &reply));
    EXPECT_EQ(reply.SerializeAsString(), recorded.SerializeAsString()) << "tick " << reply.tick();
    ++continued;
  };
  Must(Replay(kStoredRecording, {.on_step = follow}));
  EXPECT_EQ(continued, 32);
}

// Writes both files anew; docs/snapshots.md says when and how.
TEST(StoredFiles, DISABLED_Write) {
  const auto client = NewInProcessClient();
  UploadWalker(*client);
  UploadWalker(*client, "runner", "2");
  Match match =
      Match::Create(*client, "stored", "options: {history: 0.4, rollback: true}, recording: take");
  match.Step(Walkers(1, 3));
  match.Steps(2);
  match.Step("{character: 2, swap_graph: {graph: runner}}, {character: 1, set: {speed: 0.6}}");
  match.Step("{character: 1, play_montage: {name: wave}}, {character: 3, despawn: {}}");
  match.Step("{character: 2, move: {position: [1, 0, 2], rotation: [0, 0.6, 0, 0.8]}}");
  WriteFile(kStoredSnapshot, match.Snapshot());
  match.Step("", "queries: {packed_poses: {tick: 3.5}}");
  match.Step("{character: 2, set: {speed: 0.3}}", "rollback_to: 5");
  match.Steps(30);
  match.FinishRecording(kStoredRecording);
}

}  // namespace
}  // namespace posewire::test
