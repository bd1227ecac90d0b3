// The limit on a call's work, and ending work that is no longer wanted.
#include <csignal>

#include "tests/server/limits/limited_server.h"
#include "tests/support_guard/crowd.h"
#include "tests/support_guard/raw_call.h"

namespace posewire::test {
namespace {

// It poses everyone, and its answer is empty.
constexpr char kFutileRay[] =
    "{raycast: {origin: [0, 0.5, -5], direction: [0, 0, 1], ignore: {tags: body}}}";

void MakeCrowd(Client& client, int bones, int characters) {
  v1::Graph graph = GiantGraph();
  graph.MergeFrom(v1::Graph(Yaml("{sockets: {name: blade, bone: b5}}")));
  Must(UploadGiant(client, GiantRig(bones), graph));
  Must(client.CreateSession(Yaml("{name: crowd, graph: giant}")));
  Must(StepOnce(client, StepOfEach("crowd", Yaml("{spawn: {}}"), 1, characters)));
}

TEST(WorkLimits, EveryKindOfQueryCountsAndTheStepStaysApplied) {
  const LimitedServer server("max-query-work", 200'000);
  MakeCrowd(server.client(), 200, 100);
  Match crowd(server.client(), "crowd");
  for (const char* query :
       {kFutileRay, "{sphere_sweep: {origin: [0, 0, -5], direction: [0, 0, 1], radius: 1}}",
        "{overlap: {center: [0, 0, 0], radius: 1}}", "{melee_sweep: {character: 1, socket: blade}}",
        "{hitboxes: {ignore: {tags: body}}}", "{packed_poses: {bones: b0}}",
        "{pose: {character: 1, bones: b0}}", "{sockets: {character: 1}}",
        "{curves: {character: 1}}"}) {
    SCOPED_TRACE(query);
    const uint64_t tick = crowd.Info().tick();
    v1::StepResponse reply;
    Must(server.client().Step(
        WithQueries<v1::StepRequest>(crowd.With("dt: 0.004"), Yaml(query), 2500), &reply));
    EXPECT_EQ(reply.tick(), tick + 1);
    EXPECT_FALSE(reply.results(0).has_error());
    server.ExpectRefusal(FromError(reply.results(2499).error()));
    // What an answer holds is never cut short.
    for (const v1::QueryResult& result : reply.results()) {
      if (result.has_error()) break;
      ASSERT_EQ(BytesOf(result), BytesOf(reply.results(0)));
    }
  }
}

TEST(WorkLimits, AWatchCountsToo) {
  const LimitedServer server("max-query-work", 1000);
  MakeCrowd(server.client(), 200, 100);
  v1::WatchResponse update;
  server.ExpectRefusal(server.client().Watch(Yaml("{session: crowd}"))->Next(&update));
}

// Its calls would run for many minutes, and so for longer than any wait of these tests.
class EndlessWorkTest : public testing::Test {
 protected:
  EndlessWorkTest() { MakeCrowd(*client, 1000, 5000); }

  template <typename Request>
  std::unique_ptr<RawCall> Begin(const std::string& method, const std::string& fields,
                                 const RawOptions& options = {}) {
    return Begin(method, WithQueries<Request>(Yaml(fields), Yaml(kFutileRay), 50'000), options);
  }

  std::unique_ptr<RawCall> Begin(const std::string& method,
                                 const google::protobuf::Message& request,
                                 const RawOptions& options = {}) {
    auto call = std::make_unique<RawCall>(channel, method, options);
    call->Write(BytesOf(request));
    return call;
  }

  void AwaitWork() {
    const auto cpu = [&] { return Sample(Scrape(*server), "process_cpu_seconds_total"); };
    const double before = cpu();
    ASSERT_TRUE(Eventually([&] { return cpu() > before + 0.7; }));
  }

  bool OnlyTheWritersStreamIsOpen() {
    return Eventually([&] { return Sample(Scrape(*server), "posewire_open_calls") <= 1; });
  }

  ScratchDirectory data;
  const std::vector<std::string> flags = {"--max-query-work=1000000000000", "--max-queries=50000",
                                          "--data-dir", data.path()};
  std::unique_ptr<ServerProcess> server = Must(ServerProcess::Start(flags));
  std::unique_ptr<Client> client = NewRemoteClient(server->address());
  RawChannel channel = OpenRawChannel(server->address());
};

TEST_F(EndlessWorkTest, AQueryEndsWhenItIsCancelledOrPastItsDeadline) {
  const auto cancelled = Begin<v1::QueryRequest>("Query", "{session: crowd}");
  AwaitWork();
  cancelled->Cancel();
  EXPECT_TRUE(OnlyTheWritersStreamIsOpen());

  const auto late =
      Begin<v1::QueryRequest>("Query", "{session: crowd}", {.timeout = std::chrono::seconds(2)});
  EXPECT_TRUE(absl::IsDeadlineExceeded(late->Finish()));
  EXPECT_TRUE(OnlyTheWritersStreamIsOpen());
}

TEST_F(EndlessWorkTest, StoppingEndsAStepsQueriesAndKeepsTheStep) {
  Must(client->CreateSession(Yaml("{name: raw, graph: giant}")));
  const v1::StepRequest spawns = StepOfEach("raw", Yaml("{spawn: {}}"), 1, 5000);
  Must(CallOnce(channel, "Step", BytesOf(spawns)));
  const auto step = Begin<v1::StepRequest>("Step", "{session: raw, dt: 0.1}");
  AwaitWork();
  // The step has begun once it holds its session up.
  ASSERT_TRUE(Eventually([&] {
    return absl::IsDeadlineExceeded(CallOnce(channel, "GetSession",
                                             BytesOf(v1::GetSessionRequest(Yaml("{session: raw}"))),
                                             {.timeout = std::chrono::milliseconds(500)}));
  }));
  server->Signal(SIGTERM);
  ASSERT_EQ(server->Wait(), 0) << server->Log();

  server = Must(ServerProcess::Start(flags));
  const auto plain = NewInProcessClient();
  MakeCrowd(*plain, 1000, 5000);
  const auto other = NewRemoteClient(server->address());
  EXPECT_EQ(Match(*other, "raw").Info().hash(), Match(*plain, "crowd").Step().hash());
}

TEST_F(EndlessWorkTest, ACompileEndsWhenItIsCancelledOrTheServerStops) {
  v1::CreateRigRequest rig = Yaml("{name: long}");
  *rig.mutable_rig() = GiantRig(250, 3600);
  Must(client->UploadRig(rig, nullptr));
  v1::CreateGraphRequest graph = Yaml("{name: long, rig: long}");
  *graph.mutable_graph() = GiantGraph();

  const auto cancelled = Begin("CreateGraph", graph);
  AwaitWork();
  cancelled->Cancel();
  EXPECT_TRUE(OnlyTheWritersStreamIsOpen());
  EXPECT_TRUE(absl::IsNotFound(client->GetGraph(Yaml("{graph: long}")).status()));

  const auto stopped = Begin("CreateGraph", graph);
  AwaitWork();
  server->Signal(SIGTERM);
  EXPECT_FALSE(stopped->Finish().ok());
  EXPECT_EQ(server->Wait(), 0);
}

}  // namespace
}  // namespace posewire::test
