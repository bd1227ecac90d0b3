// Holds the engine's poses to the naive evaluator's, under every instruction set.
#include <cstring>

#include "core/base/messages.h"
#include "core/pose/simd.h"
#include "tests/core/reference/naive_character.h"
#include "tests/support/random_graph.h"

namespace posewire::test {
namespace {

using ::testing::AssertionFailure;
using ::testing::AssertionResult;
using ::testing::AssertionSuccess;

// What a sampled clip is promised to stay within.
constexpr double kClipDegrees = 0.25;
constexpr double kClipShareOfBounds = 0.0005;

// The fields of queries are fixed, so they are parsed once.
naive::Pose LocalPose(Stage& stage) {
  static const auto query = FromYaml<v1::Query>("{pose: {character: 1, space: local}}");
  const v1::QueryResult result = stage.Ask(query);
  naive::Pose pose;
  for (const v1::NamedTransform& bone : result.pose().bones()) {
    pose.push_back(
        {ToTransform(bone), bone.has_own_scale() ? ToVec3(bone.own_scale()) : kUnitScale});
  }
  return pose;
}

std::vector<Affine> Matrices(Stage& stage) {
  static const auto query = FromYaml<v1::Query>("{packed_poses: {encoding: matrices}}");
  const std::string data = stage.Ask(query).packed_poses().batches().at(0).data();
  std::vector<Affine> matrices;
  for (size_t at = 0; at < data.size(); at += 48) {
    float m[12];
    std::memcpy(m, &data[at], sizeof m);
    matrices.push_back(
        {{m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}, {m[9], m[10], m[11]}});
  }
  return matrices;
}

double AxisError(const Affine& a, const Affine& b) {
  return std::max({Length(a.x - b.x), Length(a.y - b.y), Length(a.z - b.z)});
}

// Layers add up their clips' errors, so these bounds are twice a clip's.
AssertionResult SameLocalPose(const naive::Pose& actual, const naive::Pose& expected) {
  if (actual.size() != expected.size()) return AssertionFailure() << "bones are missing";
  for (size_t i = 0; i < actual.size(); ++i) {
    const Transform& a = actual[i].local;
    const Transform& b = expected[i].local;
    const double degrees = DegreesBetween(a.rotation, b.rotation);
    const double metres = Length(a.position - b.position);
    const double scale = Length(a.scale - b.scale);
    const double own_scale = Length(actual[i].own_scale - expected[i].own_scale);
    const bool close =
        degrees < 2 * kClipDegrees && metres < 2e-3 && scale < 4e-3 && own_scale < 1e-3;
    if (!close) {
      return AssertionFailure() << "bone " << i << " is off by " << degrees << " degrees, "
                                << metres << " m, " << scale << " in scale, " << own_scale
                                << " in own scale";
    }
  }
  return AssertionSuccess();
}

AssertionResult SameMatrices(const std::vector<Affine>& actual,
                             const std::vector<Affine>& expected) {
  for (size_t i = 0; i < expected.size(); ++i) {
    const Affine& m = expected[i];
    const double size = 1 + Length(m.x) + Length(m.y) + Length(m.z) + Length(m.position);
    const double error =
        std::max(AxisError(actual.at(i), m), Length(actual.at(i).position - m.position));
    if (!(error < 1e-5 * size)) return AssertionFailure() << "bone " << i << " is off by " << error;
  }
  return AssertionSuccess();
}

double BoundsDiagonal(const std::vector<Affine>& bones) {
  Vec3 low = bones[0].position;
  Vec3 high = low;
  for (const Affine& bone : bones) {
    low = Min(low, bone.position);
    high = Max(high, bone.position);
  }
  return Length(high - low);
}

// Plays a clip through at uneven times, and holds it to the promise in model space.
void ExpectAccurate(const v1::Rig& rig, const v1::Clip& clip, Random& random) {
  Stage stage(Fill("{nodes: {id: n, clip: {name: $0, loop: false}}, output: n}", {clip.name()}),
              rig);
  for (stage.Step(0); stage.session().seconds() < clip.duration() + 0.05;) {
    const double seconds = stage.session().seconds();
    const naive::Pose expected = naive::Sample(rig, clip, seconds);
    const naive::Pose actual = LocalPose(stage);
    const std::vector<Affine> expected_matrices = naive::ModelMatrices(rig, expected);
    const std::vector<Affine> matrices = Matrices(stage);
    const double metres = kClipShareOfBounds * BoundsDiagonal(expected_matrices);
    for (int i = 0; i < rig.bones_size(); ++i) {
      Quat turn = actual[i].local.rotation;
      Quat expected_turn = expected[i].local.rotation;
      for (int bone = i; rig.bones(bone).has_parent();) {
        bone = rig.bones(bone).parent();
        turn = actual[bone].local.rotation * turn;
        expected_turn = expected[bone].local.rotation * expected_turn;
      }
      ASSERT_LE(DegreesBetween(turn, expected_turn), kClipDegrees) << i << " at " << seconds;
      ASSERT_LE(Length(matrices[i].position - expected_matrices[i].position), metres)
          << i << " at " << seconds;
    }
    v1::StepRequest step;
    step.set_dt(random.Chance(0.5) ? 1.0 / 30 - std::fmod(seconds + 1e-9, 1.0 / 30) + 1e-9
                                   : random.Real(0, 0.03));
    ASSERT_TRUE(stage.Send(step).ok());
  }
}

class ReferenceTest : public testing::TestWithParam<int> {};

TEST_P(ReferenceTest, RandomClipsStayWithinThePromisedError) {
  Random random(SeedRound() * 1000 + GetParam());
  const v1::Rig rig = RandomRig(random);
  for (const v1::Clip& clip : rig.clips()) ExpectAccurate(rig, clip, random);
}

TEST_P(ReferenceTest, RandomGraphsGiveTheNaivePose) {
  constexpr int kGraphs = 6;
  constexpr int kSteps = 50;
  int compared = 0;
  for (int seed = GetParam() * kGraphs; seed < (GetParam() + 1) * kGraphs; ++seed) {
    RandomText random(SeedRound() * 1000 + seed);
    const v1::Rig rig = RandomRig(random);
    const std::string yaml =
        RandomGraph(random, rig, Features::kLayering,
                    random.OneOf({"state_machine", "use_cached_pose", "blend"}));
    SCOPED_TRACE(yaml);
    const auto graph = FromYaml<v1::Graph>(yaml);
    const std::string local_player = random.Flag();
    naive::Character character(rig, graph, local_player == "true");
    Stage stage(yaml, rig);
    std::string log;
    for (int tick = 0; tick < kSteps; ++tick) {
      const std::string step = Fill(
          "{dt: $0, commands: [$1$2]}\n",
          {random.OneOf({"0", "0.0125", "0.05", "0.05", "0.125", "0.31"}),
           tick == 0 ? Fill("{character: 1, spawn: {local_human_player: $0}}, ", {local_player})
                     : "",
           random.Several(0, 3, [&](int) {
             return "{character: 1, " + RandomCommand(random, Features::kLayering) + "}";
           })});
      log += step;
      ASSERT_TRUE(stage.Send(step).ok()) << step;
      const naive::Pose expected = character.Step(FromYaml<v1::StepRequest>(step));
      if (expected.empty()) continue;
      ++compared;
      for (const std::string& simd : SimdNames()) {
        const ScopedSimd scoped(simd);
        const naive::Pose actual = LocalPose(stage);
        ASSERT_TRUE(SameLocalPose(actual, expected)) << simd << ", seed " << seed << "\n" << log;
        ASSERT_TRUE(SameMatrices(Matrices(stage), naive::ModelMatrices(rig, actual))) << simd;
      }
    }
  }
  EXPECT_GT(compared, kGraphs * kSteps * 2 / 3);
}

INSTANTIATE_TEST_SUITE_P(Seeds, ReferenceTest, testing::Range(0, 12));

TEST(ClipAccuracy, HoldsForWideTurnsSharpSplinesAndJumpsAtAnyTime) {
  v1::Rig rig = TestRig();
  AddClip(rig, "wide", 2);
  AddRotations(rig, "hips", {0.3137, 1.9}, {{}, Turn(kZ, 178)});
  AddClip(rig, "sharp", 1);
  const Quat spin{0, 0, 12, 0};
  AddRotations(rig, "spine", {0, 0.2, 1},
               {spin, {}, spin, spin, Turn(kX, 100), spin * -0.2, spin * 0.1, Turn(kY, 50), spin},
               v1::INTERPOLATION_CUBIC);
  AddPositions(rig, "hips", {0, 0.1}, {{}, kY, kX * 50, kZ * 50, kY, {}}, v1::INTERPOLATION_CUBIC);
  AddClip(rig, "jumps", 1);
  AddRotations(rig, "arm", {0, 0.12345, 0.5, 1}, {{}, Turn(kZ, 90), Turn(kY, 170), {}},
               v1::INTERPOLATION_CONSTANT);
  AddPositions(rig, "hips", {0, 0.4, 0.4, 1}, {kY, kX, kZ, kY});
  AddClip(rig, "journey", 3);
  AddPositions(rig, "root", {0, 1, 3}, {{}, {0.3, 0, 100}, {0, 0, 900}});
  Random random(1);
  for (const char* name : {"wide", "sharp", "jumps", "journey"}) {
    SCOPED_TRACE(name);
    ExpectAccurate(rig, naive::FindClip(rig, name), random);
  }
}

}  // namespace
}  // namespace posewire::test
