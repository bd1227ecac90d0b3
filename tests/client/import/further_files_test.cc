#include "tests/client/import/fixture.h"

namespace posewire {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class FurtherFilesTest : public ImportTest {
 protected:
  // One clip, which moves node 0 to (1, 2, 3).
  std::filesystem::path Asset(const std::string& name, const std::string& clip,
                              const std::string& nodes, const std::string& more = "") const {
    GltfBuilder gltf;
    gltf.Floats({0}, 1);
    gltf.Floats({1, 2, 3}, 3);
    return Save(name, gltf.Glb("'nodes': [" + nodes + "], 'animations': [" +
                               OneChannelClip(clip, 0, "translation") + "]" + more));
  }

  std::filesystem::path Hero() const {
    return Asset("hero.glb", "idle", "{'name': 'Hips', 'children': [1]}, {'name': 'Head'}");
  }
};

TEST_F(FurtherFilesTest, ClipsMatchByNameAndLeaveTheSkeletonAlone) {
  std::vector<size_t> told;
  options().progress = [&](const std::filesystem::path&, size_t index, size_t count) {
    told.insert(told.end(), {index, count});
  };
  const ImportedRig imported =
      Import({Hero(), Asset("more.glb", "nod", "{'name': 'Head'}, {'name': 'Hat'}")});
  EXPECT_THAT(BoneNames(imported.rig), ElementsAre("Hips", "Head"));
  ASSERT_THAT(ClipNames(imported.rig), ElementsAre("idle", "nod"));
  EXPECT_EQ(imported.rig.clips(1).tracks(0).bone(), 1);
  EXPECT_THAT(imported.warnings, IsEmpty());
  EXPECT_THAT(told, ElementsAre(0, 2, 1, 2));
}

TEST_F(FurtherFilesTest, WarnsOfBonesThatTheSkeletonLacks) {
  GltfBuilder gltf;
  gltf.Floats({0}, 1);
  gltf.Floats({1, 2, 3}, 3);
  const std::string file =
      gltf.Glb("'nodes': [{'name': 'Tail'}, {'name': 'Head'}], 'animations': [" +
               OneChannelClip("wag", 0, "scale") + ", " + OneChannelClip("nod", 1, "scale") + "]");
  const ImportedRig imported = Import({Hero(), Save("fox.glb", file)});
  EXPECT_THAT(imported.rig.clips(1).tracks(), IsEmpty());
  EXPECT_THAT(imported.warnings, ElementsAre(AllOf(HasSubstr("fox.glb: "), HasSubstr("\"Tail\""))));
}

TEST_F(FurtherFilesTest, RefusesAFileThatMatchesNoBone) {
  EXPECT_THAT(Refusal({Hero(), Asset("fox.glb", "wag", "{'name': 'Tail'}")}),
              AllOf(HasSubstr("match no bone"), HasSubstr("\"Tail\""), HasSubstr("\"Hips\"")));
}

TEST_F(FurtherFilesTest, ALaterClipWithATakenNameIsNamedAfterItsFile) {
  const std::filesystem::path tired = Asset("tired.glb", "idle", "{'name': 'Hips'}");
  const ImportedRig imported = Import({Hero(), tired, tired});
  EXPECT_THAT(ClipNames(imported.rig), ElementsAre("idle", "tired", "tired_2"));
  EXPECT_THAT(imported.notes, Says("clip \"idle\" is named \"tired\""));
}

TEST_F(FurtherFilesTest, MixamoFilesWorkWithAnyPrefixOrNone) {
  const ImportedRig imported =
      Import({Asset("Idle.glb", "mixamo.com", "{'name': 'mixamorig:Hips'}"),
              Asset("Walk.glb", "mixamo.com", "{'name': 'Hips'}"),
              Asset("Run.glb", "Armature|mixamo.com|Layer0", "{'name': 'mixamorig7:Hips'}"),
              Asset("Jump.glb", "mixamo.com", "{'name': 'mixamorigHips'}"),
              Asset("Fall.glb", "mixamo.com", "{'name': 'mixamorig_Hips'}")});
  EXPECT_THAT(ClipNames(imported.rig), ElementsAre("Idle", "Walk", "Run", "Jump", "Fall"));
  for (const v1::Clip& clip : imported.rig.clips()) EXPECT_EQ(clip.tracks_size(), 1);
}

TEST_F(FurtherFilesTest, AnAmbiguousPrefixMatchesNothing) {
  EXPECT_THAT(Refusal({Asset("two.glb", "a", "{'name': 'p1:Hips'}, {'name': 'p2:Hips'}"), Hero()}),
              HasSubstr("match no bone"));
}

TEST_F(FurtherFilesTest, MovesKeysUnderAnArmatureThatHoldsAUnitAndAxisChange) {
  const std::filesystem::path converted = Asset("hero.glb", "idle", R"(
      {'name': 'Hips', 'translation': [0, 0, -100], 'rotation': [-0.7071068, 0, 0, 0.7071068], 'children': [1]},
      {'name': 'Head', 'translation': [0, 50, 0]},
      {'name': 'Armature', 'scale': [0.01, 0.01, 0.01], 'rotation': [0.7071068, 0, 0, 0.7071068], 'children': [0]})",
                                                ", 'skins': [{'joints': [0, 1]}]");
  const std::filesystem::path plain = Asset("walk.glb", "walk", R"(
      {'name': 'Hips', 'translation': [0, 1, 0], 'children': [1]},
      {'name': 'Head', 'translation': [0, 0.5, 0]})");
  const ImportedRig imported = Import({converted, plain});
  EXPECT_THAT(PoseOfBone(imported.rig, "Head", 0, 1).position, IsAt(1, 2.5, 3));
  EXPECT_THAT(imported.warnings, IsEmpty());
}

TEST_F(FurtherFilesTest, FitsASkeletonInAnotherUnit) {
  const std::string hips = "{'name': 'Hips', 'children': [1]}, ";
  const ImportedRig imported =
      Import({Asset("m.glb", "a", hips + "{'name': 'Head', 'translation': [0, 0.5, 0]}"),
              Asset("cm.glb", "b", hips + "{'name': 'Head', 'translation': [0, 50, 0]}")});
  EXPECT_THAT(PoseOfBone(imported.rig, "Head", 0, 1).position, IsAt(0.01, 0.52, 0.03));
  EXPECT_THAT(imported.notes, Says("retargeted"));
}

}  // namespace
}  // namespace posewire
