// The limits on messages, rigs, graphs and snapshots, each at its edge.
#include "absl/strings/str_cat.h"
#include "tests/server/limits/limited_server.h"
#include "tests/support_guard/raw_call.h"

namespace posewire::test {
namespace {

v1::CreateRigRequest RigRequest(const v1::Rig& rig) {
  v1::CreateRigRequest request;
  request.set_name("walker");
  *request.mutable_rig() = rig;
  return request;
}

absl::Status TryGraph(Client& client, const v1::Graph& graph) {
  Must(client.UploadRig(RigRequest(WalkerRig()), nullptr));
  v1::CreateGraphRequest request = Yaml("{rig: walker}");
  *request.mutable_graph() = graph;
  return client.UploadGraph(request).status();
}

// Each level has one node.
v1::Graph NestedMachines(int depth) {
  std::string node = "{id: n0, clip: {name: idle}}";
  for (int level = 1; level <= depth; ++level) {
    node = absl::StrCat("{id: n", level, ", state_machine: {states: {name: s, output: n", level - 1,
                        ", nodes: ", node, "}}}");
  }
  return Yaml("{output: n" + std::to_string(depth) + ", nodes: " + node + "}");
}

std::string SnapshotOfWalkers(int count) {
  const auto client = NewInProcessClient();
  UploadWalker(*client);
  Match match = Match::Create(*client, "match");
  match.Step(Walkers(1, count));
  return match.Snapshot();
}

TEST(ContentLimits, MessageBytes) {
  v1::ListSessionsRequest request;
  request.set_page_token(std::string(997, 'a'));
  const LimitedServer server("max-message-bytes", request.ByteSizeLong());
  EXPECT_EQ(ToError(server.client().ListSessions(request).status()).limit(), "");
  *request.mutable_page_token() += 'a';
  server.ExpectRefusal(server.client().ListSessions(request));
  // On a stream too, and before it is parsed.
  const RawChannel channel = OpenRawChannel(server.process().address());
  server.ExpectRefusal(CallOnce(channel, "StepStream", std::string(5 << 20, '\xff')));
  EXPECT_TRUE(
      absl::IsUnimplemented(CallOnce(channel, "ListSessions", BytesOf(request), {.gzip = true})));
}

TEST(ContentLimits, AWatchCannotMultiplyItsSessionsWork) {
  v1::WatchRequest request = Yaml("{session: match, bones: [root, spine, head, arm]}");
  const LimitedServer server("max-watch-request-bytes", request.ByteSizeLong());
  UploadWalker(server.client());
  Match::Create(server.client(), "match");
  v1::WatchResponse update;
  EXPECT_EQ(Outcome(server.client().Watch(request)->Next(&update)), "OK");
  request.set_bones(3, "head");
  server.ExpectRefusal(server.client().Watch(request)->Next(&update));

  Match::Create(server.client(), "m");
  EXPECT_THAT(Outcome(server.client()
                          .Watch(Yaml("{session: m, bones: [arm, arm, arm, arm, arm]}"))
                          ->Next(&update)),
              testing::StartsWith("INVALID_ARGUMENT INVALID_FIELD bones"));
}

TEST(ContentLimits, AssetBytes) {
  v1::CreateRigRequest request = RigRequest(WalkerRig(800));
  const LimitedServer server("max-asset-bytes", request.rig().ByteSizeLong());
  EXPECT_EQ(Outcome(server.client().UploadRig(request, nullptr)), "OK");
  *request.mutable_rig()->mutable_clips(0)->mutable_name() += 'x';
  server.ExpectRefusal(server.client().UploadRig(request, nullptr));
  const RawChannel channel = OpenRawChannel(server.process().address());
  server.ExpectRefusal(CallOnce(channel, "CreateRig", BytesOf(request)));

  // The announcement is enough.
  RawCall upload(channel, "UploadGraph");
  upload.Write(BytesOf(v1::UploadGraphRequest(Yaml("{chunk: {total_size: 100000}}"))));
  server.ExpectRefusal(upload.Finish());
}

TEST(ContentLimits, SnapshotBytes) {
  const std::string snapshot = SnapshotOfWalkers(1);
  const LimitedServer server("max-snapshot-bytes", snapshot.size());
  EXPECT_EQ(Outcome(server.client().RestoreSnapshot({}, snapshot)), "OK");
  server.ExpectRefusal(server.client().RestoreSnapshot({}, snapshot + "x"));
}

TEST(ContentLimits, Bones) {
  const LimitedServer server("max-bones", 4);
  v1::Rig rig = WalkerRig();
  EXPECT_EQ(Outcome(server.client().UploadRig(RigRequest(rig), nullptr)), "OK");
  rig.add_bones()->set_name("fifth");
  server.ExpectRefusal(server.client().UploadRig(RigRequest(rig), nullptr));
}

TEST(ContentLimits, NodesCountAtEveryDepth) {
  const LimitedServer server("max-nodes", 3);
  EXPECT_EQ(Outcome(TryGraph(server.client(), NestedMachines(2))), "OK");
  server.ExpectRefusal(TryGraph(server.client(), NestedMachines(3)));
}

TEST(ContentLimits, NestingAsDeepAsTheCoreAllows) {
  const LimitedServer server("max-nesting", 16);
  EXPECT_EQ(Outcome(TryGraph(server.client(), NestedMachines(16))), "OK");
  server.ExpectRefusal(TryGraph(server.client(), NestedMachines(17)));
}

TEST(ContentLimits, ExpressionLength) {
  const LimitedServer server("max-expression-length", 9);
  EXPECT_EQ(Outcome(TryGraph(server.client(), WalkerGraph("speed * 2"))), "OK");
  const absl::Status refusal = TryGraph(server.client(), WalkerGraph("speed * 20"));
  server.ExpectRefusal(refusal);
  EXPECT_EQ(ToError(refusal).field(), "nodes[1].clip.rate");
}

TEST(ContentLimits, ASnapshotIsNoWayAroundThem) {
  const std::string snapshot = SnapshotOfWalkers(3);
  for (const auto& [limit, value] : std::map<std::string, int>{{"max-bones", 3},
                                                               {"max-nodes", 3},
                                                               {"max-characters", 2},
                                                               {"max-events", 99'999},
                                                               {"max-session-memory-bytes", 999}}) {
    const LimitedServer server(limit, value);
    server.ExpectRefusal(server.client().RestoreSnapshot({}, snapshot));
    EXPECT_EQ(Must(server.client().ListSessions({})).sessions_size(), 0);
  }
}

}  // namespace
}  // namespace posewire::test
