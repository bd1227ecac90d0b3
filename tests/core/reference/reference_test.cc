// Holds the engine's poses to the naive evaluator's, under every instruction set.
#include "core/runtime/pose/simd.h"
#include "tests/core/reference/engine_pose.h"
#include "tests/core/reference/naive_character.h"
#include "tests/support/random_graph.h"

namespace posewire::test {
namespace {

constexpr int kGraphsPerKind = 16;
constexpr int kSteps = 50;

// The fields of `Node.kind`, so that a new kind is tested without being listed here.
Strings NodeKinds() {
  const auto& kinds = *v1::Node::descriptor()->FindOneofByName("kind");
  Strings names;
  for (int i = 0; i < kinds.field_count(); ++i) names.emplace_back(kinds.field(i)->name());
  return names;
}

std::string RandomStep(RandomText& random, const std::string& first_commands) {
  return Fill("{dt: $0, commands: [$1$2]}\n",
              {random.OneOf({"0", "0.0125", "0.05", "0.05", "0.125", "0.31"}), first_commands,
               random.Several(0, 3, [&](int) {
                 return "{character: 1, " + RandomCommand(random, Features::kReference) + "}";
               })});
}

class ReferenceTest : public testing::TestWithParam<std::string> {
 protected:
  static v1::Node::KindCase Kind() {
    return static_cast<v1::Node::KindCase>(
        v1::Node::descriptor()->FindFieldByName(GetParam())->number());
  }

  // Plays a random graph that holds the kind.
  void Compare(uint64_t seed) {
    RandomText random(seed);
    v1::Rig rig = RandomRig(random);
    AddLocomotion(random, rig);
    const std::string yaml = RandomGraph(random, rig, Features::kReference, GetParam());
    SCOPED_TRACE(yaml);
    const auto graph = FromYaml<v1::Graph>(yaml);
    const std::string local_player = random.Flag();
    const std::string spawn =
        Fill("{character: 1, spawn: {local_human_player: $0}}, ", {local_player});
    naive::Character character(rig, graph, local_player == "true");
    Stage stage(yaml, rig);
    std::string log;
    for (int tick = 0; tick < kSteps; ++tick) {
      const std::string text = RandomStep(random, tick == 0 ? spawn : "");
      const auto step = FromYaml<v1::StepRequest>(text);
      log += text;
      ASSERT_TRUE(stage.Send(step).ok()) << text;
      const naive::Pose expected = character.Step(step);
      if (expected.empty()) continue;
      ++compared;
      shown += character.KindsShown(0.25).contains(Kind()) ? 1 : 0;
      for (const std::string& simd : SimdNames()) {
        const ScopedSimd scoped(simd);
        const naive::Pose actual = LocalPose(stage);
        ASSERT_TRUE(SameLocalPose(actual, expected)) << simd << ", seed " << seed << "\n" << log;
        ASSERT_TRUE(SameMatrices(Matrices(stage), naive::ModelMatrices(rig, actual))) << simd;
      }
    }
  }

  int compared = 0;
  // The compared poses in which a node of the kind had weight.
  int shown = 0;
};

TEST_P(ReferenceTest, RandomGraphsShowTheKindAndGiveTheNaivePose) {
  for (int i = 0; i < kGraphsPerKind; ++i) Compare(SeedRound() * 100'000 + Kind() * 1000 + i);
  RecordProperty("compared", compared);
  RecordProperty("shown", shown);
  EXPECT_GT(compared, kGraphsPerKind * kSteps * 2 / 3);
  EXPECT_GT(shown, kGraphsPerKind * kSteps / 10);
}

INSTANTIATE_TEST_SUITE_P(Kinds, ReferenceTest, testing::ValuesIn(NodeKinds()),
                         [](const auto& kind) { return kind.param; });

}  // namespace
}  // namespace posewire::test
