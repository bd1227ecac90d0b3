#include "posewire/preload.h"

#include "common/preload.h"
#include "posewire/error.h"
#include "tests/client/sdk/either_client.h"

namespace posewire::test {
namespace {

class PreloadTest : public EitherClient {};
POSEWIRE_TEST_EITHER_CLIENT(PreloadTest);

TEST_P(PreloadTest, UploadsEveryGraphUnderItsNameAndCanBeRepeated) {
  Must(WritePreload(Scratch("content"), "slow", WalkerRig(), WalkerGraph()));
  Must(WritePreload(Scratch("content"), "fast", WalkerRig(), WalkerGraph("2")));
  Client& fresh = NewClient();
  for (int pass = 0; pass < 2; ++pass) {
    const std::vector<v1::GraphInfo> graphs = Must(Preload(fresh, Scratch("content")));
    ASSERT_EQ(graphs.size(), 2);
    EXPECT_THAT(graphs[0].names(), testing::ElementsAre("fast"));
    EXPECT_EQ(graphs[0].rig().bones(2).name(), "head");
    EXPECT_EQ(graphs[1].id(), walker().id());
    EXPECT_EQ(Must(fresh.ListGraphs({})).graphs_size(), 2);
  }
  EXPECT_EQ(Must(fresh.CreateSession(Yaml("{graph: slow}"))).graph(), walker().id());
}

TEST_P(PreloadTest, NamesTheFolderOrFileAtFault) {
  const auto refusal = [&] { return ErrorOf(Preload(client(), Scratch("content")).status()); };
  EXPECT_EQ(refusal().reason(), "FILE_ERROR");
  std::filesystem::create_directory(Scratch("content"));
  EXPECT_EQ(refusal().reason(), "NOTHING_TO_PRELOAD");

  Must(WritePreload(Scratch("content"), "odd", WalkerRig(), WalkerGraph("sped")));
  const v1::Error error = refusal();
  EXPECT_EQ(error.reason(), "INVALID_GRAPH");
  EXPECT_THAT(error.message(), testing::HasSubstr("odd.graph.binpb"));
  ASSERT_EQ(error.problems_size(), 1);
  EXPECT_EQ(error.problems(0).field(), "nodes[1].clip.rate");

  WriteFile(Scratch("content") / "odd.rig.binpb", "\xff");
  EXPECT_EQ(refusal().reason(), "MALFORMED_MESSAGE");
}

}  // namespace
}  // namespace posewire::test
