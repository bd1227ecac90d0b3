#include <meshoptimizer.h>

#include <cmath>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "tests/client/import/fixture.h"

namespace posewire {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::FloatNear;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;

class GltfClipsTest : public ImportTest {
 protected:
  static std::string OneNode(const std::string& clips) {
    return "'nodes': [{'name': 'arm'}], 'animations': [" + clips + "]";
  }

  static GltfBuilder Keyed(const std::vector<float>& times, const std::vector<float>& values,
                           int width) {
    GltfBuilder gltf;
    gltf.Floats(times, 1);
    gltf.Floats(values, width);
    return gltf;
  }

  v1::Clip ClipOf(const GltfBuilder& gltf, const std::string& members) const {
    const v1::Rig rig = Import("a.glb", gltf.Glb(members)).rig;
    return rig.clips().empty() ? v1::Clip() : rig.clips(0);
  }

  v1::Keys KeysOf(const GltfBuilder& gltf, const std::string& path) const {
    const v1::Clip clip = ClipOf(gltf, OneNode(OneChannelClip("a", 0, path)));
    return clip.tracks().empty() ? v1::Keys() : clip.tracks(0).keys();
  }

  // Two rotations, packed as gltfpack does. `first_byte` is the codec's mark and version.
  static GltfBuilder Meshopt(const std::string& extension, unsigned char first_byte) {
    const std::vector<float> rotations = {0, 0, 0, 1, 0, kHalfRoot, 0, kHalfRoot};
    std::vector<int16_t> filtered(8);
    meshopt_encodeFilterQuat(filtered.data(), 2, 8, 16, rotations.data());
    meshopt_encodeVertexVersion(0);  // The one that every release of the library decodes.
    std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(2, 8));
    packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), filtered.data(), 2, 8));
    packed[0] = first_byte;
    GltfBuilder gltf;
    gltf.Floats({0, 1}, 1);
    gltf.View(Packed(packed),
              absl::StrCat(", 'extensions': {'", extension, "': {'buffer': 0, 'byteOffset': 8, ",
                           "'byteLength': ", packed.size(), ", 'byteStride': 8, 'count': 2, ",
                           "'mode': 'ATTRIBUTES', 'filter': 'QUATERNION'}}"));
    gltf.Accessor(
        "'bufferView': 1, 'componentType': 5122, 'normalized': true, 'count': 2, "
        "'type': 'VEC4'");
    return gltf;
  }
};

TEST_F(GltfClipsTest, KeepsKeysAsTheyAreAndLastsUntilTheLast) {
  const std::vector<float> flipped = {0, 0, 0, 1, 0, -kHalfRoot, 0, -kHalfRoot};
  const GltfBuilder gltf = Keyed({0.5, 1.25}, flipped, 4);
  const v1::Clip clip = ClipOf(gltf, OneNode(OneChannelClip("a", 0, "rotation", "STEP")));
  EXPECT_EQ(clip.duration(), 1.25);
  ASSERT_EQ(clip.tracks_size(), 1);
  EXPECT_EQ(clip.tracks(0).property(), v1::PROPERTY_ROTATION);
  EXPECT_EQ(clip.tracks(0).keys().interpolation(), v1::INTERPOLATION_CONSTANT);
  EXPECT_THAT(clip.tracks(0).keys().times(), ElementsAre(0.5, 1.25));
  EXPECT_THAT(clip.tracks(0).keys().values(), ElementsAreArray(flipped));
}

TEST_F(GltfClipsTest, KeepsCubicTangentsAndClipsOfNoLength) {
  const std::vector<float> values = {1, 2, 3, 4, 5, 6, 7, 8, 9};
  const v1::Clip clip =
      ClipOf(Keyed({0}, values, 3), OneNode(OneChannelClip("a", 0, "scale", "CUBICSPLINE")));
  EXPECT_EQ(clip.duration(), 0);
  ASSERT_EQ(clip.tracks_size(), 1);
  EXPECT_EQ(clip.tracks(0).keys().interpolation(), v1::INTERPOLATION_CUBIC);
  EXPECT_THAT(clip.tracks(0).keys().values(), ElementsAreArray(values));
}

TEST_F(GltfClipsTest, NormalisesEveryIntegerType) {
  const auto read = [&](const std::string& bytes, int type) {
    GltfBuilder gltf;
    gltf.Floats({0}, 1);
    gltf.View(bytes);
    gltf.Accessor(absl::StrCat("'bufferView': 1, 'normalized': true, 'count': 1, 'type': 'VEC4', ",
                               "'componentType': ", type));
    return KeysOf(gltf, "rotation").values();
  };
  EXPECT_THAT(read(Packed<int8_t>({-128, -127, 0, 127}), 5120), ElementsAre(-1, -1, 0, 1));
  EXPECT_THAT(read(Packed<uint8_t>({0, 51, 0, 255}), 5121), ElementsAre(0, 0.2F, 0, 1));
  EXPECT_THAT(read(Packed<int16_t>({-32768, 0, 0, 32767}), 5122), ElementsAre(-1, 0, 0, 1));
  EXPECT_THAT(read(Packed<uint16_t>({0, 13107, 0, 65535}), 5123), ElementsAre(0, 0.2F, 0, 1));
}

TEST_F(GltfClipsTest, ReadsInterleavedData) {
  GltfBuilder gltf;
  gltf.View(Packed<float>({0, 1, 2, 3, 0.5, 4, 5, 6}), ", 'byteStride': 16");
  gltf.Accessor("'bufferView': 0, 'componentType': 5126, 'count': 2, 'type': 'SCALAR'");
  gltf.Accessor(
      "'bufferView': 0, 'byteOffset': 4.0, 'componentType': 5126, 'count': 2, 'type': 'VEC3'");
  const v1::Keys keys = KeysOf(gltf, "translation");
  EXPECT_THAT(keys.times(), ElementsAre(0, 0.5));
  EXPECT_THAT(keys.values(), ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST_F(GltfClipsTest, AppliesSparseValuesOverAViewOrOverZeros) {
  const auto sparse = [](const std::string& base, uint8_t index) {
    GltfBuilder gltf;
    gltf.Floats({0, 1}, 1);
    gltf.View(Packed<float>({1, 1, 1, 2, 2, 2}));
    gltf.View(Packed<uint8_t>({index}));
    gltf.View(Packed<float>({7, 8, 9}));
    gltf.Accessor(base +
                  R"('componentType': 5126, 'count': 2, 'type': 'VEC3', 'sparse': {'count': 1,
        'indices': {'bufferView': 2, 'componentType': 5121}, 'values': {'bufferView': 3}})");
    return gltf;
  };
  EXPECT_THAT(KeysOf(sparse("'bufferView': 1, ", 1), "scale").values(),
              ElementsAre(1, 1, 1, 7, 8, 9));
  EXPECT_THAT(KeysOf(sparse("", 1), "scale").values(), ElementsAre(0, 0, 0, 7, 8, 9));
  EXPECT_THAT(Refusal("a.glb", sparse("", 2).Glb(OneNode(OneChannelClip("a", 0, "scale")))),
              HasSubstr("sparse index 2"));
}

TEST_F(GltfClipsTest, DecodesMeshoptUnderEitherName) {
  for (const char* extension : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
    EXPECT_THAT(
        KeysOf(Meshopt(extension, 0xA0), "rotation").values(),
        Pointwise(FloatNear(1e-4), std::vector<float>{0, 0, 0, 1, 0, kHalfRoot, 0, kHalfRoot}));
  }
}

TEST_F(GltfClipsTest, RefusesByNameWhatItCannotDecode) {
  const std::string members = OneNode(OneChannelClip("a", 0, "rotation"));
  EXPECT_THAT(Refusal("a.glb", Meshopt("KHR_meshopt_compression", 0xAF).Glb(members)),
              HasSubstr("KHR_meshopt_compression"));
  const GltfBuilder packed = Meshopt("ACME_zip", 0xA0);
  const std::string required = ", 'extensionsRequired': ['ACME_zip']";
  EXPECT_THAT(Refusal("a.glb", packed.Glb(members + required)), HasSubstr("ACME_zip"));
  const std::string on_sampler =
      Edited(members, "'input'", "'extensions': {'ACME_zip': {}}, 'input'");
  EXPECT_THAT(Refusal("a.glb", Keyed({0}, {0, 0, 0, 1}, 4).Glb(on_sampler + required)),
              HasSubstr("ACME_zip"));
}

TEST_F(GltfClipsTest, MorphWeightsBecomeCurvesNamedAfterTheirTargets) {
  const v1::Clip clip = ClipOf(Keyed({0, 1}, {0, 0.25, 1, 0.75}, 1), R"(
      'meshes': [{'primitives': [], 'extras': {'targetNames': ['smile', 'blink']}}, {'primitives': []}],
      'nodes': [{'name': 'face', 'mesh': 0}, {'name': 'teeth', 'mesh': 0}, {'name': 'cape', 'mesh': 1}],
      'animations': [{'samplers': [{'input': 0, 'output': 1}], 'channels': [
          {'sampler': 0, 'target': {'node': 0, 'path': 'weights'}},
          {'sampler': 0, 'target': {'node': 1, 'path': 'weights'}},
          {'sampler': 0, 'target': {'node': 2, 'path': 'weights'}}]}])");
  std::vector<std::string> names;
  for (const v1::CurveTrack& curve : clip.curves()) names.push_back(curve.name());
  ASSERT_THAT(names,
              ElementsAre("smile", "blink", "teeth.smile", "teeth.blink", "cape.0", "cape.1"));
  EXPECT_THAT(clip.curves(0).keys().values(), ElementsAre(0, 1));
  EXPECT_THAT(clip.curves(1).keys().values(), ElementsAre(0.25, 0.75));
}

TEST_F(GltfClipsTest, CubicMorphWeightsAreTakenApartByTarget) {
  const v1::Clip clip = ClipOf(Keyed({0}, {1, 2, 3, 4, 5, 6}, 1),
                               OneNode(OneChannelClip("a", 0, "weights", "CUBICSPLINE")));
  ASSERT_EQ(clip.curves_size(), 2);
  EXPECT_THAT(clip.curves(1).keys().values(), ElementsAre(2, 4, 6));
}

TEST_F(GltfClipsTest, FollowsPointersAtNodesAndSkipsOtherChannels) {
  GltfBuilder gltf = Keyed({1}, {1, 2, 3}, 3);
  gltf.Floats({2}, 1);
  const auto pointer = [](int sampler, const char* to) {
    return absl::StrCat("{'sampler': ", sampler, ", 'target': {'path': 'pointer', 'extensions': ",
                        "{'KHR_animation_pointer': {'pointer': '", to, "'}}}}, ");
  };
  const ImportedRig imported = Import(
      "a.glb",
      gltf.Glb("'extensionsRequired': ['KHR_animation_pointer'], " +
               OneNode("{'samplers': [{'input': 0, 'output': 1}, {'input': 2, 'output': 2}], "
                       "'channels': [" +
                       pointer(0, "/nodes/0/translation") + pointer(1, "/nodes/0/weights/3") +
                       pointer(1, "/materials/0/alphaCutoff") +
                       "{'sampler': 0, 'target': {'path': 'scale'}}]}")));
  EXPECT_THAT(PoseOfBone(imported.rig, "arm", 1).position, IsAt(1, 2, 3));
  EXPECT_EQ(imported.rig.clips(0).tracks_size(), 1);
  EXPECT_EQ(imported.rig.clips(0).curves(0).name(), "arm.3");
  EXPECT_THAT(imported.notes, Says("neither a node nor a morph weight: 2"));
  EXPECT_THAT(imported.warnings, IsEmpty());
}

TEST_F(GltfClipsTest, TheLastOfTwoChannelsForOneTargetWins) {
  GltfBuilder gltf = Keyed({0}, {1, 1, 1}, 3);
  gltf.Floats({2, 2, 2}, 3);
  const ImportedRig imported = Import("a.glb", gltf.Glb(OneNode(R"(
      {'samplers': [{'input': 0, 'output': 1}, {'input': 0, 'output': 2}], 'channels': [
          {'sampler': 0, 'target': {'node': 0, 'path': 'translation'}},
          {'sampler': 1, 'target': {'node': 0, 'path': 'translation'}}]})")));
  EXPECT_EQ(imported.rig.clips(0).tracks_size(), 1);
  EXPECT_THAT(PoseOfBone(imported.rig, "arm", 0).position, IsAt(2, 2, 2));
  EXPECT_THAT(imported.warnings, Says("several channels"));
}

TEST_F(GltfClipsTest, ClipsKeepTheirOrderAndGetDistinctNames) {
  const std::string clips = "{'name': 'run'}, {}, {'name': 'run'}, {'name': 'run_2'}";
  EXPECT_THAT(ClipNames(Import("fox.glb", GltfBuilder().Glb(OneNode(clips))).rig),
              ElementsAre("run", "fox_1", "run_3", "run_2"));
}

TEST_F(GltfClipsTest, RefusesBrokenKeysNamingTheClipAndBone) {
  const auto refusal = [&](const GltfBuilder& gltf, const std::string& path) {
    return Refusal("a.glb", gltf.Glb(OneNode(OneChannelClip("wave", 0, path))));
  };
  EXPECT_THAT(refusal(Keyed({0}, {1, NAN, 1}, 3), "scale"),
              HasSubstr("clip \"wave\": the scale of bone \"arm\" holds NaN"));
  EXPECT_THAT(refusal(Keyed({NAN}, {1, 1, 1}, 3), "scale"), HasSubstr("key at NaN"));
  EXPECT_THAT(refusal(Keyed({4000}, {1, 1, 1}, 3), "scale"), HasSubstr("3600"));
  EXPECT_THAT(refusal(Keyed({2, 1}, {0, 0}, 1), "weights"), HasSubstr("at 1 s after one at 2 s"));
  EXPECT_THAT(refusal(Keyed({0}, {0, 0, 0, 0}, 4), "rotation"), HasSubstr("no length"));
  EXPECT_THAT(refusal(Keyed({0, 1}, {1, 1, 1}, 3), "scale"), HasSubstr("2 times"));
  EXPECT_THAT(refusal(Keyed({0}, {1, 1, 1}, 3), "rotation"), HasSubstr("3 numbers an element"));
}

TEST_F(GltfClipsTest, RefusesIndicesAndSizesOutOfRange) {
  const std::string good = Keyed({0}, {1, 1, 1}, 3).Text(OneNode(OneChannelClip("a", 0, "scale")));
  const std::vector<std::array<std::string, 3>> cases = {
      {"\"node\": 0", "\"node\": 3", "node 3"},
      {"\"sampler\": 0", "\"sampler\": 3", "sampler 3"},
      {"\"output\": 1", "\"output\": 3", "accessor 3"},
      {"\"bufferView\": 1", "\"bufferView\": 3", "buffer view 3"},
      {"\"buffer\": 0", "\"buffer\": 3", "buffer 3"},
      {"\"count\": 1", "\"count\": 3", "runs past the end"},
      {"\"count\": 1", "\"count\": 2000000000", "runs past the end"},
      {R"("bufferView": 0, "componentType": 5126, "count": 1)",
       R"("componentType": 5126, "count": 100000000)", "too large"},
      {"\"byteOffset\": 4", "\"byteOffset\": -4", "bufferViews[1].byteOffset"},
      {"\"byteOffset\": 4", "\"byteOffset\": 8", "cut off"},
      {"LINEAR", "BEZIER", "BEZIER"},
  };
  for (const auto& [from, to, cause] : cases) {
    EXPECT_THAT(Refusal("a.gltf", Edited(good, from, to)), HasSubstr(cause));
  }
}

}  // namespace
}  // namespace posewire
