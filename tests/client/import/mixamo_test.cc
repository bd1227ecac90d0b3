#include "tests/support_assets/mixamo.h"

#include <cmath>

#include "client/import/folders.h"
#include "tests/client/import/fixture.h"

namespace posewire {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using MixamoTest = ImportTest;

TEST_F(MixamoTest, ClipsWithoutSkinMoveACharacterOfAnyPrefix) {
  for (const std::string prefix : {"mixamorig:", "mixamorig12:", ""}) {
    const ImportedRig imported =
        Import({Save("X Bot.fbx", MixamoFbx{.prefix = prefix, .skin = true, .frames = 1}.Text()),
                Save("Bow.fbx", MixamoFbx{}.Text()),
                Save("Bow (1).FBX", MixamoFbx{.prefix = "mixamorig1:"}.Text()),
                Save("Révérence.fbx", MixamoFbx{.prefix = ""}.Text()),
                Save("Walking.fbx", MixamoFbx{.prefix = "mixamorig_", .speed = 1.5}.Text())});
    ASSERT_THAT(ClipNames(imported.rig),
                ElementsAre("X Bot", "Bow", "Bow (1)", "Révérence", "Walking"));
    EXPECT_THAT(imported.warnings, IsEmpty());
    for (const int clip : {1, 2, 3}) {
      EXPECT_THAT(PoseOfBone(imported.rig, prefix + "Head", 1, clip).position,
                  IsAt(0, 1.1 + 0.2 * std::sqrt(3), 0.2));
    }
    EXPECT_THAT(PoseOfBone(imported.rig, prefix + "Head", 1, 4).position, IsAt(0, 1.5, 1.5));
  }
}

TEST_F(MixamoTest, AFileWithoutSkinCanGiveTheSkeleton) {
  const ImportedRig imported =
      Import({Save("Bow.fbx", MixamoFbx{}.Text()),
              Save("Bot.fbx", MixamoFbx{.prefix = "", .skin = true}.Text())});
  EXPECT_THAT(BoneNames(imported.rig), Contains("mixamorig:Hips"));
  EXPECT_THAT(ClipNames(imported.rig), ElementsAre("Bow", "Bot"));
  EXPECT_THAT(imported.warnings, IsEmpty());
}

TEST_F(MixamoTest, ClipsMoveACharacterThatWentThroughBlenderToGltf) {
  const std::string character = GltfBuilder().Text(R"('skins': [{'joints': [0, 1, 2]}], 'nodes': [
      {'name': 'mixamorig:Hips', 'translation': [0, 0, -100], 'rotation': [-0.7071068, 0, 0, 0.7071068], 'children': [1]},
      {'name': 'mixamorig:Spine', 'translation': [0, 10, 0], 'children': [2]},
      {'name': 'mixamorig:Head', 'translation': [0, 40, 0]},
      {'name': 'Armature', 'scale': [0.01, 0.01, 0.01], 'rotation': [0.7071068, 0, 0, 0.7071068], 'children': [0]}])");
  const ImportedRig imported =
      Import({Save("bot.gltf", character), Save("Walking.fbx", MixamoFbx{.speed = 1.5}.Text())});
  EXPECT_THAT(PoseOfBone(imported.rig, "mixamorig:Head", 1).position, IsAt(0, 1.5, 1.5));
}

TEST_F(MixamoTest, AFolderGivesItsSkinnedCharacterFirst) {
  const auto walk = Save("Walking.fbx", MixamoFbx{.speed = 1}.Text());
  const auto bow = Save("Bow.FBX", MixamoFbx{}.Text());
  Save("._Bow.FBX", "a resource fork");
  Save("notes.txt", "");
  EXPECT_THAT(AssetsInFolder(walk.parent_path()).value(), ElementsAre(walk, bow));
  const auto bot = Save("Y Bot.fbx", MixamoFbx{.skin = true, .frames = 1}.Text());
  EXPECT_THAT(AssetsInFolder(walk.parent_path()).value(), ElementsAre(bot, bow, walk));

  std::filesystem::create_directory(walk.parent_path() / "empty");
  EXPECT_THAT(AssetsInFolder(walk.parent_path() / "empty").status().ToString(),
              HasSubstr("empty: the folder has no .glb"));
}

}  // namespace
}  // namespace posewire
