#include "tests/client/import/fixture.h"
#include "tests/support_assets/fbx_builder.h"

namespace posewire {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pointee;

class FbxSurfaceTest : public ImportTest {
 protected:
  FbxSurfaceTest() { options().meshes = true; }

  // The fixture's square as two triangles, which share the points 0 and 2.
  ImportedRig Square(const std::string& layers, const std::string& objects = "",
                     const std::string& connections = "") const {
    ArmFbx fbx;
    fbx.AddMesh("", "25");
    fbx.objects += objects;
    fbx.connections += connections;
    return Import("a.fbx",
                  Edited(fbx.Text(), "a: 0,1,2,-4\n}\n", "a: 0,1,-3,0,2,-4\n}\n" + layers));
  }
};

constexpr char kFbxUvs[] = R"(LayerElementUV: 0 {
MappingInformationType: "ByPolygonVertex"
ReferenceInformationType: "IndexToDirect"
UV: *4 {
a: 0,0,1,0.25
}
UVIndex: *6 {
a: 0,1,1,0,1,0
}
}
)";

TEST_F(FbxSurfaceTest, APointBecomesAVertexForEachOfItsNormals) {
  const std::string normals = R"(LayerElementNormal: 0 {
MappingInformationType: "ByPolygon"
ReferenceInformationType: "Direct"
Normals: *6 {
a: 0,0,2,0,1,0
}
}
)";
  const Mesh creased = Square(normals).meshes.at(0);
  ASSERT_EQ(creased.vertices.size(), 6);
  for (const uint32_t vertex : creased.triangles.at(0))
    EXPECT_EQ(creased.normals.at(3 * vertex + 2), 1);
  for (const uint32_t vertex : creased.triangles.at(1))
    EXPECT_EQ(creased.normals.at(3 * vertex + 1), 1);

  const Mesh damaged = Square(Edited(normals, "0,0,2,0,1,0", "0,0,2")).meshes.at(0);
  EXPECT_EQ(damaged.vertices.size(), 4);
  EXPECT_THAT(damaged.normals, IsEmpty());
}

TEST_F(FbxSurfaceTest, EachMaterialHasItsPolygonsAndItsColourOrEmbeddedTexture) {
  const ImportedRig imported = Square(
      std::string(kFbxUvs) + "LayerElementMaterial: 0 {\nMaterials: *2 {\na: 1,0\n}\n}\n",
      R"(Material: 30, "Material::red", "" {
Properties70: {
P: "DiffuseColor", "Color", "", "A",1,0,0.5
}
}
Material: 31, "Material::skin", "" {
}
Texture: 32, "Texture::", "" {
RelativeFilename: "gone.png"
}
Video: 33, "Video::", "Clip" {
Content: ,
 "UE5H",
 "IQ=="
}
)",
      "C: \"OO\",30,20\nC: \"OO\",31,20\nC: \"OP\",32,31, \"DiffuseColor\"\nC: \"OO\",33,32\n");
  ASSERT_EQ(imported.meshes.size(), 2);
  EXPECT_THAT(imported.meshes[0].material.colour, ElementsAre(1, 0, 0.5, 1));
  EXPECT_THAT(imported.meshes[0].vertices.at(2).position, IsAt(0, 1, 0));
  EXPECT_THAT(imported.meshes[1].material.image, Pointee(std::string("PNG!")));
  EXPECT_THAT(imported.meshes[1].uvs, ElementsAre(0, 1, 1, 0.75, 1, 0.75));
}

TEST_F(FbxSurfaceTest, ReadsOnlyImagesAndFindsThemBesideTheFile) {
  const auto named = [&](const std::string& path) {
    return Square(kFbxUvs,
                  "Material: 31, \"Material::\", \"\" {\n}\nTexture: 32, \"Texture::\", \"\" "
                  "{\nFileName: \"" +
                      path + "\"\n}\n",
                  "C: \"OO\",31,20\nC: \"OP\",32,31, \"DiffuseColor\"\n");
  };
  const std::filesystem::path image = Save("dye.PNG", "PNG!");
  Save("notes.txt", "private");
  const ImportedRig found = named("D:\\art\\dye.PNG");
  EXPECT_THAT(found.meshes.at(0).material.image, Pointee(std::string("PNG!")));
  EXPECT_THAT(found.side_files, testing::Contains(image));
  EXPECT_EQ(named("notes.txt").meshes.at(0).material.image, nullptr);
}

TEST_F(FbxSurfaceTest, ABlendShapeMovesItsPointsInMetres) {
  const ImportedRig imported = Square("",
                                      "Geometry: 26, \"Geometry::smile\", \"Shape\" {\nIndexes: *2 "
                                      "{\na: 2,9\n}\nVertices: *6 {\na: 0,0,50,1,1,1\n}\n}\n",
                                      "C: \"OO\",26,25\n");
  const Mesh::MorphTarget& target = imported.meshes.at(0).morph_targets.at(0);
  EXPECT_EQ(target.drivers.at(0).curve, "smile");
  EXPECT_EQ(target.rest_weight, 0.25);
  ASSERT_EQ(target.offsets.size(), 1);
  EXPECT_EQ(target.offsets[0].vertex, 2);
  EXPECT_THAT(target.offsets[0].by, ElementsAre(0, 0, 0.5));
}

TEST_F(FbxSurfaceTest, AFurtherFileIsKeptAsASourceWithTheSameCuts) {
  const std::filesystem::path more = Save("more.fbx", ArmFbx().Text());
  options().clips = {{"half", "more", 1.0 / 30}};
  const ImportedRig imported = Import({Save("a.fbx", ArmFbx().Text()), more});
  ASSERT_EQ(imported.sources.size(), 1);
  EXPECT_EQ(imported.sources[0].file, more);
  EXPECT_THAT(ClipNames(imported.sources[0].rig), ElementsAre("half"));
  EXPECT_EQ(imported.sources[0].rig.clips(0).duration(), imported.rig.clips(1).duration());
}

}  // namespace
}  // namespace posewire
