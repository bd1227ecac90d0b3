// The character is tested as its users get it: written to a file and imported.
#include "client/demo/demo.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdint>
#include <fstream>
#include <map>

#include "client/import/import.h"
#include "core/base/messages.h"

namespace posewire {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

using BoneMatrices = std::map<std::string, Affine>;

const ImportedRig& Hero() {
  static const ImportedRig kHero = [] {
    const std::vector<std::filesystem::path> files = {testing::TempDir() + "posewire-demo-" +
                                                      std::to_string(getpid()) + ".glb"};
    std::ofstream(files[0], std::ios::binary) << DemoCharacterGlb();
    absl::StatusOr<ImportedRig> imported = ImportAssets(files, {.meshes = true});
    std::filesystem::remove(files[0]);
    return std::move(imported).value();
  }();
  return kHero;
}

// Every key of the clip in model space. All its tracks have the same times.
std::vector<BoneMatrices> Frames(const std::string& name) {
  const v1::Rig& rig = Hero().rig;
  const v1::Clip& clip = *std::ranges::find(rig.clips(), name, &v1::Clip::name);
  std::vector<BoneMatrices> frames(clip.tracks(0).keys().times_size());
  for (int key = 0; key < std::ssize(frames); ++key) {
    std::vector<Transform> local;
    for (const v1::Bone& bone : rig.bones()) {
      local.push_back({ToVec3(bone.position()), ToQuat(bone.rotation())});
    }
    for (const v1::Track& track : clip.tracks()) {
      const auto& v = track.keys().values();
      if (track.property() == v1::PROPERTY_POSITION) {
        local[track.bone()].position = {v[3 * key], v[3 * key + 1], v[3 * key + 2]};
      } else {
        local[track.bone()].rotation = {v[4 * key], v[4 * key + 1], v[4 * key + 2], v[4 * key + 3]};
      }
    }
    for (int i = 0; i < rig.bones_size(); ++i) {
      const v1::Bone& bone = rig.bones(i);
      const Affine parent = bone.has_parent()
                                ? frames[key][rig.bones(static_cast<int>(bone.parent())).name()]
                                : Affine{};
      frames[key][bone.name()] = parent * ToAffine(local[i]);
    }
  }
  return frames;
}

// The two points that a foot rolls on, each with a height of 0 when it is on the ground.
std::array<Vec3, 2> Contacts(const BoneMatrices& frame, const std::string& side) {
  return {TransformPoint(frame.at("foot" + side), {0, -0.08, -0.06}),
          frame.at("toe" + side).position - Vec3{0, 0.025, 0}};
}

bool Grounded(const Vec3& contact) { return contact.y < 1e-5; }

bool Airborne(const BoneMatrices& frame) {
  return std::ranges::none_of(Contacts(frame, "_l"), Grounded) &&
         std::ranges::none_of(Contacts(frame, "_r"), Grounded);
}

Vec3 SwordTip(const BoneMatrices& frame) { return TransformPoint(frame.at("sword"), {0, 0.85, 0}); }

// The furthest that a point on any bone is from itself in the other pose, travel aside.
double Apart(const BoneMatrices& a, const BoneMatrices& b) {
  const Vec3 travel = b.at("root").position - a.at("root").position;
  const Vec3 point{0.1, 0.2, 0.3};
  double most = 0;
  for (const auto& [name, matrix] : a) {
    most = std::max(
        most, Length(TransformPoint(matrix, point) + travel - TransformPoint(b.at(name), point)));
  }
  return most;
}

TEST(DemoTest, HasTheSameBytesEverywhere) {
  uint64_t hash = 0xCBF29CE484222325;  // FNV-1a.
  for (const char c : DemoCharacterGlb()) hash = (hash ^ static_cast<uint8_t>(c)) * 0x100000001B3;
  EXPECT_EQ(hash, 10373005353312489930U)
      << "Update this only if you meant to change the character.";
}

TEST(DemoTest, ImportsCleanlyWithAllItsClips) {
  std::vector<std::string> names;
  for (const v1::Clip& clip : Hero().rig.clips()) names.push_back(clip.name());
  EXPECT_THAT(names, ElementsAre("idle", "walk", "run", "jump", "attack", "flinch", "aim", "aim_up",
                                 "aim_down", "aim_left", "aim_right"));
  EXPECT_THAT(Hero().warnings, IsEmpty());
  EXPECT_THAT(Hero().notes, IsEmpty());
}

TEST(DemoTest, StandsOnTheGroundAsTallAsAMan) {
  double lowest = 1;
  double helmet = 0;
  for (const Mesh& mesh : Hero().meshes) {
    if (mesh.rigid) continue;
    for (const Mesh::Vertex& vertex : mesh.vertices) {
      lowest = std::min(lowest, vertex.position.y);
      if (Hero().rig.bones(mesh.joints[vertex.influences[0].joint].bone).name() == "head") {
        helmet = std::max(helmet, vertex.position.y);
      }
    }
  }
  EXPECT_NEAR(lowest, 0, 0.001);
  EXPECT_NEAR(helmet, 1.8, 0.001);
}

TEST(DemoTest, FeetNeitherSlideNorSink) {
  for (const char* clip : {"idle", "walk", "run", "jump", "attack", "flinch", "aim"}) {
    const std::vector<BoneMatrices> frames = Frames(clip);
    for (const char* side : {"_l", "_r"}) {
      size_t planted = 0;
      for (size_t i = 1; i < frames.size(); ++i) {
        const std::array<Vec3, 2> before = Contacts(frames[i - 1], side);
        const std::array<Vec3, 2> after = Contacts(frames[i], side);
        for (const size_t point : {0, 1}) {
          EXPECT_GT(after[point].y, -1e-5) << clip << side << " frame " << i;
          if (!Grounded(before[point]) || !Grounded(after[point])) continue;
          EXPECT_LT(Length(after[point] - before[point]), 1e-4) << clip << side << " frame " << i;
          ++planted;
        }
      }
      EXPECT_GT(planted, frames.size() / 4) << clip << side;
    }
  }
}

TEST(DemoTest, GaitsTravelOnTheRootAndOnlyTheRunFlies) {
  const std::vector<BoneMatrices> walk = Frames("walk");
  const std::vector<BoneMatrices> run = Frames("run");
  EXPECT_NEAR(walk.back().at("root").position.z, 1.4 * Hero().rig.clips(1).duration(), 1e-5);
  EXPECT_NEAR(run.back().at("root").position.z, 4 * Hero().rig.clips(2).duration(), 1e-5);
  EXPECT_EQ(std::ranges::count_if(walk, Airborne), 0);
  EXPECT_GT(std::ranges::count_if(run, Airborne), run.size() / 4);
}

TEST(DemoTest, LoopsCloseAndActionsStartAndEndAtIdle) {
  for (const char* clip : {"idle", "walk", "run", "aim"}) {
    const std::vector<BoneMatrices> frames = Frames(clip);
    EXPECT_LT(Apart(frames.front(), frames.back()), 1e-4) << clip;
  }
  const BoneMatrices idle = Frames("idle").front();
  for (const char* clip : {"jump", "attack", "flinch"}) {
    const std::vector<BoneMatrices> frames = Frames(clip);
    EXPECT_LT(Apart(frames.front(), idle), 1e-4) << clip;
    EXPECT_LT(Apart(frames.back(), idle), 1e-4) << clip;
  }
}

TEST(DemoTest, TheJumpLeavesTheGroundAndTheSwingIsFast) {
  EXPECT_NEAR(static_cast<double>(std::ranges::count_if(Frames("jump"), Airborne)) / 60, 0.55,
              0.04);
  const std::vector<BoneMatrices> attack = Frames("attack");
  // At 0.4 s the point passes in front of him, at over 20 m/s.
  EXPECT_GT(SwordTip(attack[24]).z, 1.3);
  EXPECT_GT(Length(SwordTip(attack[24]) - SwordTip(attack[23])) * 60, 20);
}

TEST(DemoTest, TheBladePointsWhereEachAimPoseSays) {
  const std::map<std::string, Vec3> directions = {{"aim", {0, 0, 1}},
                                                  {"aim_up", {0, 0.7071, 0.7071}},
                                                  {"aim_down", {0, -0.7071, 0.7071}},
                                                  {"aim_left", {0.866, 0, 0.5}},
                                                  {"aim_right", {-0.866, 0, 0.5}}};
  for (const auto& [clip, direction] : directions) {
    EXPECT_LT(Length(Frames(clip).front().at("sword").y - direction), 1e-3) << clip;
  }
}

TEST(DemoTest, TheFilesNameOneAnother) {
  const std::vector<DemoFile> files = DemoFiles();
  ASSERT_EQ(files.size(), 3);
  EXPECT_THAT(files[1].contents, testing::HasSubstr("multi_blend_per_bone"));
  EXPECT_THAT(files[2].contents,
              testing::HasSubstr("assets: [" + files[0].name + "]\ngraph: " + files[1].name));
}

}  // namespace
}  // namespace posewire
