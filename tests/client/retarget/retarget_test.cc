#include "absl/strings/str_cat.h"
#include "tests/client/retarget/mannequin_files.h"

namespace posewire::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class Retargeting : public MannequinTest {
 protected:
  // The bones must be turned as they are when the body gives the performance itself.
  static void ExpectPerformed(const v1::Rig& result, const Mannequin& body,
                              const Performance& performance, double degrees) {
    const v1::Rig expected = body.Rig(performance);
    for (const char* role : {"hips", "top_of_spine", "head", "left_upper_arm", "left_lower_arm",
                             "left_hand", "right_hand", "left_index_distal", "right_thumb_proximal",
                             "left_upper_leg", "left_lower_leg", "left_foot", "right_toes"}) {
      for (const double time : {0.2, 0.7}) {
        const Transform got = InModel(result, body.NameOf(role), time);
        const Transform wanted = InModel(expected, body.NameOf(role), time);
        EXPECT_THAT(got.rotation, IsRotation(wanted.rotation, degrees)) << role << " at " << time;
        EXPECT_THAT(got.position, IsNear(wanted.position, 0.08 * body.size)) << role;
      }
    }
  }

  static v1::Rig Snake(const std::string& prefix, double length, const Quat& axes) {
    v1::Rig rig;
    AddBone(rig, prefix + "0", "", {.position = {0, length, 0}, .rotation = axes});
    for (int i = 1; i < 4; ++i) {
      AddBone(rig, absl::StrCat(prefix, i), absl::StrCat(prefix, i - 1),
              {.position = Rotate(Inverse(axes), {0, 0, length})});
    }
    return rig;
  }
};

Mannequin Variant(int seed) {
  return {.names = static_cast<Mannequin::Names>(seed % 4),
          .rest = static_cast<Mannequin::Rest>(seed / 2 % 2),
          .axes = seed,
          .size = 0.5 + 0.25 * (seed % 7),
          .spine_bones = 2 + seed % 3,
          .twist_bones = seed % 5 < 2,
          .has_root = seed % 3 != 0,
          .facing = seed % 5 == 3 ? 180.0 : 0.0};
}

TEST_F(Retargeting, GivesTheSamePerformanceWhateverTheNamesAxesSizesAndRestPoses) {
  for (int seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE(seed);
    const Mannequin body = Variant(seed);
    const absl::StatusOr<ImportedRig> imported = Fit(body.Rig(), Variant(seed * 7 + 2).Rig(Dance));
    ASSERT_TRUE(imported.ok()) << imported.status();
    ExpectPerformed(imported->rig, body, Dance, 0.5);
    EXPECT_THAT(imported->warnings, IsEmpty());
  }
}

TEST_F(Retargeting, TakesTheStanceFromTheClipsWhereTheRestPoseIsNone) {
  for (const Mannequin::Names names : {Mannequin::Names::kMixamo, Mannequin::Names::kNumbers}) {
    const Mannequin source{.names = names, .rest = Mannequin::Rest::kCrumpled, .axes = 5};
    ExpectPerformed(Fit(Variant(1).Rig(), source.Rig(Walk)).value().rig, Variant(1), Walk, 3);
  }
}

TEST_F(Retargeting, StandsUpATakeWithZUp) {
  const Performance lying = [](double seconds) {
    Gesture gesture = Walk(seconds);
    gesture.turns["hips"] = Turn(kX, 90);
    gesture.travel = Rotate(Turn(kX, 90), gesture.travel + kY * 0.98) - kY * 0.98;
    return gesture;
  };
  const std::string take = BvhText(Mannequin{.size = 100, .has_root = false}.Rig(lying));
  const ImportedRig imported =
      ImportAssets(
          std::vector{Save("body.gltf", GltfText(Variant(1).Rig())), Save("take.bvh", take)})
          .value();
  ExpectPerformed(imported.rig, Variant(1), Walk, 1);
  EXPECT_THAT(imported.notes, Contains(HasSubstr("do not have Y up")));
}

TEST_F(Retargeting, KeepsLengthsAndPlantedFeetOnOtherProportions) {
  const Mannequin body{.axes = 3, .size = 0.5, .hip_width = 0.6, .knee = 0.62};
  // The hips swivel, which would drag the feet of a wider body.
  const Performance swagger = [](double seconds) {
    Gesture gesture = Walk(seconds);
    const Quat swivel = Turn(kY, 12 * std::sin(2 * kPi * seconds));
    gesture.turns["hips"] = swivel;
    for (const char* thigh : {"left_upper_leg", "right_upper_leg"}) {
      gesture.turns[thigh] = Inverse(swivel) * gesture.turns[thigh];
    }
    return gesture;
  };
  const v1::Rig rig = Fit(body.Rig(), Mannequin{.hip_width = 0.001}.Rig(swagger, 2)).value().rig;
  const auto at = [&](const char* role, double time) { return InModel(rig, role, time).position; };
  EXPECT_THAT(at("hips", 2) - at("hips", 0), IsNear({0, 0, 1}));
  for (const double time : {1.1, 1.2, 1.3, 1.4, 1.5}) {
    EXPECT_THAT(at("left_foot", time), IsNear(at("left_foot", 1))) << time;
    EXPECT_THAT(at("left_foot", time).y, IsAbout(0.04));
    EXPECT_THAT(Length(at("left_upper_leg", time) - at("left_lower_leg", time)),
                IsAbout(0.5 * 0.84 * 0.62, 1e-5));
  }
  EXPECT_THAT(at("left_foot", 2) - at("hips", 2), IsNear(at("left_foot", 0) - at("hips", 0), 1e-4));
}

TEST_F(Retargeting, SpreadsTheWristsTwistAlongTheForearm) {
  const Mannequin body{.names = Mannequin::Names::kUnreal, .twist_bones = true};
  const Performance twist = [](double) { return Gesture{{{"left_hand", Turn(kX, 80)}}}; };
  EXPECT_THAT(InModel(Fit(body.Rig(), Mannequin{}.Rig(twist))->rig, "lowerarm_twist_l", 0).rotation,
              IsRotation(Turn(kX, 40)));
}

TEST_F(Retargeting, KeepsRootMotionOnTheRoot) {
  v1::Rig source = Mannequin{}.Rig();
  AddClip(source, "corner", 1);
  AddPositions(source, "Root", {0, 1}, {{}, {0, 0, 2}});
  AddRotations(source, "Root", {0, 1}, {{}, Turn(kY, 90)});
  const v1::Rig rig =
      Fit(Mannequin{.names = Mannequin::Names::kUnreal, .size = 0.5}.Rig(), source)->rig;
  EXPECT_THAT(InModel(rig, "root", 1).position, IsNear({0, 0, 1}));
  EXPECT_THAT(InModel(rig, "root", 1).rotation, IsRotation(Turn(kY, 90)));
  EXPECT_THAT(InModel(rig, "hips", 1).position, IsNear({0, 0.49, 1}));
}

TEST_F(Retargeting, CopiesTheSameSkeletonsKeysExactlyInAnyRestPose) {
  for (const Mannequin::Rest rest :
       {Mannequin::Rest::kT, Mannequin::Rest::kA, Mannequin::Rest::kCrumpled}) {
    const v1::Rig source = Mannequin{.rest = rest, .axes = 2}.Rig(Dance);
    const ImportedRig alone = ImportAssets(std::vector{Save("a.gltf", GltfText(source))}).value();
    const ImportedRig fitted = Fit(Mannequin{.axes = 2}.Rig(), source).value();
    EXPECT_TRUE(fitted.rig.clips(0).SerializeAsString() == alone.rig.clips(0).SerializeAsString());
    EXPECT_THAT(fitted.notes, Not(Contains(HasSubstr("retargeted"))));
  }
}

TEST_F(Retargeting, TheSameNamesAreNotEnoughToCopy) {
  for (const Mannequin& body : {Mannequin{.axes = 4}, Mannequin{.size = 1.1}}) {
    ExpectPerformed(Fit(body.Rig(), Mannequin{}.Rig(Dance)).value().rig, body, Dance, 0.5);
  }
}

TEST_F(Retargeting, TellsOfEachClip) {
  v1::Rig source = Mannequin{}.Rig(Dance, 0.1);
  *source.add_clips() = source.clips(0);
  std::vector<size_t> told;
  options().retarget_progress = [&](const std::filesystem::path&, size_t index, size_t count) {
    told.insert(told.end(), {index, count});
  };
  ASSERT_TRUE(Fit(Variant(1).Rig(), source).ok());
  EXPECT_THAT(told, ElementsAre(0, 2, 1, 2));
}

TEST_F(Retargeting, ACreatureNeedsMapsAndThenPlays) {
  v1::Rig source = Snake("a", 1, {});
  AddClip(source, "slither", 1);
  AddPositions(source, "a0", {0, 1}, {{0, 1, 0}, {0, 1, 3}});
  AddRotations(source, "a1", {0, 1}, {{}, Turn(kY, 90)});
  const v1::Rig body = Snake("b", 2, Turn(kX, 70));
  EXPECT_THAT(Fit(body, source).status().ToString(),
              AllOf(HasSubstr("match no bone"), HasSubstr("\"a1\""), HasSubstr("--roles")));
  options().role_maps = {Save("a.yaml", "{body: a0, neck: a1, head: a3}"),
                         Save("b.yaml", "{body: b0, neck: b1, head: b3}")};
  EXPECT_THAT(InModel(Fit(body, source).value().rig, "head", 1).position, IsNear({4, 2, 8}));
}

TEST_F(Retargeting, RefusesCreaturesThatRestInOtherPoses) {
  v1::Rig source = Snake("a", 1, {});
  AddClip(source, "slither", 1);
  AddRotations(source, "a1", {0, 1}, {{}, Turn(kY, 90)});
  v1::Rig upright = Snake("a", 1, Turn(kX, 90));
  upright.mutable_bones(0)->clear_rotation();
  EXPECT_THAT(Fit(upright, source).status().ToString(), HasSubstr("rest 90 degrees apart"));
}

}  // namespace
}  // namespace posewire::test
