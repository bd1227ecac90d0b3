#include "posewire/poses.h"

#include "absl/strings/str_cat.h"
#include "core/base/messages.h"
#include "core/runtime/math/transform.h"
#include "posewire/error.h"
#include "tests/client/sdk/either_client.h"
#include "tests/support/near.h"

namespace posewire::test {
namespace {

// The arm is mirrored, and the head scaled unevenly and with a scale of its own. Nothing shears.
constexpr char kScaledRig[] = R"(
rig:
  bones:
    - {name: root}
    - {name: spine, parent: 0, position: [0, 1, 0], rotation: [0.2, 0.9, 0.1, 0.3], scale: [2, 2, 2]}
    - {name: head, parent: 1, position: [0, 0.5, 0], rotation: [0.9, 0, 0.1, -0.2], scale: [1, 3, 0.5]}
    - {name: arm, parent: 1, position: [0.25, 0.25, 0], rotation: [0, 0.1, 0.9, 0.1], scale: [-1, 1, 1]}
  clips: {name: idle, duration: 1}
name: scaled
)";

constexpr char kScaledGraph[] = R"(
graph:
  parameters: {name: swell, float: 0}
  nodes:
    - {id: idle, clip: {name: idle}}
    - id: swollen
      gradual_scale_joints: {input: idle, chain_start: head, alpha: swell, curve: {keys: {value: 1.5}}}
  output: swollen
name: walker
rig: scaled
)";

Vec3 AsVec3(const std::array<float, 3>& v) { return {v[0], v[1], v[2]}; }

class PosesTest : public EitherClient {
 protected:
  void SetUp() override {
    EitherClient::SetUp();
    Must(client().UploadRig(Yaml(kScaledRig), nullptr));
    Must(client().UploadGraph(Yaml(kScaledGraph)));
    Match::Create(client(), "match")
        .Step(
            "{character: 1, spawn: {}}, {character: 2, spawn: {}}, {character: 2, set: {swell: 1}},"
            "{character: 2, move: {position: [30, 0, -7], rotation: [0, 0.6, 0, 0.8]}}");
  }

  v1::QueryResult Ask(const std::string& query) {
    return Must(client().Query(Yaml("{session: match, queries: {" + query + "}}"))).results(0);
  }

  v1::PoseBatch Packed(const std::string& space, const std::string& encoding) {
    return Ask(absl::StrCat("packed_poses: {space: ", space, ", encoding: ", encoding, "}"))
        .packed_poses()
        .batches(0);
  }

  // Both characters' bones in turn.
  std::vector<v1::NamedTransform> Plain(const std::string& space) {
    std::vector<v1::NamedTransform> bones;
    for (const int character : {1, 2}) {
      const v1::Pose pose =
          Ask(absl::StrCat("pose: {character: ", character, ", space: ", space, "}")).pose();
      bones.insert(bones.end(), pose.bones().begin(), pose.bones().end());
    }
    return bones;
  }
};
POSEWIRE_TEST_EITHER_CLIENT(PosesTest);

// What the encoding keeps of a plain bone's scale, and of its own scale.
std::pair<Vec3, Vec3> KeptScales(const v1::NamedTransform& bone, const std::string& encoding) {
  const Vec3 scale = ToVec3(bone.scale());
  const Vec3 own = bone.has_own_scale() ? ToVec3(bone.own_scale()) : kUnitScale;
  if (encoding == "floats") return {scale, own};
  if (encoding == "matrices") return {scale, kUnitScale};
  return {encoding == "quantized" ? scale * own : kUnitScale, kUnitScale};
}

TEST_P(PosesTest, EveryEncodingDecodesToThePlainPoseInBothForms) {
  ASSERT_THAT(ToVec3(Plain("local")[6].own_scale()), IsNear({1.5, 1.5, 1.5}));
  // Reused, so that anything left of the last encoding would show.
  std::vector<BoneTransform> transforms;
  std::vector<BoneMatrix> matrices;
  for (const std::string space : {"local", "model", "world"}) {
    const std::vector<v1::NamedTransform> plain = Plain(space);
    for (const std::string encoding : {"floats", "rigid_floats", "matrices", "quantized"}) {
      Must(DecodeTransforms(Packed(space, encoding), &transforms));
      Must(DecodeMatrices(Packed(space, encoding), &matrices));
      ASSERT_EQ(transforms.size(), 8);
      ASSERT_EQ(matrices.size(), 8);
      const double metres = encoding == "quantized" ? 1e-3 : 1e-5;
      const double degrees = encoding == "quantized" ? 0.1 : 1e-3;
      for (size_t i = 0; i < plain.size(); ++i) {
        SCOPED_TRACE(absl::StrCat(space, " ", encoding, " ", i));
        const auto [scale, own_scale] = KeptScales(plain[i], encoding);
        const Transform wanted{ToVec3(plain[i].position()), ToQuat(plain[i].rotation()), scale};
        const auto [x, y, z, w] = transforms[i].rotation;
        EXPECT_THAT(AsVec3(transforms[i].position), IsNear(wanted.position, metres));
        EXPECT_THAT((Quat{x, y, z, w}), IsRotation(wanted.rotation, degrees));
        EXPECT_THAT(AsVec3(transforms[i].scale), IsNear(scale, 1e-4));
        EXPECT_THAT(AsVec3(transforms[i].own_scale), IsNear(own_scale, 1e-4));

        const Affine matrix = ToAffine(wanted);
        const double arc = degrees * kRadiansPerDegree * Length(scale);
        EXPECT_THAT(AsVec3(matrices[i].position), IsNear(wanted.position, metres));
        EXPECT_THAT(AsVec3(matrices[i].axes[0]), IsNear(matrix.x, arc));
        EXPECT_THAT(AsVec3(matrices[i].axes[1]), IsNear(matrix.y, arc));
        EXPECT_THAT(AsVec3(matrices[i].axes[2]), IsNear(matrix.z, arc));
      }
    }
  }
}

TEST_P(PosesTest, ABatchNamesItsEncodingAndSpace) {
  const v1::PoseBatch asked = Packed("local", "matrices");
  EXPECT_EQ(asked.encoding(), v1::ENCODING_MATRICES);
  EXPECT_EQ(asked.space(), v1::SPACE_LOCAL);
  const v1::PoseBatch by_default = Ask("packed_poses: {}").packed_poses().batches(0);
  EXPECT_EQ(by_default.encoding(), v1::ENCODING_FLOATS);
  EXPECT_EQ(by_default.space(), v1::SPACE_MODEL);
}

TEST_P(PosesTest, ABatchWhoseSizesDisagreeIsRefusedAndLeavesNoBones) {
  const auto fault = [](const v1::PoseBatch& batch) {
    std::vector<BoneTransform> transforms(1);
    std::vector<BoneMatrix> matrices(1);
    const absl::Status status = DecodeTransforms(batch, &transforms);
    EXPECT_EQ(DecodeMatrices(batch, &matrices), status);
    EXPECT_EQ(transforms.size() + matrices.size(), 0);
    return ErrorOf(status).field();
  };
  for (const std::string encoding : {"floats", "rigid_floats", "matrices", "quantized"}) {
    SCOPED_TRACE(encoding);
    const v1::PoseBatch good = Packed("model", encoding);
    v1::PoseBatch batch = good;
    batch.mutable_data()->pop_back();
    EXPECT_EQ(fault(batch), "data");
    *batch.mutable_data() = good.data() + "x";
    EXPECT_EQ(fault(batch), "data");
    batch = good;
    batch.set_bone_count(0x80000004);
    EXPECT_EQ(fault(batch), "data");
    batch = good;
    batch.set_bone_size(16);
    EXPECT_EQ(fault(batch), "bone_size");
  }
  EXPECT_EQ(fault({}), "encoding");
}

}  // namespace
}  // namespace posewire::test
