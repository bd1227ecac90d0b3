#include "client/starter/starter.h"

#include <cmath>
#include <numbers>

#include "client/starter/name_words.h"
#include "gmock/gmock.h"
#include "tests/support/test_rig.h"

namespace posewire::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Field;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Optional;

v1::Rig Biped() {
  v1::Rig rig;
  AddBone(rig, "root", "", {});
  AddBone(rig, "hips", "root", {.position = {0, 1, 0}});
  AddBone(rig, "head", "hips", {.position = {0, 0.6, 0}});
  AddBone(rig, "ik_foot_l", "root", {});
  AddBone(rig, "foot.L", "hips", {.position = {0.1, -1, 0}});
  AddBone(rig, "RFoot", "hips", {.position = {-0.1, -1, 0}});
  return rig;
}

// Cycles of 1 s. Each foot is planted for 0.6 s of one, from 0.1 and from 0.6 s.
struct Walk {
  Vec3 velocity{0, 0, 1.5};
  bool travels = false;
  int cycles = 1;
  double right_foot_speed = 1;

  void AddTo(v1::Rig& rig, const std::string& name) const {
    AddClip(rig, name, cycles);
    if (travels)
      AddPositions(rig, "hips", {0, 1.0 * cycles}, {{0, 1, 0}, Vec3{0, 1, 0} + velocity * cycles});
    for (const bool left : {true, false}) {
      std::vector<double> times;
      std::vector<Vec3> places;
      for (int frame = 0; frame <= 100 * cycles; ++frame) {
        const double phase = ((frame + (left ? 90 : 40)) % 100) / 100.0;
        const double swung = std::max(phase - 0.6, 0.0) / 0.4;
        const double ahead =
            (0.3 - std::min(phase, 0.6) + 0.6 * swung) * (left ? 1 : right_foot_speed);
        times.push_back(frame / 100.0);
        places.push_back(velocity * ahead +
                         Vec3{0, 0.1 * std::sin(swung * std::numbers::pi) - 1, 0});
      }
      AddPositions(rig, left ? "foot.L" : "RFoot", times, places);
    }
  }
};

Stride StrideOfLastClip(const v1::Rig& message) {
  const std::shared_ptr<const Rig> rig = Rig::Load(message, "").value();
  return MeasureStride(*rig, {{1, 2, 4, 5}, 1.6}, rig->clip(message.clips_size() - 1));
}

Stride StrideOf(const Walk& walk) {
  v1::Rig rig = Biped();
  walk.AddTo(rig, "walk");
  return StrideOfLastClip(rig);
}

auto LandsAt(bool left, double seconds) { return FieldsAre(left, DoubleNear(seconds, 0.006)); }

TEST(Stride, HasTheSameSpeedAndFootfallsOnTheSpotAsTravellingAndInAnyDirection) {
  for (const bool travels : {false, true}) {
    for (const Vec3& velocity : {Vec3{0, 0, 1.5}, {0, 0, -1.5}, {0.9, 0, 1.2}}) {
      const Stride stride = StrideOf({velocity, travels});
      EXPECT_EQ(stride.travel_bone, travels ? std::optional(1) : std::nullopt);
      EXPECT_THAT(stride.speed, Optional(DoubleNear(1.5, 1e-3)));
      EXPECT_THAT(stride.footfalls, ElementsAre(LandsAt(true, 0.1), LandsAt(false, 0.6)));
    }
  }
}

TEST(Stride, MarksEveryCycle) {
  EXPECT_THAT(StrideOf({.cycles = 2}).footfalls,
              ElementsAre(LandsAt(true, 0.1), LandsAt(false, 0.6), LandsAt(true, 1.1),
                          LandsAt(false, 1.6)));
}

TEST(Stride, ProposesNothingThatTheClipDoesNotShow) {
  for (const Walk& unclear : {Walk{.velocity = {}}, Walk{.right_foot_speed = 0.5}}) {
    EXPECT_EQ(StrideOf(unclear).speed, std::nullopt);
    EXPECT_THAT(StrideOf(unclear).footfalls, IsEmpty());
  }
  v1::Rig cut_short = Biped();
  Walk().AddTo(cut_short, "walk");
  cut_short.mutable_clips(0)->set_duration(0.7);
  const Stride stride = StrideOfLastClip(cut_short);
  EXPECT_FALSE(stride.seamless);
  EXPECT_THAT(stride.footfalls, IsEmpty());
}

TEST(NameWords, SplitsAtCaseAndPunctuation) {
  EXPECT_TRUE(NameWords("Armature|fastWalk_02").HasAny({"walk"}));
  EXPECT_TRUE(NameWords("mixamorig:LFoot").HasAny({"l"}));
  EXPECT_TRUE(NameWords("RUN").HasAny({"run"}));
  EXPECT_FALSE(NameWords("Drunk").HasAny({"run"}));
  EXPECT_FALSE(NameWords("Walk|Attack").HasAny({"walk"}));
}

TEST(StarterPlan, PicksThePlainestIdleWalkAndRun) {
  v1::Rig rig = Biped();
  for (const char* name : {"Jump_Idle", "Sword Idle", "Idle", "Walking_Backwards", "Run_To_Stop"}) {
    AddClip(rig, name, 1);
  }
  AddClip(rig, "T-Pose", 0);
  Walk().AddTo(rig, "Walk_Fwd");
  Walk{{0, 0, 4}, true}.AddTo(rig, "Running");
  const StarterPlan plan = PlanStarter({rig}).value();
  EXPECT_EQ(plan.idle, "Idle");
  EXPECT_THAT(plan.gaits, ElementsAre(Field(&Gait::speed, 1.5), Field(&Gait::travel_bone, "hips")));
  EXPECT_THAT(plan.montages,
              ElementsAre("Jump_Idle", "Sword Idle", "Walking_Backwards", "Run_To_Stop"));
  EXPECT_THAT(plan.unused, ElementsAre("T-Pose"));
}

TEST(StarterPlan, ARunThatIsNoFasterThanTheWalkIsNoGait) {
  v1::Rig rig = Biped();
  Walk().AddTo(rig, "walk");
  Walk().AddTo(rig, "run");
  EXPECT_THAT(PlanStarter({rig}).value().montages, ElementsAre("run"));
}

// MakeStarter compiles and plays what it writes, and fails if it cannot.
TEST(Starter, WorksForAnyRig) {
  v1::Rig one_bone;
  AddBone(one_bone, "null", "", {});
  v1::Rig only_a_pose = Biped();
  AddClip(only_a_pose, "walk", 0);
  v1::Rig odd = Biped();
  odd.mutable_bones(2)->set_name("tête: {head} #1\n\"x\"");
  for (const char* name : {"*", "yes", "1.5", "a\nb: c", "$0 'é' \\", "run\r#", "idle walk", " "}) {
    AddClip(odd, name, 1);
  }
  AddClip(odd, "still\n- pose", 0);
  v1::Rig crowded = Biped();
  for (int i = 0; i < 150; ++i) AddClip(crowded, "clip" + std::to_string(i), 1);

  for (const v1::Rig& rig : {one_bone, Biped(), only_a_pose, odd, crowded, TestRig()}) {
    const absl::StatusOr<Starter> starter = MakeStarter({rig}, {"a b.yaml", {"a: b.glb"}});
    ASSERT_TRUE(starter.ok()) << starter.status();
    EXPECT_THAT(starter->scenario, HasSubstr(", it misses."));
    EXPECT_THAT(starter->scenario, HasSubstr(", it hits "));
  }
}

}  // namespace
}  // namespace posewire::test
