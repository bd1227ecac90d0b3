// Lending a session threads, reusing a reply and saving in the background change no bit.
#include <future>

#include "tests/core/invariants/threads.h"
#include "tests/support/random_match.h"

namespace posewire::test {
namespace {

class Reuse : public testing::TestWithParam<std::string> {
 protected:
  RandomMatch match{
      static_cast<uint64_t>(v1::Node::descriptor()->FindFieldByName(GetParam())->number()),
      GetParam()};
};

TEST_P(Reuse, NoThreadCountChangesABit) {
  Stage alone = match.NewStage("0.1");
  Stage shared = match.NewStage("0.1");
  Threads threads(3);
  shared.session().set_executor(&threads);
  for (const v1::StepRequest& step : std::span(match.steps()).first(8)) {
    v1::StepRequest request = ForACrowd(step, 101);
    request.set_want_hash(true);
    request.add_queries()->mutable_packed_poses()->set_space(v1::SPACE_WORLD);
    *request.add_queries() = FromYaml<v1::Query>("{packed_poses: {encoding: quantized}}");
    request.mutable_queries(1)->mutable_packed_poses()->set_tick(alone.session().tick() + 0.5);
    ASSERT_TRUE(Play(shared, request).SerializeAsString() ==
                Play(alone, request).SerializeAsString())
        << match.Describe();
  }
  EXPECT_EQ(threads.most_parts, 3);
  EXPECT_TRUE(shared.session().Save().SerializeAsString() ==
              alone.session().Save().SerializeAsString());
}

TEST_P(Reuse, AReplyKeepsNothingOfTheOneThatItIsWrittenOver) {
  Stage stage = match.NewStage();
  v1::StepResponse reused;
  for (v1::StepRequest step : match.steps()) {
    const double tick = stage.session().tick() + match.random().Pick({1.0, 0.5, 5.0});
    std::vector<v1::Query> queries = match.RandomQueries(tick);
    if (match.random().Chance(0.3)) queries.erase(queries.begin());
    step.mutable_queries()->Add(queries.begin(), queries.end());
    step.set_sequence(stage.session().sequence() + 1);
    step.set_want_hash(match.random().Chance(0.5));
    const v1::StepResponse fresh = Play(stage, step);

    // A repeat gives the same reply, and resolves no graph.
    const auto no_graph = [](const std::string&) { return absl::NotFoundError(""); };
    ASSERT_TRUE(stage.session().Step(step, no_graph, &reused).ok());
    ASSERT_EQ(reused.DebugString(), fresh.DebugString());
  }
}

TEST_P(Reuse, ALaterSaveIsOfTheMomentWhenItWasAskedFor) {
  Stage stage = match.NewStage("0.1");
  std::vector<std::pair<std::string, std::future<std::string>>> saves;
  for (const v1::StepRequest& step : match.steps()) {
    Play(stage, step);
    if (!match.random().Chance(0.3)) continue;
    const auto policy = match.random().Pick({std::launch::async, std::launch::deferred});
    saves.emplace_back(stage.session().Save().SerializeAsString(),
                       std::async(policy, [save = stage.session().SaveLater()] {
                         return save().SerializeAsString();
                       }));
  }
  ASSERT_FALSE(saves.empty());
  for (auto& [at_once, later] : saves) EXPECT_TRUE(later.get() == at_once);
}

INSTANTIATE_TEST_SUITE_P(EveryNode, Reuse, testing::ValuesIn(NodeKinds()),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace posewire::test
