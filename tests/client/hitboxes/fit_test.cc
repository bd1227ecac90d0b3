#include "client/hitboxes/fit.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "client/demo/demo.h"
#include "client/import/import.h"
#include "core/base/messages.h"
#include "core/runtime/math/portable.h"

namespace posewire {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;

// Each bone is the child of the one before, one metre up its Y.
v1::Rig Chain(const std::vector<std::string>& names) {
  v1::Rig rig;
  for (const std::string& name : names) {
    v1::Bone* bone = rig.add_bones();
    bone->set_name(name);
    if (rig.bones_size() == 1) continue;
    bone->set_parent(rig.bones_size() - 2);
    bone->mutable_position()->set_y(1);
  }
  return rig;
}

void AddQuad(const std::array<Vec3, 4>& corners, Mesh& mesh) {
  const auto first = static_cast<uint32_t>(mesh.vertices.size());
  for (const Vec3& corner : corners) mesh.vertices.push_back({corner, {{{0, 1}}}});
  mesh.triangles.insert(mesh.triangles.end(),
                        {{first, first + 1, first + 2}, {first, first + 2, first + 3}});
}

// The surface of a capsule about Y, placed in a bone's space.
Mesh CapsuleMesh(int bone, double half_length, double radius, const Transform& place = {}) {
  constexpr int kSteps = 23;
  const auto point = [&](int row, int column) {
    const double latitude = kPi * row / kSteps;
    const double longitude = 2 * kPi * column / kSteps;
    return Vec3{Sin(latitude) * Cos(longitude), Cos(latitude), Sin(latitude) * Sin(longitude)} *
               radius +
           Vec3{0, Cos(latitude) > 0 ? half_length : -half_length, 0};
  };
  Mesh mesh{.joints = {{bone, ToAffine(place)}}};
  for (int row = 0; row < kSteps; ++row) {
    for (int i = 0; i < kSteps; ++i) {
      AddQuad({point(row, i), point(row, i + 1), point(row + 1, i + 1), point(row + 1, i)}, mesh);
    }
  }
  return mesh;
}

std::vector<std::string> NamesOf(const HitboxProposal& proposal) {
  std::vector<std::string> names;
  names.reserve(proposal.hitboxes.size());
  for (const v1::Hitbox& hitbox : proposal.hitboxes) names.push_back(hitbox.name());
  return names;
}

v1::Hitbox OnlyHitbox(const v1::Rig& rig, const std::vector<Mesh>& meshes) {
  const HitboxProposal proposal = FitHitboxes(rig, meshes);
  EXPECT_TRUE(proposal.fitted_to_mesh);
  EXPECT_EQ(proposal.hitboxes.size(), 1);
  return proposal.hitboxes.empty() ? v1::Hitbox() : proposal.hitboxes[0];
}

ImportedRig ImportDemo() {
  const std::vector<std::filesystem::path> files = {testing::TempDir() + "posewire-fit-" +
                                                    std::to_string(getpid()) + ".glb"};
  std::ofstream(files[0], std::ios::binary) << DemoCharacterGlb();
  absl::StatusOr<ImportedRig> imported = ImportAssets(files, {.meshes = true});
  std::filesystem::remove(files[0]);
  return std::move(imported).value();
}

TEST(FitTest, ABallGetsASphereInItsBonesSpace) {
  v1::Rig rig = Chain({"root", "mixamorig:Head"});
  Write(Vec3{100, 100, 100}, rig.mutable_bones(0)->mutable_scale());
  const v1::Hitbox hitbox = OnlyHitbox(rig, {CapsuleMesh(1, 0, 0.2, {{0.1, 0.3, 0}})});
  EXPECT_EQ(hitbox.name(), "Head");
  EXPECT_EQ(hitbox.bone(), "mixamorig:Head");
  EXPECT_NEAR(hitbox.sphere().radius(), 0.2, 0.005);
  EXPECT_LT(Length(ToVec3(hitbox.sphere().center()) - Vec3{0.1, 0.3, 0}), 0.005);
}

TEST(FitTest, ALimbGetsACapsuleAlongItWhateverTheBonesAxes) {
  const Quat askew = Normalized({0.3, 0.1, 0.4, 1});
  const v1::Hitbox hitbox = OnlyHitbox(Chain({"arm"}), {CapsuleMesh(0, 0.3, 0.1, {{}, askew})});
  const Vec3 axis = ToVec3(hitbox.capsule().b()) - ToVec3(hitbox.capsule().a());
  EXPECT_NEAR(std::abs(Dot(axis, Rotate(askew, {0, 1, 0}))), 0.6, 0.05);
  EXPECT_NEAR(hitbox.capsule().radius(), 0.1, 0.01);
}

TEST(FitTest, AFlatWingGetsABoxOfSomeThickness) {
  Mesh wing{.joints = {{0}}};
  AddQuad({{{0, 0, 0}, {2, 0, 0}, {2, 0, 1}, {0, 0, 1}}}, wing);
  const v1::Hitbox::Box box = OnlyHitbox(Chain({"wing"}), {wing}).box();
  EXPECT_LT(Length(ToVec3(box.half_extents()) - Vec3{1, 0.04, 0.5}), 0.05);
  EXPECT_GT(box.half_extents().y(), 0);
  EXPECT_FALSE(box.has_rotation());
}

TEST(FitTest, SmallPartsGoIntoTheirParent) {
  const std::vector meshes = {CapsuleMesh(0, 0, 1), CapsuleMesh(1, 0, 0.05),
                              CapsuleMesh(2, 0, 0.05)};
  EXPECT_EQ(OnlyHitbox(Chain({"hand", "finger", "nail"}), meshes).bone(), "hand");
}

TEST(FitTest, RigidMeshesCountOnlyWhereNothingIsSkinned) {
  std::vector meshes = {CapsuleMesh(0, 0, 1), CapsuleMesh(1, 0, 1)};
  meshes[1].rigid = true;
  EXPECT_THAT(NamesOf(FitHitboxes(Chain({"arm", "shield"}), meshes)), ElementsAre("arm"));
  meshes[0].rigid = true;
  EXPECT_THAT(NamesOf(FitHitboxes(Chain({"a:part", "b:part"}), meshes)),
              ElementsAre("part", "part_2"));
}

TEST(FitTest, TheDemoGetsItsBodyPartsAndNoPropOrToes) {
  const ImportedRig hero = ImportDemo();
  const HitboxProposal proposal = FitHitboxes(hero.rig, hero.meshes);
  const std::vector<std::string> names = NamesOf(proposal);
  EXPECT_THAT(names, IsSupersetOf({"hips", "chest", "head", "upper_arm_l", "forearm_r", "hand_l",
                                   "thigh_r", "shin_l", "foot_r"}));
  EXPECT_THAT(names, Not(Contains(testing::AnyOf("root", "sword", "toe_l"))));
  const v1::Hitbox& shin = *std::ranges::find(proposal.hitboxes, "shin_l", &v1::Hitbox::name);
  EXPECT_NEAR(shin.capsule().radius(), 0.07, 0.015);
}

TEST(FitTest, WithoutAMeshCapsulesFollowTheBones) {
  const HitboxProposal proposal = FitHitboxes(ImportDemo().rig, {});
  EXPECT_FALSE(proposal.fitted_to_mesh);
  ASSERT_THAT(NamesOf(proposal), IsSupersetOf({"spine", "head", "thigh_l", "shin_l"}));
  EXPECT_THAT(NamesOf(proposal), Not(Contains(testing::AnyOf("root", "plume_1"))));
  const auto named = [&](const char* name) {
    return *std::ranges::find(proposal.hitboxes, name, &v1::Hitbox::name);
  };
  EXPECT_NEAR(named("thigh_l").capsule().b().y(), -0.43, 0.001);
  EXPECT_GT(named("spine").capsule().radius(), named("thigh_l").capsule().radius());
  EXPECT_GT(named("thigh_l").capsule().radius(), named("shin_l").capsule().radius());
  EXPECT_NEAR(named("head").sphere().radius(), 0.11, 0.02);
}

TEST(FitTest, ALoneOrFlattenedBoneGetsNothing) {
  EXPECT_THAT(FitHitboxes(Chain({"head"}), {}).hitboxes, IsEmpty());
  v1::Rig rig = Chain({"a", "b"});
  Write(Vec3{1, 1, 0}, rig.mutable_bones(0)->mutable_scale());
  const std::vector meshes = {CapsuleMesh(1, 0, 1)};
  EXPECT_THAT(FitHitboxes(rig, meshes).hitboxes, IsEmpty());
}

}  // namespace
}  // namespace posewire
