// The limits on memory, and the estimates behind them.
#include "engine/limits/call_scope.h"
#include "engine/limits/parsed_size.h"
#include "engine/limits/quota.h"
#include "server/limits/machine.h"
#include "tests/server/limits/limited_server.h"
#include "tests/support_guard/crowd.h"

namespace posewire::test {
namespace {

constexpr char kReserved[] = "posewire_reserved_memory_bytes";

absl::Status StepWith(Client& client, const std::string& session, double dt,
                      void (*command)(v1::Command&) = nullptr, int first = 1, int last = 0) {
  v1::StepRequest request;
  request.set_session(session);
  request.set_dt(dt);
  for (int id = first; id <= last; ++id) {
    v1::Command& added = *request.add_commands();
    added.set_character(id);
    command(added);
  }
  v1::StepResponse reply;
  return client.Step(request, &reply);
}

void Spawning(v1::Command& command) { command.mutable_spawn(); }
void Despawning(v1::Command& command) { command.mutable_despawn(); }

// The first failure of up to 10,000 attempts.
absl::Status UntilRefused(const std::function<absl::Status(int)>& attempt) {
  for (int i = 0; i < 10'000; ++i) POSEWIRE_RETURN_IF_ERROR(attempt(i));
  return absl::OkStatus();
}

TEST(MemoryLimits, ReservationsAddUpToTheLimitExactlyAndGoBack) {
  const Quota quota(Limits{.memory_bytes = 100});
  Reservation first;
  {
    Reservation second;
    Must(quota.ReserveMemory(first, 60, "a"));
    EXPECT_EQ(Outcome(quota.ReserveMemory(second, 41, "the rig")),
              "RESOURCE_EXHAUSTED MEMORY_FULL the rig needs 41 more bytes of memory, and 60 are "
              "taken; the limit max-memory-bytes is 100");
    Must(quota.ReserveMemory(second, 40, "b"));
    quota.ChargeMemory(second, 50);
    EXPECT_FALSE(quota.ReserveMemory(first, 61, "a").ok());
    Must(quota.ReserveMemory(first, 59, "a"));
  }
  EXPECT_EQ(quota.reserved_memory_bytes(), 59);
}

TEST(MemoryLimits, AFullServerRefusesWhatIsNewAndItsMatchesGoOn) {
  const LimitedServer server("max-memory-bytes", 8 << 20, {"--max-session-memory-bytes", "1GiB"});
  Client& client = server.client();
  UploadWalker(client);
  Match::Create(client, "match");
  Must(StepWith(client, "match", 1.0 / 60, Spawning, 1, 50));
  const double before = server.Metric(kReserved);

  const Match hog = Match::Create(client, "hog");
  server.ExpectRefusal(UntilRefused(
      [&](int i) { return StepWith(client, "hog", 1.0 / 60, Spawning, i * 20, i * 20 + 19); }));
  EXPECT_THAT(server.Metric(kReserved), testing::AllOf(testing::Gt(7 << 20), testing::Le(8 << 20)));
  server.ExpectRefusal(
      UntilRefused([&](int) { return client.CreateSession(Yaml("{graph: walker}")).status(); }));
  v1::CreateRigRequest rig;
  *rig.mutable_rig() = WalkerRig(100'000);
  server.ExpectRefusal(client.UploadRig(rig, nullptr));

  // Both fill their histories, in room that they had been promised.
  for (int tick = 0; tick < 130; ++tick) {
    ASSERT_EQ(Outcome(StepWith(client, tick % 2 == 0 ? "match" : "hog", 1.0 / 60)), "OK");
  }
  EXPECT_LE(server.Metric(R"(posewire_memory_bytes{kind="sessions"})"), 8 << 20);

  Must(client.DeleteSession(hog.With()));
  EXPECT_TRUE(Eventually([&] { return server.Metric(kReserved) < before + (1 << 20); }));
  EXPECT_EQ(Outcome(client.UploadRig(rig, nullptr)), "OK");
}

TEST(MemoryLimits, RigsAndGraphsCountUntilTheyAreDeleted) {
  const LimitedServer server("max-memory-bytes", 8 << 20);
  EXPECT_EQ(server.Metric(kReserved), 0);
  UploadWalker(server.client(), "walker", "1", 100'000);
  EXPECT_GT(server.Metric(kReserved), 200'000);
  Must(server.client().DeleteGraph(Yaml("{graph: walker}")));
  Must(server.client().DeleteRig(Yaml("{rig: walker}")));
  EXPECT_TRUE(Eventually([&] { return server.Metric(kReserved) == 0; }));
}

TEST(MemoryLimits, ASpawnIsRefusedForTheHistoryThatItWouldMake) {
  const LimitedServer server("max-session-memory-bytes", 4 << 20);
  Client& client = server.client();
  UploadWalker(client);
  Match::Create(client, "short");
  const Match longer = Match::Create(client, "long", "options: {history: 60}");
  EXPECT_EQ(Outcome(StepWith(client, "short", 1.0 / 60, Spawning, 1, 100)), "OK");
  const double before = server.Metric(kReserved);
  server.ExpectRefusal(StepWith(client, "long", 1.0 / 60, Spawning, 1, 100));
  EXPECT_EQ(longer.Info().tick(), 0);

  // Nor does a step that is refused for another reason keep anything.
  EXPECT_TRUE(absl::IsInvalidArgument(StepWith(client, "short", -1, Spawning, 101, 200)));
  EXPECT_EQ(server.Metric(kReserved), before);
}

TEST(MemoryLimits, HistoryThatOutgrowsItsRoomLosesItsOldestTicks) {
  const LimitedServer server("max-session-memory-bytes", 4 << 20);
  Client& client = server.client();
  UploadWalker(client);
  const Match match = Match::Create(client, "match");
  Must(StepWith(client, "match", 0, Spawning, 1, 200));
  // No time passes, so no tick would leave the history.
  for (int tick = 0; tick < 600; ++tick) ASSERT_EQ(Outcome(StepWith(client, "match", 0)), "OK");
  EXPECT_THAT(match.Info().oldest_tick(), testing::AllOf(testing::Gt(1), testing::Lt(500)));
  // A scrape that meets a checkpoint gives an earlier reading.
  const auto held = [&] { return server.Metric(R"(posewire_memory_bytes{kind="sessions"})"); };
  EXPECT_TRUE(Eventually([&] { return held() > 1 << 20; }));
  EXPECT_LE(held(), (4 << 20) + (64 << 10));
  server.ExpectRefusal(StepWith(client, "match", 0, Spawning, 201, 400));
  EXPECT_EQ(Outcome(StepWith(client, "match", 0, Despawning, 1, 100)), "OK");
}

TEST(MemoryLimits, ASpawnReservesForInertialTransitionsAndNoNumberOfThemStopsTheSession) {
  const LimitedServer server("max-session-memory-bytes", 16 << 20);
  const auto unlimited = NewInProcessClient();
  for (Client* client : {&server.client(), unlimited.get()}) {
    Must(UploadGiant(*client, GiantRig(150), GiantGraph(/*inertial=*/true)));
    Must(client->CreateSession(Yaml("{name: crowd, graph: giant}")));
  }
  // Their history alone would fit.
  server.ExpectRefusal(StepWith(server.client(), "crowd", 1.0 / 60, Spawning, 1, 1000));

  // With all its history, this crowd would hold 150 MB of captured poses.
  for (Client* client : {&server.client(), unlimited.get()}) {
    Must(StepWith(*client, "crowd", 1.0 / 60, Spawning, 1, 300));
    for (int tick = 0; tick < 30; ++tick)
      ASSERT_EQ(Outcome(StepWith(*client, "crowd", 1.0 / 60)), "OK");
  }
  Match crowd(server.client(), "crowd");
  EXPECT_EQ(crowd.Info().hash(), Match(*unlimited, "crowd").Info().hash());
  EXPECT_LT(server.Metric(R"(posewire_memory_bytes{kind="sessions"})"), 24 << 20);
  EXPECT_EQ(Outcome(StepWith(server.client(), "crowd", 1.0 / 60, Despawning, 1, 300)), "OK");
  crowd.Steps(12);
  EXPECT_EQ(Outcome(StepWith(server.client(), "crowd", 1.0 / 60, Spawning, 1, 300)), "OK");
}

TEST(MemoryLimits, PoseSnapshotsThatDoNotFitAreRefused) {
  const LimitedServer server("max-session-memory-bytes", 4 << 20);
  Client& client = server.client();
  v1::Graph graph = GiantGraph();
  graph.MergeFrom(v1::Graph(Yaml("{nodes: {id: still, pose_snapshot: {name: last}}}")));
  Must(UploadGiant(client, GiantRig(150), graph));
  Must(client.CreateSession(Yaml("{name: crowd, graph: giant, options: {history: 0}}")));
  Must(StepWith(client, "crowd", 1.0 / 60, Spawning, 1, 1000));
  const v1::Command take = Yaml("{take_pose_snapshot: {name: last}}");
  server.ExpectRefusal(StepOnce(client, StepOfEach("crowd", take, 1, 1000)));
  EXPECT_EQ(Outcome(StepOnce(client, StepOfEach("crowd", take, 1, 100))), "OK");
}

TEST(MemoryLimits, ACompileReservesItsClipsBeforeItMakesThem) {
  const LimitedServer server("max-memory-bytes", 4 << 20);
  // 1,801 frames of 256 bones, at 12 bytes each.
  const absl::Status refusal = UploadGiant(server.client(), GiantRig(250, 60), GiantGraph());
  server.ExpectRefusal(refusal);
  EXPECT_THAT(Outcome(refusal), testing::HasSubstr("the graph needs"));
  EXPECT_EQ(Outcome(UploadGiant(server.client(), GiantRig(250, 10), GiantGraph())), "OK");
}

TEST(MemoryLimits, AnswersCountAsWhatTheyTakeInMemory) {
  const LimitedServer server("max-working-bytes", 32 << 20);
  Client& client = server.client();
  Must(UploadGiant(client, GiantRig(20), GiantGraph()));
  Must(client.CreateSession(Yaml("{name: crowd, graph: giant}")));
  Must(StepWith(client, "crowd", 1.0 / 60, Spawning, 1, 300));
  const v1::QueryResponse reply = Must(client.Query(
      WithQueries<v1::QueryRequest>(Yaml("{session: crowd}"), Yaml("{hitboxes: {}}"), 150)));
  EXPECT_EQ(reply.results(0).hitboxes().shapes_size(), 300 * 15);
  server.ExpectRefusal(FromError(reply.results(149).error()));
  EXPECT_LT(reply.SpaceUsedLong() + reply.ByteSizeLong(), 16 << 20);
}

TEST(MemoryLimits, AStepsCommandsCountAsIfEachFailed) {
  const LimitedServer server("max-working-bytes", 1 << 20);
  UploadWalker(server.client());
  const Match match = Match::Create(server.client(), "match");
  server.ExpectRefusal(StepWith(server.client(), "match", 0, Despawning, 1, 3000));
  EXPECT_EQ(match.Info().tick(), 0);
  EXPECT_EQ(Outcome(StepWith(server.client(), "match", 0, Despawning, 1, 2000)), "OK");
}

TEST(MemoryLimits, CallsShareTheWorkingMemoryUntilTheyEnd) {
  const Quota quota(Limits{.working_bytes = 100});
  const CallScope first(quota, absl::OkStatus);
  Must(CallScope::ReserveWorkingMemory(50));
  {
    const CallScope second(quota, absl::OkStatus);
    EXPECT_EQ(ToError(CallScope::ReserveWorkingMemory(51)).limit(), "max-working-bytes");
    EXPECT_EQ(Outcome(CallScope::ReserveWorkingMemory(50)), "OK");
  }
  EXPECT_EQ(Outcome(CallScope::ReserveWorkingMemory(100)), "OK");
}

TEST(MemoryLimits, ParsedSizeIsNearWhatParsingTakes) {
  v1::StepRequest tiny_parts;
  for (int i = 0; i < 10'000; ++i) tiny_parts.add_commands()->mutable_set()->add_parameters();
  const v1::Rig floats = WalkerRig(400'000);
  for (const auto* message : std::vector<const google::protobuf::Message*>{&tiny_parts, &floats}) {
    const uint64_t estimate = ParsedSize(*message->GetDescriptor(), BytesOf(*message));
    EXPECT_GT(estimate, message->SpaceUsedLong() / 2);
    EXPECT_LT(estimate, message->SpaceUsedLong() * 2);
  }
  EXPECT_LT(ParsedSize(*v1::Rig::descriptor(), "\x7a\xff\xff\xff\xff\x07"), 1000);
}

TEST(MemoryLimits, DefaultsFollowTheTightestControlGroup) {
  const ScratchDirectory root;
  const auto write = [&](const std::string& path, const std::string& text) {
    std::filesystem::create_directories((root.path() / path).parent_path());
    WriteFile(root.path() / path, text);
  };
  EXPECT_GT(MemoryAtHand(root.path()), 100 << 20);
  write("proc/self/cgroup", "0::/pods/one\n");
  write("sys/fs/cgroup/pods/one/memory.max", "max\n");
  write("sys/fs/cgroup/pods/memory.max", "2000000\n");
  EXPECT_EQ(MemoryAtHand(root.path()), 2'000'000);
  write("proc/self/cgroup", "5:cpu:/\n4:memory:/docker/one\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "1000000\n");
  EXPECT_EQ(MemoryAtHand(root.path()), 1'000'000);

  Limits limits{
      .memory_bytes = 0, .session_memory_bytes = 0, .working_bytes = 0, .buffered_bytes = 7};
  FitLimitsToMemory(1'000'000, limits);
  EXPECT_EQ(limits.memory_bytes, 600'000);
  EXPECT_EQ(limits.session_memory_bytes, 75'000);
  EXPECT_EQ(limits.working_bytes, 150'000);
  EXPECT_EQ(limits.buffered_bytes, 7);
}

}  // namespace
}  // namespace posewire::test
