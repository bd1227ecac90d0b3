#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

#include <cstdint>

#include "tests/client/import/fixture.h"

namespace posewire {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

class GltfMeshesTest : public ImportTest {
 protected:
  GltfMeshesTest() { options().meshes = true; }

  static GltfBuilder Square() {
    GltfBuilder gltf;
    gltf.Floats({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}, 3);
    return gltf;
  }
};

TEST_F(GltfMeshesTest, ReadsASkinWithItsHeaviestInfluencesFirst) {
  GltfBuilder gltf;
  gltf.Floats({0, 0, 0, 1, 0, 0, 0, 1, 0}, 3);
  gltf.View(Packed<uint8_t>({0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0}));
  gltf.Accessor("'bufferView': 1, 'componentType': 5121, 'count': 3, 'type': 'VEC4'");
  gltf.Floats({1, 3, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}, 4);
  std::vector<float> binds(32);
  binds[13] = -2;
  gltf.Floats(binds, 16);
  const std::string file = gltf.Glb(R"(
      'meshes': [{'primitives': [{'attributes': {'POSITION': 0, 'JOINTS_0': 1, 'WEIGHTS_0': 2}}]}],
      'nodes': [{'name': 'body', 'mesh': 0, 'skin': 0}, {'name': 'hand'}, {'name': 'arm', 'children': [1]}],
      'skins': [{'joints': [1, 2], 'inverseBindMatrices': 3}])");
  const std::vector<Mesh> meshes = Import("a.glb", file).meshes;
  ASSERT_EQ(meshes.size(), 1);
  const Mesh& mesh = meshes[0];
  EXPECT_FALSE(mesh.rigid);
  EXPECT_EQ(mesh.joints[0].bone, 1);
  EXPECT_THAT(mesh.joints[0].to_bone.position, IsAt(0, -2, 0));
  EXPECT_THAT(mesh.vertices[0].influences[0], FieldsAre(1, 0.75));
  EXPECT_THAT(mesh.vertices[0].influences[1], FieldsAre(0, 0.25));
  EXPECT_THAT(mesh.triangles, ElementsAre(ElementsAre(0, 1, 2)));

  options().meshes = false;
  EXPECT_THAT(Import("a.glb", file).meshes, IsEmpty());
}

TEST_F(GltfMeshesTest, APropHangsOnABoneOfItsOwn) {
  const ImportedRig imported = Import("a.glb", Square().Glb(R"(
      'meshes': [{'primitives': [{'mode': 5, 'attributes': {'POSITION': 0}}]}],
      'nodes': [{'name': 'hand', 'children': [1]}, {'name': 'flag', 'mesh': 0, 'translation': [0, 0, 4]},
                {'name': 'floor', 'mesh': 0}], 'skins': [{'joints': [0]}])"));
  const std::vector<Mesh>& meshes = imported.meshes;
  ASSERT_EQ(meshes.size(), 1);
  EXPECT_TRUE(meshes[0].rigid);
  EXPECT_EQ(imported.rig.bones(meshes[0].joints[0].bone).name(), "flag");
  EXPECT_THAT(meshes[0].joints[0].to_bone.position, IsAt(0, 0, 0));
  EXPECT_THAT(RestOfBone(imported.rig, "flag").position, IsAt(0, 0, 4));
  EXPECT_THAT(meshes[0].triangles, ElementsAre(ElementsAre(0, 1, 2), ElementsAre(1, 3, 2)));
}

TEST_F(GltfMeshesTest, DecodesDraco) {
  draco::TriangleSoupMeshBuilder soup;
  soup.Start(1);
  const int id = soup.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  const std::array<float, 9> corners = {0, 0, 0, 2, 0, 0, 0, 3, 0};
  soup.SetAttributeValuesForFace(id, draco::FaceIndex(0), corners.data(), &corners[3], &corners[6]);
  draco::EncoderBuffer packed;
  ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*soup.Finalize(), &packed).ok());

  GltfBuilder gltf;
  gltf.View({packed.data(), packed.size()});
  gltf.Accessor("'componentType': 5126, 'count': 3, 'type': 'VEC3'");
  gltf.Accessor("'componentType': 5123, 'count': 3, 'type': 'SCALAR'");
  const std::vector<Mesh> meshes = Import("a.glb", gltf.Glb(R"('nodes': [{'mesh': 0}],
      'meshes': [{'primitives': [{'indices': 1, 'attributes': {'POSITION': 0}, 'extensions':
          {'KHR_draco_mesh_compression': {'bufferView': 0, 'attributes': {'POSITION': 0}}}}]}])"))
                                       .meshes;
  ASSERT_EQ(meshes.size(), 1);
  std::vector<Vec3> points;
  for (const uint32_t i : meshes[0].triangles.at(0))
    points.push_back(meshes[0].vertices[i].position);
  EXPECT_THAT(points, testing::UnorderedElementsAre(IsAt(0, 0, 0), IsAt(2, 0, 0), IsAt(0, 3, 0)));
}

TEST_F(GltfMeshesTest, ABrokenMeshIsOnlyAWarning) {
  GltfBuilder gltf = Square();
  gltf.Floats({0, 1, 9}, 1);
  const ImportedRig imported = Import("a.glb", gltf.Glb(R"(
      'meshes': [{'primitives': [{'indices': 1, 'attributes': {'POSITION': 0}}]}],
      'nodes': [{'name': 'a', 'mesh': 0}, {'name': 'b', 'mesh': 0}])"));
  EXPECT_THAT(imported.meshes, IsEmpty());
  EXPECT_THAT(imported.warnings,
              ElementsAre(testing::HasSubstr("\"a\", \"b\": a triangle's vertex")));
}

TEST_F(GltfMeshesTest, IntegersMayBeWrittenWithAPointOrAnExponent) {
  const ImportedRig imported = Import("a.glb", Square().Glb(R"('nodes': [{'mesh': 0.0}],
      'meshes': [{'primitives': [{'mode': 0.5e1, 'attributes': {'POSITION': 0.0}}]}])"));
  ASSERT_EQ(imported.meshes.size(), 1);
  EXPECT_THAT(imported.meshes[0].triangles,
              ElementsAre(ElementsAre(0, 1, 2), ElementsAre(1, 3, 2)));
}

}  // namespace
}  // namespace posewire
