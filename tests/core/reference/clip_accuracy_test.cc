// Holds the engine's sampling of clips to the accuracy that it promises.
#include "tests/core/reference/engine_pose.h"
#include "tests/core/reference/naive_keys.h"
#include "tests/support/random_text.h"

namespace posewire::test {
namespace {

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

class ClipAccuracyTest : public testing::TestWithParam<int> {};

TEST_P(ClipAccuracyTest, RandomClipsStayWithinThePromisedError) {
  Random random(SeedRound() * 1000 + GetParam());
  const v1::Rig rig = RandomRig(random);
  for (const v1::Clip& clip : rig.clips()) ExpectAccurate(rig, clip, random);
}

INSTANTIATE_TEST_SUITE_P(Seeds, ClipAccuracyTest, testing::Range(0, 12));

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
