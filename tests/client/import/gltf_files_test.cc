#include "absl/strings/str_format.h"
#include "tests/client/import/fixture.h"

namespace posewire {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class GltfFilesTest : public ImportTest {
 protected:
  static GltfBuilder Data() {
    GltfBuilder gltf;
    gltf.Floats({0, 1}, 1);
    gltf.Floats({0, 0, 0, 1, 2, 3}, 3);
    return gltf;
  }

  static std::string Members() {
    return "'nodes': [{'name': 'arm'}], 'animations': [" + OneChannelClip("a", 0, "translation") +
           "]";
  }

  void ExpectRead(const std::string& name, const std::string& bytes) const {
    const ImportedRig imported = Import(name, bytes);
    EXPECT_THAT(PoseOfBone(imported.rig, "arm", 1).position, IsAt(1, 2, 3)) << name;
    EXPECT_THAT(imported.warnings, IsEmpty());
  }
};

TEST_F(GltfFilesTest, ReadsEachFormHoweverItWasSavedOrNamed) {
  const std::string text = Data().Text(Members());
  ExpectRead("plain.gltf", text);
  ExpectRead("HÉROS 1.GLB", Data().Glb(Members()));
  ExpectRead("really_binary.gltf", Data().Glb(Members()));
  ExpectRead("marked.gltf", "\xEF\xBB\xBF" + text);
  ExpectRead("little.gltf", AsUtf16(text, false));
  ExpectRead("big.gltf", AsUtf16(text, true));
  EXPECT_THAT(Refusal("unmarked.gltf", AsUtf16(text, false).substr(2)),
              HasSubstr("no byte order mark"));
  ExpectRead("any_type.gltf", Edited(text, "application/octet-stream", "application/x-mine"));
}

TEST_F(GltfFilesTest, NamesComeOutAsUtf8) {
  const std::string text = Data().Text(Members());
  EXPECT_THAT(Refusal("a.gltf", Edited(text, "arm", "\xE9paule\x80")), HasSubstr("is not UTF-8"));
  const std::string wide = Edited(AsUtf16(text, false), std::string("a\0r\0m\0", 6),
                                  std::string("\x55\x81\x3E\xD8\xB4\xDD"));
  EXPECT_THAT(BoneNames(Import("a.gltf", wide).rig), ElementsAre("腕🦴"));
}

TEST_F(GltfFilesTest, FindsSideFilesWhetherOrNotTheirNamesAreEscaped) {
  Save("a b+é.bin", Data().binary());
  Save("100%25.bin", Data().binary());
  ExpectRead("escaped.gltf", Data().Text(Members(), "a%20b+%C3%A9.bin"));
  ExpectRead("raw.gltf", Data().Text(Members(), "a b+é.bin"));
  ExpectRead("percent.gltf", Data().Text(Members(), "100%25.bin"));
}

TEST_F(GltfFilesTest, NamesASideFileThatIsMissingCutOffOrRemote) {
  EXPECT_THAT(Refusal("a.gltf", Data().Text(Members(), "gone.bin")),
              HasSubstr("\"gone.bin\": no such file"));
  Save("short.bin", Data().binary().substr(0, 20));
  EXPECT_THAT(Refusal("a.gltf", Data().Text(Members(), "short.bin")),
              HasSubstr("\"short.bin\" is cut off"));
  const std::string absolute = Save("whole.bin", Data().binary());
  for (const std::string& uri : {"file://" + absolute, absolute, "%2F" + absolute}) {
    EXPECT_THAT(Refusal("a.gltf", Data().Text(Members(), uri)),
                HasSubstr("only files beside the asset"));
  }
}

TEST_F(GltfFilesTest, NothingAboutLooksOrMeshesCausesARefusal) {
  GltfBuilder gltf = Data();
  gltf.View("sixsix", ", 'byteStride': 6");
  gltf.Accessor(
      "'componentType': 5123, 'count': 3, 'type': 'SCALAR', 'min': [NaN], 'max': [Infinity]");
  ExpectRead("a.glb", gltf.Glb(Members() + R"(,
      'extensionsRequired': ['KHR_draco_mesh_compression', 'KHR_texture_basisu', 'EXT_texture_webp',
                             'KHR_mesh_quantization', 'ACME_fur'],
      'images': [{'uri': 'missing.ktx2'}, {'bufferView': 99}, {}], 'textures': [7], 'cameras': [{}],
      'materials': [{'emissiveFactor': [1]}], 'extensions': {'KHR_lights_punctual': {'lights': [{}]}},
      'meshes': [{'primitives': [{'indices': 2, 'attributes': {'POSITION': 40},
                  'extensions': {'KHR_draco_mesh_compression': {'bufferView': 2}}}]}, null])"));
}

TEST_F(GltfFilesTest, RefusesAFileCutAtAnyPoint) {
  for (const std::string& whole : {Data().Glb(Members()), Data().Text(Members())}) {
    for (size_t size = 4; size < whole.size(); ++size) {
      EXPECT_THAT(ReadHere("a.glb", whole.substr(0, size)).ToString(), HasSubstr("cut off"))
          << size;
    }
  }
}

TEST_F(GltfFilesTest, SaysWhatAFileIsWhenItIsNoAsset) {
  EXPECT_THAT(Refusal("a.glb", ""), HasSubstr("empty"));
  EXPECT_THAT(Refusal("a.glb", "<html>"), HasSubstr("not a glTF file"));
  EXPECT_THAT(Refusal("a.glb", "version https://git-lfs..."), HasSubstr("git lfs pull"));
  EXPECT_THAT(Refusal("a.blend", "BLENDER"), HasSubstr(".glb, .gltf, .fbx"));
  EXPECT_THAT(Refusal("a.gltf", R"({"asset": {"version": "1.0"}})"), HasSubstr("glTF 1.0"));
  EXPECT_THAT(Refusal("a.gltf", "{\n\"asset\": oops}"), HasSubstr("line 2"));
  EXPECT_THAT(Refusal("a.gltf", "{\"extras\": " + std::string(100'000, '[')), HasSubstr("nested"));
  EXPECT_THAT(Refusal({Save("a.glb", "").parent_path()}), HasSubstr("folder"));
  const std::vector<std::filesystem::path> missing = {Save("a.glb", "").replace_filename("b.glb")};
  EXPECT_EQ(ImportAssets(missing).status().code(), absl::StatusCode::kNotFound);
  EXPECT_TRUE(IsAssetPath("walk.FBX"));
  EXPECT_FALSE(IsAssetPath("hero.yaml"));
}

TEST_F(GltfFilesTest, RefusesASideFileCutAtAnyPointEvenPastTheKeys) {
  GltfBuilder gltf = Data();
  gltf.View("the mesh");
  for (size_t size = 0; size < gltf.binary().size(); ++size) {
    Save("a.bin", gltf.binary().substr(0, size));
    EXPECT_THAT(ReadHere("a.gltf", gltf.Text(Members(), "a.bin")).ToString(), HasSubstr("cut off"))
        << size;
  }
}

TEST_F(GltfFilesTest, ReadsEveryFormOfUriThatTheSpecificationAllows) {
  std::string escaped;
  const GltfBuilder gltf = Data();
  for (const unsigned char byte : gltf.binary()) absl::StrAppendFormat(&escaped, "%%%02x", byte);
  ExpectRead("escaped.gltf", Data().Text(Members(), "data:application/gltf-buffer," + escaped));
  ExpectRead("capitals.gltf", Edited(Data().Text(Members()), "data:", " DATA:"));
  Save("a.bin", Data().binary());
  ExpectRead("spaced.gltf", Data().Text(Members(), " ./a.bin "));
}

TEST_F(GltfFilesTest, ReadsALaterVersionUnlessItNeedsALaterReader) {
  const auto of_version = [](const char* version) {
    return Edited(Data().Text(Members()), R"("2.0")", version);
  };
  ExpectRead("a.gltf", of_version(R"("2.1", "minVersion": "2.0")"));
  EXPECT_THAT(Refusal("a.gltf", of_version(R"("2.1", "minVersion": "2.1")")),
              HasSubstr("a reader of glTF 2.1"));
  EXPECT_THAT(Refusal("a.gltf", of_version(R"("20.0")")), HasSubstr("glTF 20.0"));
}

TEST_F(GltfFilesTest, AChunkOfAnUnknownTypeIsNotTheBuffer) {
  const std::string glb = Edited(Data().Glb(Members()), std::string("BIN\0", 4), "BINX");
  EXPECT_THAT(Refusal("a.glb", glb), HasSubstr("nor a binary chunk"));
}

TEST_F(GltfFilesTest, RefusesMembersThatWouldBeMisread) {
  const std::string text = Data().Text(Members());
  EXPECT_THAT(Refusal("a.gltf", Edited(text, R"("LINEAR")", "1")),
              HasSubstr("interpolation must be text"));
  EXPECT_THAT(Refusal("a.gltf", Edited(text, R"("count")", R"("normalized": 1, "count")")),
              HasSubstr("must be true or false"));
  EXPECT_THAT(Refusal("a.gltf", Edited(text, "VEC3", "MAT2")), HasSubstr("MAT2"));
}

}  // namespace
}  // namespace posewire
