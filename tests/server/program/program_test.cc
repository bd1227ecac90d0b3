// posewire-server as an operator meets it.
#include <algorithm>
#include <csignal>
#include <nlohmann/json.hpp>
#include <set>

#include "absl/strings/str_split.h"
#include "common/preload.h"
#include "engine/archive/replay.h"
#include "tests/support_server/match.h"
#include "tests/support_server/metrics.h"
#include "tests/support_server/server_process.h"

namespace posewire::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

TEST(Program, WrongUsageExitsWithTwoAndSaysWhy) {
  for (const std::vector<std::string>& arguments :
       std::vector<std::vector<std::string>>{{"--lisen"},
                                             {"--listen", "50051"},
                                             {"--metrics-listen", "127.0.0.1:70000"},
                                             {"--simd", "mmx"},
                                             {"--workers", "-1"},
                                             {"--log-level", "loud"}}) {
    ServerProcess server(arguments);
    EXPECT_EQ(server.Wait(), 2) << arguments[0];
    EXPECT_THAT(server.Log(), HasSubstr(arguments[0]));
  }
}

TEST(Program, HelpGivesLoopbackDefaultsAndEveryVariable) {
  ServerProcess server({"--help"});
  EXPECT_EQ(server.Wait(), 0);
  for (const char* text :
       {"127.0.0.1:50051", "127.0.0.1:9464", "POSEWIRE_LISTEN", "POSEWIRE_METRICS_LISTEN",
        "POSEWIRE_DATA_DIR", "POSEWIRE_PRELOAD", "POSEWIRE_SIMD", "POSEWIRE_WORKERS",
        "POSEWIRE_LOG_LEVEL", "POSEWIRE_LOG_FORMAT"}) {
    EXPECT_THAT(server.Log(), HasSubstr(text));
  }
}

TEST(Program, AVariableCountsUnlessAFlagIsGiven) {
  const auto server =
      Must(ServerProcess::Start({"--log-format", "text", "--metrics-listen", "off"},
                                {"POSEWIRE_SIMD=scalar", "POSEWIRE_LOG_FORMAT=json"}));
  EXPECT_EQ(Must(NewRemoteClient(server->address())->GetServerInfo()).simd(), "scalar");
  EXPECT_THAT(server->Log(),
              AllOf(StartsWith("time="), HasSubstr("level=info message=\"serving\"")));
  EXPECT_EQ(server->metrics_address(), "");
}

TEST(Program, ABusyPortIsAClearError) {
  const auto first = Must(ServerProcess::Start());
  const std::string by_name = "localhost" + first->address().substr(first->address().rfind(':'));
  for (const std::vector<std::string>& arguments :
       std::vector<std::vector<std::string>>{{"--listen", first->address()},
                                             {"--listen", by_name},
                                             {"--metrics-listen", first->metrics_address()}}) {
    ServerProcess second(arguments);
    EXPECT_EQ(second.Wait(), 1);
    EXPECT_THAT(second.Log(), HasSubstr(arguments[0] + ": cannot listen on " + arguments[1] +
                                        ": the port is already in use"));
  }
}

TEST(Program, ADataDirectoryThatCannotBeMadeIsAClearError) {
  const ScratchDirectory scratch;
  WriteFile(scratch.path() / "file", "");
  ServerProcess server({"--data-dir", scratch.path() / "file" / "data"});
  EXPECT_EQ(server.Wait(), 1);
  EXPECT_THAT(server.Log(), AllOf(HasSubstr("--data-dir"), HasSubstr("Not a directory")));
}

TEST(Program, ServesWhatItPreloaded) {
  const ScratchDirectory preload;
  ServerProcess empty({"--preload", preload.path()});
  EXPECT_EQ(empty.Wait(), 1);

  Must(WritePreload(preload.path(), "walker", WalkerRig(), WalkerGraph()));
  const auto server = Must(ServerProcess::Start({"--preload", preload.path()}));
  const auto client = NewRemoteClient(server->address());
  EXPECT_EQ(Match::Create(*client, "match").Step(Walkers(1, 1)).tick(), 1);

  WriteFile(preload.path() / "broken.graph.binpb", "\xff");
  ServerProcess broken({"--preload", preload.path()});
  EXPECT_EQ(broken.Wait(), 1);
  EXPECT_THAT(broken.Log(), HasSubstr("broken.graph.binpb"));
}

TEST(Program, SigtermStopsItCleanlyWithStreamsOpen) {
  const auto server = Must(ServerProcess::Start());
  const auto client = NewRemoteClient(server->address(), {.recovery_timeout = {}});
  UploadWalker(*client);
  Match match = Match::Create(*client, "match", "recording: take");
  const std::string hash = match.Step(Walkers(1, 1)).hash();
  const Match clocked = Match::Create(*client, "clocked", "tick_rate: 500");
  const auto idle_watch = client->Watch(match.With());
  const auto busy_watch = client->Watch(clocked.With());
  v1::WatchResponse update;
  ASSERT_TRUE(Must(idle_watch->Next(&update)) && Must(busy_watch->Next(&update)));

  server->Signal(SIGTERM);
  EXPECT_EQ(server->Wait(), 0) << server->Log();
  EXPECT_THAT(Outcome(idle_watch->Next(&update)), StartsWith("UNAVAILABLE"));
  const ReplaySummary summary = Must(Replay(server->data_dir() / "recordings" / "take.pwrec"));
  EXPECT_EQ(summary.hash, hash);
  EXPECT_TRUE(summary.finished);
}

TEST(Program, AKilledServerLeavesASoundRecordingAndItsClientNamesIt) {
  const auto server = Must(ServerProcess::Start());
  const auto client = NewRemoteClient(server->address(), {.recovery_timeout = {}});
  UploadWalker(*client);
  Match match = Match::Create(*client, "match", "recording: take");
  const std::string hash = match.Step(Walkers(1, 1)).hash();
  // It reaches the file without being asked for.
  const std::filesystem::path take = server->data_dir() / "recordings" / "take.pwrec";
  ASSERT_TRUE(Eventually([&] { return Replay(take).value_or(ReplaySummary()).hash == hash; }));

  server->Signal(SIGKILL);
  server->Wait();
  const auto dead =
      AllOf(StartsWith("UNAVAILABLE SERVER_UNREACHABLE"), HasSubstr(server->address()));
  EXPECT_THAT(Outcome(match.TryStep()), dead);
  EXPECT_THAT(Outcome(client->CheckHealth()), dead);
  EXPECT_THAT(Outcome(NewRemoteClient(server->address())->UploadRig({}, nullptr)),
              AllOf(dead, HasSubstr("refused")));
  EXPECT_EQ(Must(Replay(take)).hash, hash);
}

TEST(Program, AFrozenServerDoesNotHangItsClient) {
  const auto server = Must(ServerProcess::Start());
  server->Signal(SIGSTOP);
  const auto client =
      NewRemoteClient(server->address(), {.connect_timeout = std::chrono::milliseconds(200)});
  // The signal takes a moment.
  ASSERT_TRUE(Eventually([&] {
    return !NewRemoteClient(server->address(), {.connect_timeout = std::chrono::milliseconds(200)})
                ->CheckHealth()
                .ok();
  }));
  EXPECT_THAT(Outcome(client->ListSessions({})),
              AllOf(StartsWith("UNAVAILABLE SERVER_UNREACHABLE"), HasSubstr(server->address())));
}

TEST(Program, EveryLogLineIsJsonWhateverTheNames) {
  const auto server = Must(ServerProcess::Start({"--log-level", "debug"}));
  const auto client = NewRemoteClient(server->address());
  UploadWalker(*client);
  v1::CreateSessionRequest request = Yaml("{graph: walker}");
  request.set_name(R"(","level":"error \ {} %s é)");
  Must(client->CreateSession(request));
  EXPECT_FALSE(client->GetSession(Yaml(R"({session: "two\nlines"})")).ok());

  std::set<std::string> seen;
  const std::string log = server->Log();
  for (const auto line : absl::StrSplit(log, '\n', absl::SkipEmpty())) {
    const nlohmann::json entry = nlohmann::json::parse(line);
    seen.insert(entry.value("level", "") + " " + entry.value("message", "") + " " +
                entry.value("session", entry.value("reason", "")));
  }
  EXPECT_THAT(seen, testing::IsSupersetOf<std::string>({"info session created " + request.name(),
                                                        "debug call failed SESSION_NOT_FOUND"}));
}

TEST(Program, MetricsFollowTheWork) {
  const auto server = Must(ServerProcess::Start());
  const auto client = NewRemoteClient(server->address());
  UploadWalker(*client);
  Match match = Match::Create(*client, "match");
  match.Step(Walkers(1, 3), "queries: {packed_poses: {}}");
  match.Steps(4);
  EXPECT_FALSE(Match(*client, "nobody").TryStep().ok());

  const std::string page = Scrape(*server);
  // Five steps and two attaches.
  EXPECT_EQ(Sample(page, R"(posewire_rpc_duration_seconds_count{method="StepStream"})"), 7);
  EXPECT_EQ(Sample(page, R"(posewire_rpc_duration_seconds_count{method="UploadRig"})"), 1);
  EXPECT_EQ(Sample(page, R"(posewire_rpc_errors_total{code="NOT_FOUND",method="StepStream"})"), 1);
  for (const std::string phase : {"queue", "update", "pose", "encode"}) {
    const std::string label = "{phase=\"" + phase + "\"}";
    EXPECT_EQ(Sample(page, "posewire_step_phase_duration_seconds_count" + label), 5) << phase;
    EXPECT_GT(Sample(page, "posewire_step_phase_duration_seconds_sum" + label), 0) << phase;
  }
  EXPECT_EQ(Sample(page, "posewire_sessions"), 1);
  EXPECT_EQ(Sample(page, "posewire_characters"), 3);
  EXPECT_GT(Sample(page, R"(posewire_memory_bytes{kind="sessions"})"), 0);
  EXPECT_GT(Sample(page, "process_resident_memory_bytes"), 0);

  for (const char* name : {"second", "third"}) Match::Create(*client, name).Step();
  Must(client->DeleteSession(match.With()));
  const std::string later = Scrape(*server);
  EXPECT_EQ(Sample(later, "posewire_sessions"), 2);
  EXPECT_EQ(Sample(later, "posewire_characters"), 0);
  EXPECT_EQ(std::ranges::count(later, '\n'), std::ranges::count(page, '\n'));
  EXPECT_THAT(later, Not(HasSubstr("third")));
}

}  // namespace
}  // namespace posewire::test
