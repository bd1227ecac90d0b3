#include <set>

#include "tests/client/sdk/either_client.h"

namespace posewire::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

class LibraryTest : public EitherClient {
 protected:
  absl::StatusOr<v1::RigInfo> UploadRig(const std::string& fields, v1::Rig rig) {
    v1::CreateRigRequest request = Yaml("{" + fields + "}");
    *request.mutable_rig() = std::move(rig);
    return client().UploadRig(request, nullptr);
  }

  absl::StatusOr<v1::GraphInfo> UploadGraph(const std::string& fields, v1::Graph graph) {
    v1::CreateGraphRequest request = Yaml("{" + fields + "}");
    *request.mutable_graph() = std::move(graph);
    return client().UploadGraph(request);
  }

  int RigCount() { return Must(client().ListRigs({})).rigs_size(); }
  int GraphCount() { return Must(client().ListGraphs({})).graphs_size(); }
};
POSEWIRE_TEST_EITHER_CLIENT(LibraryTest);

TEST_P(LibraryTest, DescribesBonesClipsOutlineAndWarnings) {
  v1::Graph graph = WalkerGraph();
  *graph.add_nodes() = Yaml("{id: spare, save_cached_pose: {name: spare, input: idle}}");
  Must(UploadGraph("name: untidy, rig: walker", graph));

  const v1::GraphInfo info = Must(client().GetGraph(Yaml("{graph: untidy, want_source: true}")));
  EXPECT_THAT(info.rig().names(), ElementsAre("walker"));
  ASSERT_EQ(info.rig().bones_size(), 4);
  EXPECT_FALSE(info.rig().bones(0).has_parent());
  EXPECT_EQ(info.rig().bones(3).name(), "arm");
  EXPECT_EQ(info.rig().bones(3).parent(), 1);
  EXPECT_EQ(info.rig().clips(2).name(), "wave");
  EXPECT_EQ(info.rig().clips(2).duration(), 2);
  EXPECT_EQ(info.outline().output(), "action");
  EXPECT_EQ(info.warnings_size(), 1);
  EXPECT_EQ(info.source().SerializeAsString(), graph.SerializeAsString());
}

TEST_P(LibraryTest, AnIdIsTheHashOfTheBytes) {
  // printf '\n\003\n\001a' | sha256sum
  EXPECT_EQ(Must(UploadRig("", Yaml("{bones: {name: a}}"))).id(),
            "0733535cc638c8250974cfa5be1a7b81");
}

TEST_P(LibraryTest, TheSameContentIsStoredOnce) {
  const v1::GraphInfo again = UploadWalker(client(), "twin");
  EXPECT_EQ(again.id(), walker().id());
  EXPECT_THAT(again.names(), ElementsAre("twin", "walker"));
  EXPECT_EQ(RigCount(), 1);
  EXPECT_EQ(GraphCount(), 1);
}

TEST_P(LibraryTest, AGraphsIdCoversItsRig) {
  EXPECT_NE(UploadWalker(client(), "other", "1", 80).id(), walker().id());
}

TEST_P(LibraryTest, NamesMoveAndContentStays) {
  const std::string faster = UploadWalker(client(), "walker", "2").id();
  EXPECT_EQ(Must(client().GetGraph(Yaml("{graph: walker}"))).id(), faster);

  v1::NameGraphRequest back = Yaml("{name: walker}");
  EXPECT_EQ(Outcome(client().NameGraph(back)),
            "INVALID_ARGUMENT INVALID_FIELD graph: is needed, unless `remove` is set");
  EXPECT_EQ(Outcome(client().NameGraph(Yaml("{name: walker, graph: walker, remove: true}"))),
            "INVALID_ARGUMENT INVALID_FIELD graph: cannot go with `remove`");
  back.set_graph(walker().id());
  Must(client().NameGraph(back));
  EXPECT_EQ(Must(client().GetGraph(Yaml("{graph: walker}"))).id(), walker().id());

  Must(client().NameGraph(Yaml("{name: walker, remove: true}")));
  EXPECT_THAT(Outcome(client().GetGraph(Yaml("{graph: walker}"))),
              StartsWith("NOT_FOUND GRAPH_NOT_FOUND"));
  EXPECT_EQ(GraphCount(), 2);
}

TEST_P(LibraryTest, RefusesNamesThatCouldMislead) {
  for (const std::string& name :
       {"\"" + walker().id() + "\"", std::string(R"("a\nb")"), std::string(129, 'x')}) {
    EXPECT_THAT(Outcome(UploadRig("name: " + name, WalkerRig(80))),
                StartsWith("INVALID_ARGUMENT INVALID_FIELD name: "));
  }
  EXPECT_EQ(RigCount(), 1);
}

TEST_P(LibraryTest, SuggestsTheNearestName) {
  EXPECT_THAT(Outcome(client().GetRig(Yaml("{rig: waker}"))),
              AllOf(StartsWith("NOT_FOUND RIG_NOT_FOUND rig: "), HasSubstr("\"walker\"")));
}

TEST_P(LibraryTest, ARigLargerThanAMessageGoesThereAndBack) {
  v1::CreateRigRequest request = Yaml("{name: large}");
  *request.mutable_rig() = WalkerRig(5 << 20);
  uint64_t sent = 0;
  const v1::RigInfo info =
      Must(client().UploadRig(request, [&](uint64_t done, uint64_t) { sent = done; }));
  EXPECT_EQ(info.size(), request.rig().ByteSizeLong());
  EXPECT_EQ(sent, info.size());
  const v1::RigInfo back = Must(client().GetRig(Yaml("{rig: large, want_source: true}")));
  EXPECT_TRUE(back.source().SerializeAsString() == request.rig().SerializeAsString());
}

TEST_P(LibraryTest, ARefusedGraphListsItsProblemsAndMovesNoName) {
  v1::Graph graph = WalkerGraph();
  graph.mutable_nodes(0)->mutable_clip()->set_name("idel");
  graph.mutable_hitboxes(0)->set_bone("hed");
  const v1::Error error = ToError(UploadGraph("name: walker, rig: walker", graph).status());
  EXPECT_EQ(error.reason(), "INVALID_GRAPH");
  std::set<std::string> fields;
  for (const v1::Problem& problem : error.problems()) fields.insert(problem.field());
  EXPECT_THAT(fields, ElementsAre("hitboxes[0].bone", "nodes[0].clip.name"));
  EXPECT_EQ(Must(client().GetGraph(Yaml("{graph: walker}"))).id(), walker().id());
}

TEST_P(LibraryTest, ARefusalWithManyProblemsStillArrives) {
  v1::Graph graph = WalkerGraph();
  for (int i = 0; i < 40; ++i) {
    v1::Socket* socket = graph.add_sockets();
    socket->set_name("socket" + std::to_string(i));
    socket->set_bone("ein sehr langer Name für einen Knöchel, den es gar nicht gibt");
  }
  const v1::Error error = ToError(UploadGraph("rig: walker", graph).status());
  ASSERT_EQ(error.reason(), "INVALID_GRAPH") << error.message();
  EXPECT_EQ(error.problems(0).field(), "sockets[0].bone");
  if (remote()) {
    EXPECT_EQ(error.problems().rbegin()->message(),
              "and " + std::to_string(41 - error.problems_size()) + " more problems");
  } else {
    EXPECT_EQ(error.problems_size(), 40);
  }
}

TEST_P(LibraryTest, ARigGoesOnlyAfterItsGraphs) {
  EXPECT_THAT(Outcome(client().DeleteRig(Yaml("{rig: walker}"))),
              StartsWith("FAILED_PRECONDITION RIG_IN_USE"));
  Must(client().DeleteGraph(Yaml("{graph: walker}")));
  Must(client().DeleteRig(Yaml("{rig: walker}")));
  EXPECT_EQ(RigCount() + GraphCount(), 0);
  EXPECT_THAT(Outcome(client().DeleteRig(Yaml("{rig: walker}"))), StartsWith("NOT_FOUND"));
}

TEST_P(LibraryTest, TemporaryContentGoesWithItsLastName) {
  for (const std::string name : {"mine", "yours"}) {
    Must(UploadRig("temporary: true, name: " + name, WalkerRig(80)));
    Must(UploadGraph("temporary: true, rig: mine, name: " + name, WalkerGraph()));
  }
  Must(client().NameRig(Yaml("{name: mine, remove: true}")));
  Must(client().NameRig(Yaml("{name: yours, remove: true}")));
  Must(client().NameGraph(Yaml("{name: mine, remove: true}")));
  EXPECT_EQ(RigCount() + GraphCount(), 4);
  Must(client().NameGraph(Yaml("{name: yours, remove: true}")));
  EXPECT_EQ(RigCount() + GraphCount(), 2);
}

TEST_P(LibraryTest, ATemporaryUploadNeverRemovesALastingOne) {
  Must(UploadGraph("temporary: true, rig: walker, name: mine", WalkerGraph()));
  Must(client().NameGraph(Yaml("{name: mine, remove: true}")));
  Must(client().NameGraph(Yaml("{name: walker, remove: true}")));
  EXPECT_EQ(GraphCount(), 1);
}

TEST_P(LibraryTest, PagesCoverEverythingOnce) {
  std::set<std::string> ids = {walker().id()};
  for (const char* rate : {"2", "3", "4", "5"}) ids.insert(UploadWalker(client(), "w", rate).id());

  std::vector<std::string> listed;
  v1::ListGraphsRequest request = Yaml("{page_size: 2}");
  int pages = 0;
  do {
    const v1::ListGraphsResponse page = Must(client().ListGraphs(request));
    for (const v1::GraphInfo& graph : page.graphs()) listed.push_back(graph.id());
    EXPECT_THAT(page.graphs(0).rig().bones(), IsEmpty());
    request.set_page_token(page.next_page_token());
    ++pages;
  } while (!request.page_token().empty());
  EXPECT_EQ(pages, 3);
  EXPECT_THAT(listed, testing::ElementsAreArray(ids));
  EXPECT_THAT(Outcome(client().ListGraphs(Yaml("{page_token: nonsense}"))),
              StartsWith("INVALID_ARGUMENT INVALID_FIELD page_token"));
}

}  // namespace
}  // namespace posewire::test
