#include "client/starter/clip_choice.h"
#include "client/starter/starter.h"
#include "core/compiler/rig/keys.h"
#include "tests/client/retarget/mannequin_files.h"
#include "tests/support/stage.h"

namespace posewire::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

// Far from the origin, at a heading, swaying, and with a head that never repeats.
Performance Recorded(double degrees, double pace = 1) {
  return [=](double seconds) {
    Gesture gesture = Walk(seconds * pace);
    const Vec3 sway = kX * (0.02 * std::sin(2 * kPi * seconds * pace));
    gesture.travel = Rotate(Turn(kY, degrees), gesture.travel + sway) + Vec3{4, 0, -3};
    gesture.turns["hips"] = Turn(kY, degrees);
    gesture.turns["head"] = Turn(kY, 5 * seconds);
    return gesture;
  };
}

double CurveAt(const v1::Rig& rig, const std::string& name, double seconds) {
  const auto& curves = rig.clips(0).curves();
  const auto curve = std::ranges::find(curves, name, &v1::CurveTrack::name);
  return curve == curves.end() ? -1 : ToCurve(curve->keys()).At(seconds);
}

class Captures : public MannequinTest {
 protected:
  absl::StatusOr<ImportedRig> Prepare(const Performance& performance, double seconds, bool loop,
                                      bool has_root = true) {
    options().captures = {{"take", loop}};
    const Mannequin mannequin{.axes = 6, .has_root = has_root};
    return Fit(mannequin.Rig(), mannequin.Rig(performance, seconds));
  }
};

TEST_F(Captures, ATakeStartsAtTheOriginOnASmoothRoot) {
  for (const bool has_root : {true, false}) {
    const v1::Rig rig = Prepare(Recorded(130), 3, false, has_root).value().rig;
    EXPECT_EQ(rig.bones(0).role(), "root");
    for (const double time : {0.0, 1.2, 1.7, 3.0}) {
      EXPECT_THAT(InModel(rig, "root", time).position, IsNear({0, 0, time}, 0.008));
      EXPECT_THAT(InModel(rig, "hips", time).position.x, IsAbout(0.02 * std::sin(2 * kPi * time)));
    }
    EXPECT_GT(InModel(rig, "left_foot", 0).position.x, 0.09);
  }
}

TEST_F(Captures, ContactsAreWhereTheFeetArePlanted) {
  const v1::Rig rig = Prepare(Recorded(-70), 3, false).value().rig;
  for (const double time : {1.1, 1.3, 1.5}) EXPECT_EQ(CurveAt(rig, "left_foot_contact", time), 1);
  for (const double time : {1.7, 1.9}) EXPECT_EQ(CurveAt(rig, "left_foot_contact", time), 0);
  EXPECT_EQ(CurveAt(rig, "right_foot_contact", 1.3), 0);
  EXPECT_EQ(CurveAt(rig, "right_foot_contact", 1.8), 1);
}

TEST_F(Captures, ALoopIsOneClosedCycleAlongZ) {
  const v1::Rig rig = Prepare(Recorded(130), 3.4, true).value().rig;
  ASSERT_THAT(rig.clips(0).duration(), IsAbout(1));
  for (const v1::Bone& bone : rig.bones()) {
    const Transform first = InModel(rig, bone.name(), 0);
    const Transform last = InModel(rig, bone.name(), 1);
    EXPECT_THAT(last.position, IsNear(first.position + kZ, 1e-4)) << bone.name();
    EXPECT_THAT(last.rotation, IsRotation(first.rotation, 0.01)) << bone.name();
  }
}

TEST_F(Captures, FaultsNameTheirField) {
  EXPECT_THAT(Prepare(Recorded(0), 0.6, true).status().ToString(), HasSubstr("captures[0].loop"));
  options().captures = {{"tak"}};
  EXPECT_THAT(Fit(Mannequin{}.Rig(), Mannequin{}.Rig(Walk)).status().ToString(),
              HasSubstr("captures[0].clip: no clip \"tak\"; did you mean \"take\""));
  ImportedRig creature{TestRig()};
  EXPECT_THAT(PrepareCaptures(std::vector<CaptureSpec>{{"walk"}}, creature).ToString(),
              HasSubstr("only a humanoid's"));
}

TEST_F(Captures, AStarterWalksAndRunsAlongZ) {
  const Mannequin actor{.size = 100, .has_root = false};
  const Performance stand = [](double) { return Recorded(200)(0.05); };
  const std::vector files = {Save("body.gltf", GltfText(Mannequin{.axes = 1}.Rig())),
                             Save("stand.bvh", BvhText(actor.Rig(stand, 1))),
                             Save("walk.bvh", BvhText(actor.Rig(Recorded(130), 2.4))),
                             Save("run.bvh", BvhText(actor.Rig(Recorded(40, 2), 1.4)))};
  StarterSources sources{"a.yaml", {files.begin(), files.end()}};
  ImportedRig imported = ImportAssets(files).value();
  PrepareRawClips(sources.assets, sources.import, imported);
  const Starter starter = MakeStarter(imported, sources).value();
  EXPECT_THAT(
      sources.import.captures,
      ElementsAre(FieldsAre("stand", true), FieldsAre("walk", true), FieldsAre("run", true)));
  EXPECT_THAT(starter.scenario, HasSubstr("{clip: walk, loop: true}"));
  ASSERT_EQ(starter.plan.gaits.size(), 2);
  EXPECT_EQ(starter.plan.gaits[0].footfalls.size(), 2);
  // The scenario reads its files to the same rig.
  EXPECT_TRUE(ImportAssets(files, sources.import)->rig.SerializeAsString() ==
              imported.rig.SerializeAsString());

  Stage stage(starter.graph, imported.rig);
  for (const double speed : {0.0, 1.0, 2.0}) {
    stage.Step(2, Fill("{set: {speed: $0}}", {std::to_string(speed)}));
    stage.Step(0.5);
    EXPECT_THAT(stage.RootMotion().position, IsNear(kZ * speed / 2, 0.01));
    EXPECT_THAT(Horizontal(stage.Model("hips").position), IsNear({}, 0.03));
    EXPECT_GT(stage.Model("left_upper_leg").position.x - stage.Model("right_upper_leg").position.x,
              0.199);
  }
}

}  // namespace
}  // namespace posewire::test
