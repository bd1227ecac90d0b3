#include "tests/client/import/fixture.h"

namespace posewire {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pointee;

class GltfSurfaceTest : public ImportTest {
 protected:
  GltfSurfaceTest() { options().meshes = true; }

  // A triangle of material 0. Accessors 1 to 3 are normals, UVs and colours; view 4 is an image.
  Mesh Triangle(const std::string& attributes, const std::string& members) const {
    GltfBuilder gltf;
    gltf.Floats({0, 0, 0, 1, 0, 0, 0, 1, 0}, 3);
    gltf.Floats({0, 0, 1, 0, 0, 1, 0, 1, 0}, 3);
    gltf.Floats({0, 0, 1, 0, 0, 1}, 2);
    gltf.Floats({1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1}, 4);
    gltf.View("PNG!");
    const ImportedRig imported = Import(
        "a.glb", gltf.Glb("'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [{'material': 0, "
                          "'attributes': {'POSITION': 0, " +
                          attributes + "}}]}], " + members));
    EXPECT_THAT(imported.warnings, IsEmpty());
    return imported.meshes.at(0);
  }
};

TEST_F(GltfSurfaceTest, AMorphTargetFollowsItsOwnCurveAndAnOldVrmsExpression) {
  GltfBuilder gltf;
  gltf.Floats({0, 0, 0, 1, 0, 0, 0, 1, 0}, 3);
  gltf.Floats({0, 0, 0, 0, 0, 2, 0, 0, 0}, 3);
  const ImportedRig imported = Import("a.vrm", gltf.Glb(R"('nodes': [{'mesh': 0}],
      'meshes': [{'weights': [0.5], 'extras': {'targetNames': ['grin']},
                  'primitives': [{'attributes': {'POSITION': 0}, 'targets': [{'POSITION': 1}]}]}],
      'extensions': {'VRM': {'blendShapeMaster': {'blendShapeGroups': [
          {'name': 'Joy', 'presetName': 'joy', 'binds': [{'mesh': 0, 'index': 0, 'weight': 25}]},
          {'name': 'Other', 'binds': [{'mesh': 1, 'index': 0}]}]}}})"));
  const Mesh::MorphTarget& target = imported.meshes.at(0).morph_targets.at(0);
  EXPECT_THAT(target.drivers,
              ElementsAre(testing::FieldsAre("grin", 1), testing::FieldsAre("happy", 0.25)));
  EXPECT_EQ(target.rest_weight, 0.5);
  EXPECT_THAT(target.offsets, ElementsAre(testing::FieldsAre(1, ElementsAre(0, 0, 2))));
}

TEST_F(GltfSurfaceTest, ReadsNormalsColoursAndATransformedTexture) {
  const Mesh mesh = Triangle("'NORMAL': 1, 'TEXCOORD_1': 2, 'COLOR_0': 3", R"(
      'materials': [{'alphaMode': 'MASK', 'pbrMetallicRoughness': {
          'baseColorFactor': [1, 0.5, 0.25, 1], 'metallicFactor': 0.25,
          'baseColorTexture': {'index': 0, 'texCoord': 1, 'extensions':
              {'KHR_texture_transform': {'offset': [1, 0], 'scale': [2, 4]}}}}}],
      'textures': [{'source': 0}], 'images': [{'bufferView': 4}])");
  EXPECT_THAT(mesh.normals, ElementsAre(0, 0, 1, 0, 0, 1, 0, 1, 0));
  EXPECT_THAT(mesh.colours, ElementsAre(1, 0, 0, 0, 1, 0, 0, 0, 1));
  EXPECT_THAT(mesh.uvs, ElementsAre(1, 0, 3, 0, 1, 4));
  EXPECT_THAT(mesh.material.colour, ElementsAre(1, 0.5, 0.25, 1));
  EXPECT_EQ(mesh.material.metallic, 0.25);
  EXPECT_EQ(mesh.material.alpha_cutoff, 0.5);
  EXPECT_THAT(mesh.material.image, Pointee(std::string("PNG!")));
}

TEST_F(GltfSurfaceTest, ABrokenSurfaceCostsOnlyItsLooks) {
  const Mesh mesh = Triangle("'NORMAL': 2, 'TEXCOORD_0': 2, 'COLOR_0': 99", R"(
      'materials': [{'alphaMode': 7, 'extensions': [], 'pbrMetallicRoughness':
          {'baseColorFactor': 'red', 'baseColorTexture': {'index': 1e30}}}], 'textures': {})");
  EXPECT_EQ(mesh.triangles.size(), 1);
  EXPECT_THAT(mesh.normals, IsEmpty());
  EXPECT_THAT(mesh.colours, IsEmpty());
  EXPECT_THAT(mesh.material.colour, ElementsAre(1, 1, 1, 1));
  EXPECT_TRUE(mesh.material.textured);
  EXPECT_EQ(mesh.material.image, nullptr);
}

}  // namespace
}  // namespace posewire
