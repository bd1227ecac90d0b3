#include <chrono>
#include <thread>

#include "core/messages/encoding/quantized.h"
#include "engine/archive/replay.h"
#include "tests/client/sdk/either_client.h"

namespace posewire::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

v1::WatchResponse NextOf(WatchStream& watch) {
  v1::WatchResponse update;
  if (!Must(watch.Next(&update))) throw std::runtime_error("the watch has ended");
  return update;
}

// Such as "spine head<0": each bone, and its parent's index.
std::string LayoutText(const v1::PoseLayout& layout) {
  std::string text;
  for (const v1::BoneInfo& bone : layout.bones()) {
    text += (text.empty() ? "" : " ") + bone.name();
    if (bone.has_parent()) text += "<" + std::to_string(bone.parent());
  }
  return text;
}

// What a reader has been told by the time it has caught up with a tick.
struct Tally {
  uint64_t messages = 0;
  uint64_t skipped_steps = 0;
  uint64_t events = 0;
  uint64_t missed_events = 0;
};

Tally ReadUpTo(WatchStream& watch, uint64_t tick) {
  Tally tally;
  for (v1::WatchResponse update; update.tick() != tick; ++tally.messages) {
    update = NextOf(watch);
    tally.skipped_steps += update.skipped_steps();
    tally.missed_events += update.missed_events();
    for (const v1::WatchedStep& step : update.steps()) tally.events += step.events_size();
  }
  return tally;
}

using WatchTest = EitherClient;
POSEWIRE_TEST_EITHER_CLIENT(WatchTest);

TEST_P(WatchTest, TheFirstMessageStandsAlone) {
  Match match = Match::Create(client(), "match");
  match.Step(Walkers(1, 2) + "{character: 2, move: {position: [30, 0, 0]}}");
  match.Steps(2);

  const v1::WatchResponse first = NextOf(*client().Watch(match.With()));
  EXPECT_EQ(first.tick(), 3);
  EXPECT_THAT(first.entered(), ElementsAre(1, 2));
  EXPECT_EQ(LayoutText(first.layouts(0)), "root spine<0 head<1 arm<1");
  EXPECT_EQ(first.layouts(0).graph(), first.poses(0).graph());
  EXPECT_EQ(first.poses(0).data().size(), 2 * 4 * 12);
  const std::vector<float> bones = Must(DecodeQuantized(first.poses(0)));
  const float* second_head = &bones[(4 + 2) * 10];
  EXPECT_NEAR(second_head[0], 30, 1e-3);
  EXPECT_NEAR(second_head[1], 1.5, 1e-3);
  EXPECT_NEAR(second_head[2], 0.6, 1e-3);
}

TEST_P(WatchTest, SendsOnlyWhatWasChosen) {
  Match match = Match::Create(client(), "match");
  match.Step(Walkers(1, 3));
  EXPECT_EQ(LayoutText(NextOf(*client().Watch(match.With("lod: far"))).layouts(0)),
            "root spine<0 head<1");

  const auto watch = client().Watch(match.With("characters: [9, 2], bones: [head, root]"));
  EXPECT_EQ(LayoutText(NextOf(*watch).layouts(0)), "head<1 root");
  match.Step();
  NextOf(*watch);
  EXPECT_EQ(match.Step().events_size(), 3);
  const v1::WatchResponse update = NextOf(*watch);
  EXPECT_THAT(update.poses(0).characters(), ElementsAre(2));
  ASSERT_EQ(update.steps(0).events_size(), 1);
  EXPECT_EQ(update.steps(0).events(0).character(), 2);
}

TEST_P(WatchTest, RefusesWhatTheSessionDoesNotHave) {
  Match match = Match::Create(client(), "match");
  v1::WatchResponse update;
  for (const auto& [fields, fault] :
       std::vector<std::pair<std::string, std::string>>{{"bones: hed", "UNKNOWN_NAME bones[0]"},
                                                        {"lod: fra", "UNKNOWN_NAME lod"},
                                                        {"rate: -1", "INVALID_FIELD rate"}}) {
    EXPECT_THAT(Outcome(client().Watch(match.With(fields))->Next(&update)),
                StartsWith("INVALID_ARGUMENT " + fault + ": "));
  }
  EXPECT_THAT(Outcome(client().Watch(Yaml("{session: macth}"))->Next(&update)),
              StartsWith("NOT_FOUND"));
}

TEST_P(WatchTest, TellsOfComingGoingAndNewGraphs) {
  const std::string runner = UploadWalker(client(), "runner", "2").id();
  Match match = Match::Create(client(), "match");
  const auto watch = client().Watch(match.With());
  EXPECT_THAT(NextOf(*watch).poses(), IsEmpty());

  match.Step(Walkers(1, 2));
  EXPECT_THAT(NextOf(*watch).entered(), ElementsAre(1, 2));
  match.Step("{character: 1, despawn: {}}, {character: 5, spawn: {graph: runner}}");
  const v1::WatchResponse update = NextOf(*watch);
  EXPECT_THAT(update.entered(), ElementsAre(5));
  EXPECT_THAT(update.left(), ElementsAre(1));
  ASSERT_EQ(update.layouts_size(), 1);
  EXPECT_EQ(update.layouts(0).graph(), runner);
}

// Has the bones `hull` and `arm`, and no LOD.
void UploadCrane(Client& client) {
  const v1::CreateRigRequest rig = Yaml(
      "{rig: {bones: [{name: hull}, {name: arm, parent: 0}], clips: {name: idle, duration: 1}}}");
  v1::CreateGraphRequest graph =
      Yaml("{name: crane, graph: {nodes: {id: idle, clip: {name: idle}}, output: idle}}");
  graph.set_rig(Must(client.UploadRig(rig)).id());
  Must(client.UploadGraph(graph));
}

TEST_P(WatchTest, ACharacterWithoutTheChosenBonesGivesWhatItHas) {
  UploadCrane(client());
  struct Choice {
    std::string fields;
    std::string of_crane;
    int crane_bones;
    int walker_bones;
  };
  for (const Choice& choice :
       {Choice{"lod: far", "hull arm<0", 2, 3}, Choice{"bones: [head, arm]", "arm", 1, 2},
        Choice{"bones: [head, spine]", "hull", 1, 2}}) {
    SCOPED_TRACE(choice.fields);
    Match match = Match::Create(client(), "match");
    match.Step(Walkers(1, 1));
    const auto watch = client().Watch(match.With(choice.fields));
    NextOf(*watch);
    match.Step("{character: 2, spawn: {graph: crane}}, " + Walkers(3, 3));
    const v1::WatchResponse update = NextOf(*watch);
    ASSERT_EQ(update.poses_size(), 2);
    EXPECT_THAT(update.poses(0).characters(), ElementsAre(1, 3));
    EXPECT_EQ(update.poses(0).bone_count(), choice.walker_bones);
    EXPECT_THAT(update.poses(1).characters(), ElementsAre(2));
    EXPECT_EQ(update.poses(1).bone_count(), choice.crane_bones);
    EXPECT_EQ(LayoutText(update.layouts(0)), choice.of_crane);
    Must(client().DeleteSession(match.With()));
  }
}

TEST_P(WatchTest, OutlastsTheOnlyGraphThatHasItsLod) {
  UploadCrane(client());
  Must(client().CreateSession(Yaml("{name: match, graph: crane, options: {history: 0.1}}")));
  Match match(client(), "match");
  match.Step("{character: 1, spawn: {graph: walker}}, {character: 2, spawn: {}}");
  const auto watch = client().Watch(match.With("lod: far"));
  EXPECT_THAT(NextOf(*watch).entered(), ElementsAre(1, 2));
  match.Step("{character: 1, despawn: {}}");
  match.Steps(8);
  EXPECT_GT(ReadUpTo(*watch, 10).messages, 0);
}

TEST_P(WatchTest, TellsOfRollbacksAndRestores) {
  Match match = Match::Create(client(), "match", "options: {rollback: true}");
  const std::string empty = match.Snapshot();
  match.Step(Walkers(1, 1));
  match.Steps(3);
  const auto watch = client().Watch(match.With());
  EXPECT_FALSE(NextOf(*watch).has_rewound_to());

  match.Step("", "rollback_to: 2");
  const v1::WatchResponse rolled = NextOf(*watch);
  EXPECT_EQ(rolled.rewound_to(), 2);
  EXPECT_EQ(rolled.steps(0).tick(), 3);

  Must(client().RestoreSnapshot(match.With("replace: true"), empty));
  const v1::WatchResponse restored = NextOf(*watch);
  EXPECT_TRUE(restored.has_rewound_to());
  EXPECT_THAT(restored.left(), ElementsAre(1));
}

TEST_P(WatchTest, AReaderThatStopsHoldsNothingUpAndIsToldWhatItMissed) {
  constexpr int kSteps = 400;
  Match match = Match::Create(client(), "match");
  match.Step(Walkers(1, 500));
  // Large messages soon fill the buffers on the way.
  const auto watch = client().Watch(match.With("encoding: matrices"));
  NextOf(*watch);

  uint64_t events = 0;
  for (int i = 0; i < kSteps; ++i) events += match.Step().events_size();
  const Tally tally = ReadUpTo(*watch, kSteps + 1);
  EXPECT_GT(tally.missed_events, 0);
  EXPECT_EQ(tally.events + tally.missed_events, events);
  EXPECT_GT(tally.skipped_steps, 0);
  EXPECT_EQ(tally.messages + tally.skipped_steps, kSteps);
}

TEST_P(WatchTest, ARateSkipsPosesButNoEvents) {
  Match match = Match::Create(client(), "match");
  match.Step(Walkers(1, 1));
  const auto start = std::chrono::steady_clock::now();
  const auto watch = client().Watch(match.With("rate: 10"));
  NextOf(*watch);
  match.Steps(30);
  const Tally tally = ReadUpTo(*watch, 31);
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  EXPECT_LE(static_cast<double>(tally.messages), seconds.count() * 10);
  EXPECT_EQ(tally.events, 6);
}

TEST_P(WatchTest, EndsWithTheSessionsLastTick) {
  Match match = Match::Create(client(), "match");
  const auto watch = client().Watch(match.With("rate: 0.01"));
  v1::WatchResponse update = NextOf(*watch);
  match.Steps(2);
  Must(client().DeleteSession(match.With()));
  EXPECT_EQ(NextOf(*watch).tick(), 2);
  EXPECT_FALSE(Must(watch->Next(&update)));
}

TEST_P(WatchTest, IsCancelledFromAnotherThread) {
  Match match = Match::Create(client(), "match");
  const auto watch = client().Watch(match.With());
  v1::WatchResponse update = NextOf(*watch);
  EXPECT_EQ(match.Info().watcher_count(), 1);
  const std::jthread canceller([&] { watch->Cancel(); });
  EXPECT_FALSE(Must(watch->Next(&update)));
  EXPECT_TRUE(Eventually([&] { return match.Info().watcher_count() == 0; }));
}

using ClockTest = EitherClient;
POSEWIRE_TEST_EITHER_CLIENT(ClockTest);

TEST_P(ClockTest, StepsAtItsRateUntilItIsStopped) {
  const auto start = std::chrono::steady_clock::now();
  Match match = Match::Create(client(), "match", "tick_rate: 200, recording: clocked");
  Must(client().QueueCommands(match.With("commands: [" + Walkers(1, 1) + "]")));
  EXPECT_THAT(Outcome(match.TryStep()), StartsWith("FAILED_PRECONDITION CLOCK_RUNNING"));
  ASSERT_TRUE(Eventually([&] { return match.Info().tick() >= 20; }));

  const v1::SessionInfo stopped = Must(client().SetClock(match.With()));
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  EXPECT_DOUBLE_EQ(stopped.seconds(), static_cast<double>(stopped.tick()) / 200);
  EXPECT_LE(stopped.seconds(), seconds.count() + 1.0 / 200);
  EXPECT_THAT(stopped.characters(), ElementsAre(1));
  EXPECT_THAT(Outcome(client().QueueCommands(match.With())), HasSubstr("CLOCK_STOPPED"));

  const v1::StepResponse next = match.Step();
  EXPECT_EQ(next.tick(), stopped.tick() + 1);
  EXPECT_EQ(Must(Replay(match.FinishRecording(Scratch("clocked")))).hash, next.hash());
}

TEST_P(ClockTest, ChecksCommandsAgainstThoseAlreadyQueued) {
  Match match = Match::Create(client(), "match", "tick_rate: 1");
  Must(client().QueueCommands(match.With("commands: {character: 1, spawn: {}}")));
  EXPECT_THAT(Outcome(client().QueueCommands(match.With(
                  "commands: [{character: 2, spawn: {}}, {character: 1, set: {sped: 1}}]"))),
              testing::AllOf(StartsWith("INVALID_ARGUMENT"), HasSubstr(" commands[1].set")));
  EXPECT_THAT(Must(client().SetClock(match.With())).characters(), ElementsAre(1));
}

TEST_P(ClockTest, WatchersHearOfCommandsThatHadNoEffect) {
  Match match = Match::Create(client(), "match", "tick_rate: 100");
  const auto watch = client().Watch(match.With());
  v1::WatchResponse update = NextOf(*watch);
  const uint64_t tick =
      Must(client().QueueCommands(match.With("commands: {character: 7, despawn: {}}"))).tick();
  while (update.tick() < tick) update = NextOf(*watch);
  ASSERT_EQ(update.steps_size(), 1);
  EXPECT_EQ(update.steps(0).tick(), tick);
  EXPECT_EQ(update.steps(0).failed_commands(0).command().character(), 7);
  EXPECT_EQ(update.steps(0).failed_commands(0).error().code(), "NOT_FOUND");
}

TEST_P(ClockTest, ASnapshotKeepsTheClockAndItsQueue) {
  UploadWalker(client(), "runner", "2");
  Match match = Match::Create(client(), "match", "tick_rate: 1");
  Must(client().QueueCommands(match.With("commands: {character: 4, spawn: {graph: runner}}")));
  Must(client().DeleteGraph(Yaml("{graph: runner}")));

  Client& other = NewClient();
  EXPECT_EQ(Must(other.RestoreSnapshot({}, match.Snapshot())).tick_rate(), 1);
  EXPECT_THAT(Must(other.SetClock(match.With())).characters(), ElementsAre(4));
}

}  // namespace
}  // namespace posewire::test
