#include "tests/client/retarget/mannequin_files.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "tests/support_assets/gltf_builder.h"

namespace posewire::test {

std::string GltfText(const v1::Rig& rig, const std::string& more) {
  const Armature armature = ArmatureOf(rig);
  std::vector<std::string> nodes;
  for (int bone = 0; bone < armature.size(); ++bone) {
    const auto& [p, q, s] = armature.skeleton.rest[bone];
    nodes.push_back(absl::Substitute(
        "{'name': '$0', 'children': [$1], 'translation': [$2], 'rotation': [$3]}",
        armature.names[bone], absl::StrJoin(armature.children[bone], ","),
        absl::StrJoin({p.x, p.y, p.z}, ","), absl::StrJoin({q.x, q.y, q.z, q.w}, ",")));
  }
  GltfBuilder gltf;
  int accessors = 0;
  std::vector<std::string> clips;
  for (const v1::Clip& clip : rig.clips()) {
    std::vector<std::string> samplers;
    std::vector<std::string> channels;
    for (const v1::Track& track : clip.tracks()) {
      const bool turns = track.property() == v1::PROPERTY_ROTATION;
      gltf.Floats({track.keys().times().begin(), track.keys().times().end()}, 1);
      gltf.Floats({track.keys().values().begin(), track.keys().values().end()}, turns ? 4 : 3);
      channels.push_back(absl::Substitute("{'sampler': $0, 'target': {'node': $1, 'path': '$2'}}",
                                          samplers.size(), track.bone(),
                                          turns ? "rotation" : "translation"));
      samplers.push_back(absl::Substitute("{'input': $0, 'output': $1}", accessors, accessors + 1));
      accessors += 2;
    }
    clips.push_back(absl::Substitute("{'name': '$0', 'samplers': [$1], 'channels': [$2]}",
                                     clip.name(), absl::StrJoin(samplers, ","),
                                     absl::StrJoin(channels, ",")));
  }
  return gltf.Text(absl::StrCat("'nodes': [", absl::StrJoin(nodes, ","), "], 'animations': [",
                                absl::StrJoin(clips, ","), "]", more));
}

std::string BvhText(const v1::Rig& rig) {
  const Armature armature = ArmatureOf(rig);
  std::string text = "HIERARCHY\n";
  std::vector<int> order;
  const std::function<void(int)> write = [&](int bone) {
    const Vec3 offset = bone == 0 ? Vec3{} : armature.skeleton.rest[bone].position;
    order.push_back(bone);
    text +=
        absl::Substitute("$0 $1\n{\nOFFSET $2 $3 $4\nCHANNELS $5 Yrotation Xrotation Zrotation\n",
                         bone == 0 ? "ROOT" : "JOINT", armature.names[bone], offset.x, offset.y,
                         offset.z, bone == 0 ? "6 Xposition Yposition Zposition" : "3");
    for (const int child : armature.children[bone]) write(child);
    text += "}\n";
  };
  write(0);
  const SourceClip clip = MotionOf(rig.clips(0));
  const Time frames = clip.length * kFrameRate / kSecond + 1;
  absl::StrAppend(&text, "MOTION\nFrames: ", frames, "\nFrame Time: 0.03333333\n");
  for (Time frame = 0; frame < frames; ++frame) {
    const LocalTransforms pose = armature.Sample(clip, frame * kSecond / kFrameRate);
    absl::StrAppend(&text, pose[0].position.x, " ", pose[0].position.y, " ", pose[0].position.z);
    for (const int bone : order) {
      const Affine m = ToAffine({.rotation = pose[bone].rotation});
      for (const double radians :
           {std::atan2(m.z.x, m.z.z), std::asin(std::clamp(-m.z.y, -1.0, 1.0)),
            std::atan2(m.x.y, m.y.y)}) {
        absl::StrAppend(&text, " ", radians / kRadiansPerDegree);
      }
    }
    text += "\n";
  }
  return text;
}

Transform InModel(const v1::Rig& rig, const std::string& bone, double seconds) {
  const Armature armature = ArmatureOf(rig);
  const auto named = std::ranges::find(armature.names, bone);
  const int index = named == armature.names.end()
                        ? armature.WithRole(bone)
                        : static_cast<int>(named - armature.names.begin());
  if (index == kNoBone || rig.clips().empty()) {
    ADD_FAILURE() << "no clip, or no bone " << bone;
    return {};
  }
  const LocalTransforms pose =
      armature.Sample(MotionOf(*rig.clips().rbegin()), FromSeconds(seconds));
  return {armature.Position(pose, index), armature.Rotation(pose, index)};
}

void MannequinTest::SetUp() {
  std::string pattern = testing::TempDir() + "posewire-retarget-XXXXXX";
  ASSERT_NE(mkdtemp(pattern.data()), nullptr);
  folder_ = pattern;
}

void MannequinTest::TearDown() { std::filesystem::remove_all(folder_); }

std::filesystem::path MannequinTest::Save(const std::string& name, const std::string& bytes) const {
  std::ofstream(folder_ / name, std::ios::binary) << bytes;
  return folder_ / name;
}

absl::StatusOr<ImportedRig> MannequinTest::Fit(const v1::Rig& body, const v1::Rig& clips) const {
  return ImportAssets(
      std::vector{Save("body.gltf", GltfText(body)), Save("clips.gltf", GltfText(clips))},
      options_);
}

}  // namespace posewire::test
