#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "tests/client/import/fixture.h"

namespace posewire {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class GltfSkeletonTest : public ImportTest {
 protected:
  static std::string File(const std::string& members) {
    GltfBuilder gltf;
    gltf.Floats({0}, 1);
    gltf.Floats({1, 2, 3}, 3);
    return gltf.Text(members);
  }

  ImportedRig Nodes(const std::string& members) const { return Import("a.gltf", File(members)); }

  // Imports a node with this matrix, and checks that it stands exactly there.
  v1::Rig ExpectExact(const Affine& m) const {
    std::vector<double> numbers;
    for (const Vec3& c : {m.x, m.y, m.z, m.position})
      numbers.insert(numbers.end(), {c.x, c.y, c.z, 0});
    numbers.back() = 1;
    v1::Rig rig =
        Nodes("'nodes': [{'name': 'm', 'matrix': [" + absl::StrJoin(numbers, ",") + "]}]").rig;
    const Affine got = RestOfBone(rig, "m");
    for (const auto column : {&Affine::x, &Affine::y, &Affine::z, &Affine::position}) {
      EXPECT_THAT(got.*column, IsAt((m.*column).x, (m.*column).y, (m.*column).z));
    }
    return rig;
  }
};

TEST_F(GltfSkeletonTest, BonesAreJointsOfAllSkinsAnimatedNodesAndTheirAncestorsAndThenAttachments) {
  const v1::Rig rig = Nodes(R"('nodes': [
      {'name': 'hand'}, {'name': 'camera'}, {'name': 'arm', 'children': [0, 6]},
      {'name': 'armature', 'children': [2, 1]}, {'name': 'door'}, {'name': 'tail'}, {'name': 'ring'}],
      'skins': [{'joints': [0, 2]}, {'joints': [5]}],
      'animations': [)" + OneChannelClip("open", 4, "translation") +
                            "]")
                          .rig;
  ASSERT_THAT(BoneNames(rig), ElementsAre("armature", "arm", "hand", "door", "tail", "ring"));
  EXPECT_FALSE(rig.bones(0).has_parent());
  EXPECT_EQ(rig.bones(2).parent(), 1);
  EXPECT_EQ(rig.clips(0).tracks(0).bone(), 3);
}

TEST_F(GltfSkeletonTest, PropsAndEmptiesOnBonesAreBonesButSkinnedMeshesAreNot) {
  const v1::Rig rig = Nodes(R"('nodes': [
      {'name': 'hand', 'translation': [1, 0, 0], 'children': [1, 3]},
      {'name': 'sword', 'translation': [0, 1, 0], 'children': [2]},
      {'name': 'tip', 'translation': [0, 0, 1]}, {'name': 'glove', 'skin': 0}],
      'skins': [{'joints': [0]}])")
                          .rig;
  EXPECT_THAT(BoneNames(rig), ElementsAre("hand", "sword", "tip"));
  EXPECT_THAT(RestOfBone(rig, "tip").position, IsAt(1, 1, 1));
}

TEST_F(GltfSkeletonTest, OnlyTheDefaultSceneAndItsClipsCount) {
  const std::string file =
      R"('nodes': [{'name': 'a'}, {'name': 'a', 'translation': [1, 0, 0]}, {'name': 'loose'}],
      'scenes': [{'nodes': [0]}, {'nodes': [1]}], 'animations': [)" +
      OneChannelClip("first", 0, "scale") + "," + OneChannelClip("second", 1, "scale") + "]";
  const ImportedRig imported = Nodes(file + ", 'scene': 1");
  EXPECT_THAT(BoneNames(imported.rig), ElementsAre("a"));
  EXPECT_THAT(RestOfBone(imported.rig, "a").position, IsAt(1, 0, 0));
  EXPECT_THAT(ClipNames(imported.rig), ElementsAre("second"));
  EXPECT_THAT(imported.notes, Says(R"(outside its default scene: "a", "loose")"));
  EXPECT_THAT(ClipNames(Nodes(file).rig), ElementsAre("first"));
  EXPECT_THAT(Refusal("a.gltf", File(file + ", 'scene': 2")), HasSubstr("names scene 2"));
}

TEST_F(GltfSkeletonTest, ANodeThatIsInNoSceneCountsIfItMoves) {
  const v1::Rig rig =
      Nodes(R"('nodes': [{'name': 'a'}, {'name': 'loose'}], 'scenes': [{'nodes': [0]}],
      'animations': [)" +
            OneChannelClip("a", 1, "scale") + "]")
          .rig;
  EXPECT_THAT(BoneNames(rig), ElementsAre("a", "loose"));
}

TEST_F(GltfSkeletonTest, ASkinInTheSceneBringsItsJoints) {
  EXPECT_THAT(BoneNames(Nodes(R"('nodes': [{'skin': 0}, {'name': 'hips'}, {'name': 'other'}],
      'skins': [{'joints': [1]}, {'joints': [2]}], 'scenes': [{'nodes': [0]}])")
                            .rig),
              ElementsAre("hips"));
}

TEST_F(GltfSkeletonTest, OfTwoSkeletonsWithTheSameNamesOneKeepsThemAll) {
  // The rider sits on the horse's hips, and two skins share the horse.
  const std::string nodes = R"('nodes': [
      {'name': 'hips', 'children': [1, 3]}, {'name': 'hips', 'children': [2]},
      {'name': 'head', 'translation': [0, 1, 0]}, {'name': 'head', 'translation': [0, 0, 1]}],
      'skins': [{'joints': [0]}, {'joints': [1, 2]}, {'joints': [0, 3]}])";
  EXPECT_THAT(BoneNames(Nodes(nodes).rig), ElementsAre("hips", "hips_2", "head_2", "head"));
  EXPECT_THAT(
      BoneNames(Nodes(nodes + ", 'animations': [" + OneChannelClip("a", 2, "scale") + "]").rig),
      ElementsAre("hips_2", "hips", "head", "head_2"));
}

TEST_F(GltfSkeletonTest, AClipWithoutKeysForAMorphTargetHoldsItsDefaultWeight) {
  const auto curves = [&](const std::string& node) {
    const v1::Rig rig = Nodes("'nodes': [{'mesh': 0" + node + R"(}], 'meshes': [{'primitives': [],
        'weights': [0.8, 0], 'extras': {'targetNames': ['smile', 'blink']}}], 'animations': [)" +
                              OneChannelClip("a", 0, "scale") + "]")
                            .rig;
    std::vector<std::string> held;
    for (const v1::CurveTrack& curve : rig.clips().at(0).curves()) {
      held.push_back(absl::StrCat(curve.name(), " ", absl::StrJoin(curve.keys().values(), " ")));
    }
    return held;
  };
  EXPECT_THAT(curves(""), ElementsAre("smile 0.8"));
  EXPECT_THAT(curves(", 'weights': [0, 0.5]"), ElementsAre("blink 0.5"));
}

TEST_F(GltfSkeletonTest, AClipFromAnotherFileHoldsTheBodysDefaultWeights) {
  const std::string body =
      "'nodes': [{'name': 'a', 'mesh': 0}], 'meshes': [{'primitives': [], 'weights': [0.5]}]";
  const std::string clip =
      "'nodes': [{'name': 'a'}], 'animations': [" + OneChannelClip("a", 0, "scale") + "]";
  const v1::Rig rig = Import({Save("body.gltf", File(body)), Save("clip.gltf", File(clip))}).rig;
  EXPECT_THAT(rig.clips().at(0).curves().at(0).keys().values(), ElementsAre(0.5));
}

TEST_F(GltfSkeletonTest, AncestorsThatAreNotJointsKeepTheirScaleAndRotation) {
  const v1::Rig rig = Nodes(R"('nodes': [
      {'name': 'top', 'scale': [2, 3, -1], 'rotation': [0, 0, 0.7071068, 0.7071068], 'children': [1]},
      {'name': 'joint', 'translation': [1, 1, 1]}], 'skins': [{'joints': [1]}])")
                          .rig;
  EXPECT_THAT(RestOfBone(rig, "joint").position, IsAt(-3, 2, -1));
}

TEST_F(GltfSkeletonTest, AJointKeepsASharedNameAndNoRenamingTakesAnothersName) {
  const ImportedRig imported = Nodes(R"('nodes': [
      {'name': 'hip', 'children': [1]}, {'name': 'hip', 'children': [2, 3, 4, 5]},
      {'name': 'hip_2'}, {}, {'name': 'node_3'}, {'name': 'hip'}],
      'skins': [{'joints': [1, 2, 3, 4, 5]}])");
  EXPECT_THAT(BoneNames(imported.rig),
              ElementsAre("hip_4", "hip", "hip_2", "node_3_2", "node_3", "hip_3"));
  EXPECT_THAT(imported.notes, Says("hip_4"));
}

TEST_F(GltfSkeletonTest, MatricesDecomposeExactlyWithMirrorsAndFlattenedAxes) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp)
  const auto any = [&] { return static_cast<double>(random() % 2001) / 1000 - 1; };
  for (int i = 0; i < 60; ++i) {
    Vec3 scale{any(), any(), any()};
    if (i % 4 == 0) scale.y = 0;
    if (i % 6 == 0) scale.x = 0;
    if (i % 10 == 0) scale.z = 0;
    const Quat rotation = Normalized({any(), any(), any(), i % 7 == 0 ? 0 : any()});
    EXPECT_EQ(ExpectExact(ToAffine({{any(), any(), any()}, rotation, scale})).bones_size(), 1);
  }
}

TEST_F(GltfSkeletonTest, AShearedMatrixBecomesTwoBones) {
  for (const double mirror : {1, -1}) {
    const v1::Rig rig = ExpectExact({{mirror, 0.2, 0}, {0.5, 2, 0.1}, {0.3, -0.4, 0.7}, {1, 2, 3}});
    EXPECT_THAT(BoneNames(rig), ElementsAre("m_shear", "m"));
  }
}

TEST_F(GltfSkeletonTest, AHugeSceneKeepsOnlyWhatMoves) {
  const std::string nodes =
      "'nodes': [" + absl::StrJoin(std::vector<std::string>(4097, "{}"), ",") + "]";
  const ImportedRig imported =
      Nodes(nodes + ", 'animations': [" + OneChannelClip("a", 7, "scale") + "]");
  EXPECT_THAT(BoneNames(imported.rig), ElementsAre("node_7"));
  EXPECT_THAT(imported.warnings, Says("4097 nodes"));
}

TEST_F(GltfSkeletonTest, OverridesConvertRestPoseKeysAndTangents) {
  GltfBuilder gltf;
  gltf.Floats({0}, 1);
  gltf.Floats({0, 0, 100, 0, 100, 200, 100, 0, 0}, 3);
  options().metres_per_unit = 0.01;
  options().up_axis = UpAxis::kZ;
  const ImportedRig imported =
      Import("a.gltf",
             gltf.Text(R"('nodes': [{'name': 'hips', 'translation': [0, 0, 100], 'children': [1]},
                             {'name': 'head', 'translation': [0, 0, 50]}], 'animations': [)" +
                       OneChannelClip("a", 0, "translation", "CUBICSPLINE") + "]"));
  EXPECT_THAT(RestOfBone(imported.rig, "head").position, IsAt(0, 1.5, 0));
  EXPECT_THAT(RestOfBone(imported.rig, "head").x, IsAt(1, 0, 0));
  EXPECT_THAT(imported.rig.clips(0).tracks(0).keys().values(),
              testing::Pointwise(testing::FloatNear(1e-6), {0, 1, 0, 0, 2, -1, 1, 0, 0}));
  EXPECT_THAT(imported.notes, ElementsAre(HasSubstr("0.01 m"), HasSubstr("Z up")));
}

TEST_F(GltfSkeletonTest, RefusesBrokenNodesByCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"'nodes': []", "no skeleton"},
      {"'nodes': [{'children': [0]}]", "cycle"},
      {"'nodes': [{}, {'children': [2]}, {'children': [1, 0]}]", "cycle"},
      {"'nodes': [{'children': [2]}, {'children': [2]}, {}]", "two parents"},
      {"'nodes': [{'children': [5]}]", "nodes[0].children names node 5"},
      {"'nodes': [{'children': ['1']}, {}]", "nodes[0].children[0] must be a whole number"},
      {"'nodes': [{}], 'skins': [{'joints': [1]}]", "skins[0].joints names node 1"},
      {"'nodes': [{'translation': [1, 2]}]", "nodes[0].translation must be a list of 3"},
      {"'nodes': [{'scale': [1, NaN, 1]}]", "nodes[0].scale holds NaN"},
      {"'nodes': [{'name': 'a', 'rotation': [0, 0, 0, 0]}]", "rotation of no length"},
      {"'nodes': [{'name': 'a', 'translation': [0, 1e30, 0]}]", "bone \"a\" holds 1e+30"},
      {"'nodes': [7]", "nodes[0] must be a JSON object"},
  };
  for (const auto& [members, cause] : cases) {
    EXPECT_THAT(Refusal("a.gltf", File(members)), HasSubstr(cause));
  }
}

TEST_F(GltfSkeletonTest, RefusesShearInTheMatrixOfAnAnimatedNode) {
  const std::string file = File(
      "'nodes': [{'name': 'arm', 'matrix': [1,0,0,0, 0.5,1,0,0, 0,0,1,0, "
      "0,0,0,1]}], 'animations': [" +
      OneChannelClip("a", 0, "translation") + "]");
  EXPECT_THAT(Refusal("a.gltf", file), HasSubstr("\"arm\" have shear at rest"));
}

}  // namespace
}  // namespace posewire
