#include <limits>
#include <thread>

#include "engine/archive/replay.h"
#include "tests/client/sdk/either_client.h"

namespace posewire::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr char kWave[] = "{character: 1, play_montage: {name: wave}}";

using SessionTest = EitherClient;
POSEWIRE_TEST_EITHER_CLIENT(SessionTest);

TEST_P(SessionTest, StepsAndPoses) {
  Match match = Match::Create(client(), "match");
  match.Step(Walkers(1, 2));
  match.Step();
  const v1::StepResponse reply = match.Step("", "queries: {pose: {character: 2, bones: head}}");
  EXPECT_EQ(reply.tick(), 3);
  EXPECT_EQ(reply.events_size(), 2);
  EXPECT_NEAR(reply.results(0).pose().bones(0).position().y(), 1.5, 1e-3);
  EXPECT_NEAR(reply.results(0).pose().bones(0).position().z(), 0.6, 1e-3);

  const v1::SessionInfo info = match.Info();
  EXPECT_EQ(info.graph(), walker().id());
  EXPECT_EQ(info.sequence(), 3);
  EXPECT_EQ(info.hash(), reply.hash());
  EXPECT_THAT(info.characters(), ElementsAre(1, 2));
}

TEST_P(SessionTest, GivesTheBitsOfAnEngineInProcess) {
  const auto local = NewInProcessClient();
  UploadWalker(*local);
  Match here = Match::Create(*local, "match");
  Match there = Match::Create(client(), "match");
  for (const std::string& commands : {Walkers(1, 3), std::string(kWave), std::string()}) {
    const std::string poses = "queries: {packed_poses: {encoding: matrices}}";
    EXPECT_EQ(there.Step(commands, poses).SerializeAsString(),
              here.Step(commands, poses).SerializeAsString());
  }
}

TEST_P(SessionTest, NamesAreChosenOrMadeUp) {
  Match::Create(client(), "a");
  EXPECT_THAT(Outcome(client().CreateSession(Yaml("{name: a, graph: walker}"))),
              StartsWith("ALREADY_EXISTS SESSION_EXISTS name: "));
  const std::string made_up = Must(client().CreateSession(Yaml("{graph: walker}"))).name();
  EXPECT_THAT(made_up, StartsWith("session-"));

  const v1::ListSessionsResponse first = Must(client().ListSessions(Yaml("{page_size: 1}")));
  EXPECT_EQ(first.sessions(0).name(), "a");
  Must(client().DeleteSession(Yaml("{session: a}")));
  v1::ListSessionsRequest rest;
  rest.set_page_token(first.next_page_token());
  EXPECT_EQ(Must(client().ListSessions(rest)).sessions(0).name(), made_up);
  EXPECT_THAT(Outcome(Match(client(), "a").TryStep()), StartsWith("NOT_FOUND SESSION_NOT_FOUND"));
}

TEST_P(SessionTest, ARefusedCreationLeavesNothing) {
  for (const std::string more : {"graph: nobody", "graph: walker, options: {history: -1}",
                                 "graph: walker, tick_rate: 5000", "graph: walker, recording: /"}) {
    EXPECT_FALSE(client().CreateSession(Yaml("{name: match, " + more + "}")).ok()) << more;
  }
  EXPECT_EQ(Must(client().ListSessions({})).sessions_size(), 0);
  EXPECT_EQ(Match::Create(client(), "match").Info().tick(), 0);
}

TEST_P(SessionTest, TheNextNumberAppliesARepeatAnswersAndAGapFails) {
  Match match = Match::Create(client(), "match");
  const v1::StepResponse first = match.Step(Walkers(1, 1), "sequence: 1");
  EXPECT_EQ(match.Step(Walkers(1, 1), "sequence: 1").SerializeAsString(),
            first.SerializeAsString());
  EXPECT_THAT(Outcome(match.TryStep("", "sequence: 3")), HasSubstr("sequence"));
  EXPECT_EQ(match.Step("", "sequence: 2").tick(), 2);
}

TEST_P(SessionTest, ARefusedStepNamesItsCauseAndChangesNothing) {
  Match match = Match::Create(client(), "match");
  const std::string hash = match.Step(Walkers(1, 1)).hash();
  v1::StepResponse reply;
  for (const double dt : {-1.0, std::numeric_limits<double>::quiet_NaN()}) {
    v1::StepRequest request = match.With("commands: {character: 2, spawn: {}}");
    request.set_dt(dt);
    EXPECT_THAT(Outcome(client().Step(request, &reply)),
                StartsWith("INVALID_ARGUMENT INVALID_FIELD dt: "));
  }
  EXPECT_THAT(Outcome(match.TryStep("{character: 2, spawn: {graph: waker}}")),
              AllOf(HasSubstr(" commands[0].spawn.graph: "), HasSubstr("\"walker\"")));
  EXPECT_EQ(match.Info().hash(), hash);
  EXPECT_EQ(match.Step().tick(), 2);
}

TEST_P(SessionTest, PinsItsGraph) {
  Match match = Match::Create(client(), "match");
  Match reference = Match::Create(client(), "reference");
  const std::string hash = reference.Step(Walkers(1, 1)).hash();
  Must(client().DeleteSession(reference.With()));

  Must(client().DeleteGraph(Yaml("{graph: walker}")));
  UploadWalker(client(), "walker", "2");
  EXPECT_EQ(match.Step(Walkers(1, 1)).hash(), hash);

  v1::GetGraphRequest pinned;
  pinned.set_graph(walker().id());
  EXPECT_EQ(Outcome(client().GetGraph(pinned)), "OK");
  Must(client().DeleteSession(match.With()));
  EXPECT_THAT(Outcome(client().GetGraph(pinned)), StartsWith("NOT_FOUND"));
}

TEST_P(SessionTest, QueriesAndInspectsWithoutAStep) {
  Match match = Match::Create(client(), "match");
  match.Step(Walkers(1, 1));
  const std::string hash = match.Steps(3);
  const v1::QueryResponse answers = Must(client().Query(match.With(R"(queries: [
      {raycast: {origin: [5, 1.5, 0.2], direction: [-1, 0, 0], tick: 1}},
      {raycast: {origin: [5, 1.5, 0.2], direction: [-1, 0, 0]}},
      {pose: {character: 1, tick: 9}}])")));
  EXPECT_EQ(answers.tick(), 4);
  EXPECT_EQ(answers.results(0).raycast().hits_size(), 1);
  EXPECT_EQ(answers.results(1).raycast().hits_size(), 0);
  EXPECT_EQ(answers.results(2).error().code(), "OUT_OF_RANGE");

  const v1::Inspection inspection =
      Must(client().Inspect(match.With("character: 1, want_costs: true")));
  EXPECT_EQ(inspection.nodes(1).id(), "walk");
  EXPECT_TRUE(inspection.nodes(1).has_update_ns());
  EXPECT_THAT(Outcome(client().Inspect(match.With("character: 7"))), StartsWith("NOT_FOUND"));
  EXPECT_EQ(match.Info().hash(), hash);
}

TEST_P(SessionTest, ThreadsShareSessionsWithoutLosingAStep) {
  std::vector<Match> matches = {Match::Create(client(), "a"), Match::Create(client(), "b"),
                                Match::Create(client(), "alone")};
  for (Match& match : matches) match.Step(Walkers(1, 3));
  {
    std::vector<std::jthread> threads;
    threads.reserve(6);
    for (int i = 0; i < 6; ++i) threads.emplace_back([&, i] { matches[i % 2].Steps(20); });
  }
  const std::string hash = matches[2].Steps(60);
  EXPECT_EQ(matches[0].Info().hash(), hash);
  EXPECT_EQ(matches[1].Info().hash(), hash);
}

TEST_P(SessionTest, ASnapshotLargerThanAMessageGoesOnOnAnotherServer) {
  UploadWalker(client(), "walker", "1", 5 << 20);
  UploadWalker(client(), "runner", "2");
  Match match = Match::Create(client(), "match");
  match.Step(Walkers(1, 2) + "{character: 2, swap_graph: {graph: runner}}");
  const v1::StepResponse last = match.Step(kWave);
  const std::string snapshot = match.Snapshot();
  EXPECT_GT(snapshot.size(), 5 << 20);

  Client& other = NewClient();
  EXPECT_EQ(Must(other.RestoreSnapshot({}, snapshot)).hash(), last.hash());
  Match copy(other, "match");
  EXPECT_EQ(copy.Step(kWave, "sequence: 2").SerializeAsString(), last.SerializeAsString());
  const std::string past = "queries: {packed_poses: {tick: 1.5}}";
  EXPECT_EQ(copy.Step("", past).SerializeAsString(), match.Step("", past).SerializeAsString());
  EXPECT_EQ(copy.Steps(25), match.Steps(25));
  EXPECT_EQ(Must(other.ListGraphs({})).graphs_size(), 0);
}

TEST_P(SessionTest, ARestoreReplacesOnlyWhenAskedAndOnlyIfSound) {
  Match match = Match::Create(client(), "match");
  const std::string early = match.Step(Walkers(1, 1)).hash();
  const std::string snapshot = match.Snapshot();
  const std::string late = match.Steps(3);

  std::string damaged = snapshot;
  damaged[damaged.size() / 2] ^= 1;
  std::string newer = snapshot;
  ++newer[8];
  const Yaml replace = match.With("replace: true");
  EXPECT_THAT(Outcome(client().RestoreSnapshot(match.With(), snapshot)),
              StartsWith("ALREADY_EXISTS SESSION_EXISTS"));
  EXPECT_THAT(Outcome(client().RestoreSnapshot(replace, damaged)),
              StartsWith("DATA_LOSS FILE_DAMAGED"));
  EXPECT_THAT(Outcome(client().RestoreSnapshot(replace, snapshot.substr(0, 100))),
              StartsWith("DATA_LOSS FILE_CUT_OFF"));
  EXPECT_THAT(Outcome(client().RestoreSnapshot(replace, "")), StartsWith("DATA_LOSS FILE_CUT_OFF"));
  EXPECT_THAT(Outcome(client().RestoreSnapshot(replace, newer)),
              StartsWith("FAILED_PRECONDITION FORMAT_TOO_NEW"));
  EXPECT_EQ(match.Info().hash(), late);

  EXPECT_EQ(Must(client().RestoreSnapshot(replace, snapshot)).hash(), early);
  EXPECT_EQ(match.Steps(3), late);
}

TEST_P(SessionTest, ARecordingHoldsSwapsRollbacksAndRestores) {
  Match match = Match::Create(client(), "match", "options: {rollback: true}, recording: all");
  UploadWalker(client(), "guest", "2", 80);
  match.Step(Walkers(1, 1) + "{character: 2, spawn: {graph: guest}}");
  const std::string snapshot = match.Snapshot();
  UploadWalker(client(), "guest", "3");
  match.Step("{character: 1, swap_graph: {graph: guest}}");
  match.Step(kWave, "sequence: 3");
  match.Step(kWave, "sequence: 3");
  EXPECT_FALSE(match.TryStep("{character: 1, set: {sped: 1}}").ok());
  match.Step("", "rollback_to: 2");
  Must(client().RestoreSnapshot(match.With("replace: true"), snapshot));
  const std::string hash = match.Step("{character: 1, swap_graph: {graph: guest}}").hash();

  const ReplaySummary summary = Must(Replay(match.FinishRecording(Scratch("all"))));
  EXPECT_EQ(summary.session, "match");
  EXPECT_EQ(summary.steps, 5);
  EXPECT_EQ(summary.hash, hash);
  EXPECT_TRUE(summary.finished);
}

TEST_P(SessionTest, ARecordingCanStartInTheMiddleAndBeReadWhileItRuns) {
  UploadWalker(client(), "walker", "1", 5 << 20);
  Match match = Match::Create(client(), "match");
  match.Step(Walkers(1, 1) + kWave);
  const std::string name = Must(client().StartRecording(match.With())).name();
  const std::string hash = match.Steps(4);
  EXPECT_EQ(match.Info().recording(), name);

  WriteFile(Scratch("part"), DownloadRecording(client(), name));
  const ReplaySummary summary = Must(Replay(Scratch("part")));
  EXPECT_EQ(summary.first_tick, 1);
  EXPECT_EQ(summary.last_tick, 5);
  EXPECT_EQ(summary.hash, hash);
  EXPECT_FALSE(summary.finished);
}

TEST_P(SessionTest, RecordingsAreNeverOverwrittenOrDeletedInUse) {
  Match match = Match::Create(client(), "match", "recording: take");
  Match other = Match::Create(client(), "other");
  EXPECT_THAT(Outcome(client().StartRecording(match.With())), HasSubstr("RECORDING_IN_PROGRESS"));
  EXPECT_THAT(Outcome(client().StartRecording(other.With("recording: take"))),
              HasSubstr("RECORDING_EXISTS"));
  EXPECT_THAT(Outcome(client().StartRecording(other.With("recording: ../take"))),
              StartsWith("INVALID_ARGUMENT INVALID_FIELD recording: "));
  EXPECT_THAT(Outcome(client().StopRecording(other.With())), HasSubstr("NOT_RECORDING"));
  EXPECT_THAT(Outcome(client().DeleteRecording(Yaml("{recording: take}"))),
              HasSubstr("RECORDING_IN_PROGRESS"));
  EXPECT_EQ(Must(client().ListRecordings({})).recordings(0).session(), "match");

  Must(client().DeleteSession(match.With()));
  WriteFile(Scratch("take"), DownloadRecording(client(), "take"));
  EXPECT_TRUE(Must(Replay(Scratch("take"))).finished);
  Must(client().DeleteRecording(Yaml("{recording: take}")));
  EXPECT_EQ(Must(client().ListRecordings({})).recordings_size(), 0);
  EXPECT_THAT(Outcome(client().DeleteRecording(Yaml("{recording: take}"))),
              StartsWith("NOT_FOUND RECORDING_NOT_FOUND"));
}

}  // namespace
}  // namespace posewire::test
