#include <sys/resource.h>

#include <csignal>

#include "engine/archive/replay.h"
#include "google/protobuf/text_format.h"
#include "tests/engine/archive/archive_fixture.h"

namespace posewire::test {
namespace {

using std::filesystem::path;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

TEST_F(ArchiveTest, EveryCutAndEveryDamagedByteOfASnapshotIsRefused) {
  Play("a");
  const std::string file = ReadFile(Scratch("a.pwsnap"));
  ASSERT_EQ(Outcome(DecodeSnapshot(file)), "OK");
  for (size_t at = 0; at < file.size(); ++at) {
    ASSERT_THAT(Outcome(DecodeSnapshot(file.substr(0, at))), HasSubstr("FILE_CUT_OFF")) << at;
    std::string damaged = file;
    damaged[at] = static_cast<char>(damaged[at] ^ 0x10);
    const char* reason = "FILE_DAMAGED";
    if (at < kArchiveHeaderSize) reason = at < 8 ? "WRONG_FILE_KIND" : "FORMAT_TOO_NEW";
    ASSERT_THAT(Outcome(DecodeSnapshot(damaged)), HasSubstr(reason)) << at;
  }
  EXPECT_THAT(Outcome(DecodeSnapshot(file + "x")), HasSubstr("FILE_DAMAGED"));
  EXPECT_THAT(Outcome(DecodeSnapshot(ReadFile(Scratch("a.pwrec")))),
              HasSubstr("this is a recording, not a snapshot"));
}

TEST_F(ArchiveTest, ASoundEnvelopeDoesNotVouchForItsContents) {
  Play("a");
  const auto restore = [&](const SnapshotEdit& edit) { return Outcome(Restore("a.pwsnap", edit)); };
  EXPECT_THAT(restore([](auto& snapshot) { snapshot.mutable_sources()->clear_rigs(); }),
              HasSubstr("does not hold rig"));
  EXPECT_THAT(restore([](auto& snapshot) {
                snapshot.mutable_sources()->mutable_graphs(0)->set_data(
                    WalkerGraph("2").SerializeAsString());
              }),
              HasSubstr("does not hold graph"));
  EXPECT_THAT(
      restore([](auto& snapshot) {
        snapshot.mutable_state()->mutable_frames()->rbegin()->mutable_characters(0)->set_position(
            0, 3);
      }),
      HasSubstr("was saved with"));
  EXPECT_NE(restore([](auto& snapshot) { snapshot.clear_state(); }), "OK");
  EXPECT_EQ(restore([](auto&) {}), "OK");
}

TEST_F(ArchiveTest, AColumnWithAnItemTooFewOrTooManyIsRefused) {
  Play("a");
  const google::protobuf::Descriptor& type = *storage::v1::Appearances::descriptor();
  for (int i = 0; i < type.field_count(); ++i) {
    const google::protobuf::FieldDescriptor* column = type.field(i);
    const auto change = [&](storage::v1::Snapshot& snapshot, bool longer) {
      storage::v1::Appearances& columns =
          *snapshot.mutable_state()->mutable_frames(1)->mutable_appearances();
      if (!longer && storage::v1::Appearances::GetReflection()->FieldSize(columns, column) > 0) {
        storage::v1::Appearances::GetReflection()->RemoveLast(&columns, column);
        return;
      }
      const bool is_bool = column->cpp_type() == google::protobuf::FieldDescriptor::CPPTYPE_BOOL;
      ASSERT_TRUE(google::protobuf::TextFormat::MergeFromString(
          std::string(column->name()) + (is_bool ? ": true" : ": 9"), &columns));
    };
    for (const bool longer : {false, true}) {
      EXPECT_THAT(Outcome(Restore("a.pwsnap", [&](auto& snapshot) { change(snapshot, longer); })),
                  StartsWith("INVALID_ARGUMENT INVALID_SNAPSHOT state.frames[1].appearances."))
          << column->name();
    }
  }
}

TEST_F(ArchiveTest, ReplayAnswersTheRecordedQueriesAgain) {
  Play("a");
  std::vector<int> results;
  const auto count = [&](const v1::StepRequest&, const v1::StepResponse& reply) {
    results.push_back(reply.results_size());
  };
  Must(Replay(Scratch("a.pwrec"), {.on_step = count}));
  EXPECT_THAT(results, testing::ElementsAre(0, 0, 0, 0, 1, 0, 0, 0));
}

TEST_F(ArchiveTest, ReplayNamesTheFirstTickThatDiverges) {
  Play("a");
  const path forged = Forge("a.pwrec", [](storage::v1::Record& record) {
    if (record.step().tick() == 6) record.mutable_step()->mutable_request()->set_dt(0.2);
  });
  EXPECT_THAT(Outcome(Replay(forged)),
              AllOf(StartsWith("DATA_LOSS REPLAY_DIVERGED"), HasSubstr("forged.pwrec: tick 6 ")));
}

TEST_F(ArchiveTest, ABrokenRecordingSaysHowFarItIsSound) {
  Play("a");
  std::string file = ReadFile(Scratch("a.pwrec"));
  EXPECT_THAT(Outcome(Replay(Write("cut", file.substr(0, file.size() - 25)))),
              AllOf(HasSubstr("FILE_CUT_OFF"), HasSubstr("up to tick 7")));
  file[file.size() - 25] ^= 1;
  EXPECT_THAT(Outcome(Replay(Write("damaged", file))),
              AllOf(HasSubstr("FILE_DAMAGED"), HasSubstr("up to tick 7")));
  file[8] = kFormatVersion + 1;
  EXPECT_THAT(Outcome(Replay(Write("newer", file))), HasSubstr("FORMAT_TOO_NEW"));
  EXPECT_THAT(Outcome(Replay(Scratch("absent"))), HasSubstr("absent: No such file"));
}

TEST_F(ArchiveTest, ARecordingIsCompressedAndABadPieceIsRefused) {
  Match match = Match::Create(client(), "a", "recording: a");
  match.Step(Walkers(1, 10));
  std::string commands;
  for (int i = 1; i <= 10; ++i)
    commands += "{character: " + std::to_string(i) + ", set: {speed: 1}}, ";
  for (int step = 0; step < 50; ++step) match.Step(commands);
  Keep(match, "a");
  const path plain = Forge("a.pwrec", [](storage::v1::Record&) {});
  EXPECT_LT(file_size(Scratch("a.pwrec")) * 3, file_size(plain));
  EXPECT_EQ(Diff("a.pwrec", "forged.pwrec"), "the same");

  const path bad = Forge("a.pwrec", [](storage::v1::Record& record) {
    if (record.step().tick() == 6) record.set_deflated("\x07 no such kind of block");
  });
  EXPECT_THAT(Outcome(Replay(bad)), AllOf(HasSubstr("decompressed"), HasSubstr("up to tick 5")));
}

TEST_F(ArchiveTest, AFailedWriteEndsTheRecordingButNotTheMatch) {
  Match match = Match::Create(client(), "match", "recording: take");
  match.Step(Walkers(1, 1));

  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{Must(client().ListRecordings({})).recordings(0).size() + 5, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const std::string outcome = Outcome(match.TryStep());
  // A download waits for the writes before it.
  DownloadRecording(client(), "take");
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);

  EXPECT_EQ(outcome, "OK");
  EXPECT_EQ(match.Step().tick(), 3);
  EXPECT_THAT(Outcome(client().StopRecording(match.With())),
              AllOf(StartsWith("DATA_LOSS RECORDING_FAILED"), HasSubstr("at tick 2")));
  EXPECT_EQ(Must(Replay(Write("take", DownloadRecording(client(), "take")))).last_tick, 1);
}

TEST_F(ArchiveTest, DiffFindsNothingInEqualRuns) {
  Play("a");
  Play("b");
  EXPECT_EQ(Diff("a.pwrec", "b.pwrec"), "the same");
  EXPECT_EQ(Diff("a.pwsnap", "b.pwsnap"), "the same");
}

TEST_F(ArchiveTest, DiffNamesTheInputThatDiffered) {
  Play("a", "", "options: {rollback: true}");
  Play("b", "{character: 2, set: {speed: 0.5}}", "options: {rollback: true}");
  Play("c", "{character: 1, despawn: {}}", "options: {rollback: true}");
  for (const std::string kind : {".pwrec", ".pwsnap"}) {
    EXPECT_EQ(Diff("a" + kind, "b" + kind),
              R"(tick 5, character 2, field "parameter.speed": 1 against 0.5)");
    EXPECT_EQ(Diff("a" + kind, "c" + kind),
              R"(tick 5, character 1, field "present": true against false)");
  }
}

TEST_F(ArchiveTest, DiffLooksPastAnEditedGraphToTheNodeThatActsDifferently) {
  const std::string hurry = "{character: 2, set: {speed: 2}}";
  Play("a", hurry);
  Play("calm_a");
  UploadWalker(client(), "walker", "speed");
  Play("b", hurry);
  Play("calm_b");
  EXPECT_THAT(Diff("a.pwrec", "b.pwrec"), StartsWith(R"(tick 5, character 2, node "walk", field)"));
  EXPECT_THAT(Diff("a.pwsnap", "b.pwsnap"), AllOf(StartsWith(R"(tick 5, character 2, node "walk")"),
                                                  HasSubstr("(as of tick 8)")));
  EXPECT_THAT(Diff("calm_a.pwrec", "calm_b.pwrec"), HasSubstr(R"(field "graph")"));
}

TEST_F(ArchiveTest, DiffComparesTicksAsTheyFinallyStood) {
  Play("a", "", "options: {rollback: true}");
  Match match = Match::Create(client(), "b", "options: {rollback: true}");
  match.Step(Walkers(1, 2));
  Must(client().StartRecording(match.With()));
  match.Step("{character: 1, set: {speed: 0}}");
  match.Step("", "rollback_to: 1");
  match.Steps(6);
  Keep(match, "b");
  EXPECT_EQ(Diff("a.pwrec", "b.pwrec"), "the same");

  Must(client().StartRecording(match.With()));
  match.Step();
  Keep(match, "longer");
  for (const std::string kind : {".pwrec", ".pwsnap"}) {
    EXPECT_EQ(Diff("a" + kind, "longer" + kind), R"(tick 9, field "last_tick": 8 against 9)");
  }
}

TEST_F(ArchiveTest, DiffSaysWhenOnlyARecordedHashDiffers) {
  Play("a");
  Forge("a.pwrec", [](storage::v1::Record& record) {
    if (record.step().tick() == 3) record.mutable_step()->set_hash("0123456789abcdef");
  });
  EXPECT_THAT(Diff("a.pwrec", "forged.pwrec"), StartsWith(R"(tick 3, field "recorded_hash")"));
}

TEST_F(ArchiveTest, DiffNamesTheFileThatItCannotUse) {
  Play("a");
  EXPECT_THAT(Outcome(DiffFiles(Scratch("a.pwrec"), Scratch("a.pwsnap"))),
              HasSubstr("a.pwsnap: this is a snapshot, not a recording"));
  const path uneven =
      Write("uneven", ForgeSnapshot("a.pwsnap", [](auto& snapshot) {
              snapshot.mutable_state()->mutable_frames(1)->mutable_appearances()->add_lods(0);
            }));
  EXPECT_THAT(Outcome(DiffFiles(Scratch("a.pwsnap"), uneven)),
              AllOf(HasSubstr("state.frames[1].appearances.lods"), HasSubstr("uneven: ")));
  EXPECT_THAT(Outcome(DiffFiles(Write("notes", "hello"), Scratch("a.pwsnap"))),
              HasSubstr("notes: this is neither"));
}

}  // namespace
}  // namespace posewire::test
