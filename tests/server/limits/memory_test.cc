// The limits on memory, and the estimates behind them.
#include "engine/limits/parsed_size.h"
#include "engine/limits/quota.h"
#include "server/limits/machine.h"
#include "tests/server/limits/limited_server.h"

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

TEST(MemoryLimits, HistoryThatOutgrowsItsRoomIsRefusedUntilCharactersLeave) {
  const LimitedServer server("max-session-memory-bytes", 4 << 20);
  Client& client = server.client();
  UploadWalker(client);
  Match::Create(client, "match");
  Must(StepWith(client, "match", 0, Spawning, 1, 200));
  // No time passes, so no tick leaves the history.
  server.ExpectRefusal(UntilRefused([&](int) { return StepWith(client, "match", 0); }));
  // A scrape that meets a checkpoint gives an earlier reading.
  const auto held = [&] { return server.Metric(R"(posewire_memory_bytes{kind="sessions"})"); };
  EXPECT_TRUE(Eventually([&] { return held() > 1 << 20; }));
  EXPECT_LE(held(), 4 << 20);
  server.ExpectRefusal(StepWith(client, "match", 0, Despawning, 201, 400));
  EXPECT_EQ(Outcome(StepWith(client, "match", 0, Despawning, 1, 100)), "OK");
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

  Limits limits{.memory_bytes = 0, .session_memory_bytes = 0, .buffered_bytes = 7};
  FitLimitsToMemory(1'000'000, limits);
  EXPECT_EQ(limits.memory_bytes, 600'000);
  EXPECT_EQ(limits.session_memory_bytes, 75'000);
  EXPECT_EQ(limits.buffered_bytes, 7);
}

}  // namespace
}  // namespace posewire::test
