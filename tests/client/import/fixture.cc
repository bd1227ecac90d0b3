#include "tests/client/import/fixture.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>

#include "client/import/read_assets.h"
#include "core/base/messages.h"

namespace posewire {
namespace {

void ApplyTrack(const v1::Track& track, double time, Transform& local) {
  const v1::Keys& keys = track.keys();
  int key = 0;
  while (key + 1 < keys.times_size() && keys.times(key + 1) <= time + 1e-5) ++key;
  const int width = track.property() == v1::PROPERTY_ROTATION ? 4 : 3;
  const int first = width * (keys.interpolation() == v1::INTERPOLATION_CUBIC ? 3 * key + 1 : key);
  const Vec3 v{keys.values(first), keys.values(first + 1), keys.values(first + 2)};
  if (track.property() == v1::PROPERTY_POSITION) local.position = v;
  if (track.property() == v1::PROPERTY_SCALE) local.scale = v;
  if (width == 4) local.rotation = Normalized({v.x, v.y, v.z, keys.values(first + 3)});
}

Affine ModelOf(const v1::Rig& rig, size_t index, const v1::Clip& clip, double time) {
  const v1::Bone& bone = rig.bones(static_cast<int>(index));
  Transform local{ToVec3(bone.position()), ToQuat(bone.rotation()), ToVec3(bone.scale())};
  for (const v1::Track& track : clip.tracks()) {
    if (track.bone() == index) ApplyTrack(track, time, local);
  }
  return (bone.has_parent() ? ModelOf(rig, bone.parent(), clip, time) : Affine{}) * ToAffine(local);
}

Affine ModelOf(const v1::Rig& rig, const std::string& bone, const v1::Clip& clip, double time) {
  const std::vector<std::string> names = BoneNames(rig);
  const auto found = std::ranges::find(names, bone);
  if (found != names.end()) return ModelOf(rig, found - names.begin(), clip, time);
  ADD_FAILURE() << "no bone " << bone;
  return {};
}

}  // namespace

std::string Edited(std::string text, std::string_view from, std::string_view to) {
  const size_t at = text.find(from);
  EXPECT_NE(at, std::string::npos) << from;
  return at == std::string::npos ? text : text.replace(at, from.size(), to);
}

std::string AsUtf16(std::string_view ascii, bool big_endian) {
  std::string bytes = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char c : ascii) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

void ImportTest::SetUp() {
  std::string pattern = testing::TempDir() + "posewire-import-XXXXXX";
  ASSERT_NE(mkdtemp(pattern.data()), nullptr);
  folder_ = pattern;
}

void ImportTest::TearDown() { std::filesystem::remove_all(folder_); }

std::filesystem::path ImportTest::Save(const std::string& name, const std::string& bytes) const {
  std::ofstream(folder_ / name, std::ios::binary) << bytes;
  return folder_ / name;
}

ImportedRig ImportTest::Import(const std::vector<std::filesystem::path>& files) const {
  absl::StatusOr<ImportedRig> imported = ImportAssets(files, options_);
  EXPECT_TRUE(imported.ok()) << imported.status().message();
  return imported.ok() ? *std::move(imported) : ImportedRig{};
}

ImportedRig ImportTest::Import(const std::string& name, const std::string& bytes) const {
  return Import({Save(name, bytes)});
}

std::string ImportTest::Refusal(const std::vector<std::filesystem::path>& files) const {
  const absl::Status status = ImportAssets(files, options_).status();
  EXPECT_EQ(status.code(), absl::StatusCode::kInvalidArgument);
  EXPECT_THAT(std::string(status.message()), testing::StartsWith(files.back().string() + ": "));
  return std::string(status.message());
}

std::string ImportTest::Refusal(const std::string& name, const std::string& bytes) const {
  return Refusal({Save(name, bytes)});
}

absl::Status ImportTest::ReadHere(const std::string& name, const std::string& bytes) const {
  return ReadAssets(std::vector{Save(name, bytes)}, options_).status();
}

std::vector<std::string> BoneNames(const v1::Rig& rig) {
  std::vector<std::string> names;
  for (const v1::Bone& bone : rig.bones()) names.push_back(bone.name());
  return names;
}

std::vector<std::string> ClipNames(const v1::Rig& rig) {
  std::vector<std::string> names;
  for (const v1::Clip& clip : rig.clips()) names.push_back(clip.name());
  return names;
}

Affine RestOfBone(const v1::Rig& rig, const std::string& bone) { return ModelOf(rig, bone, {}, 0); }

Affine PoseOfBone(const v1::Rig& rig, const std::string& bone, double time, int clip) {
  EXPECT_LT(clip, rig.clips_size());
  return clip < rig.clips_size() ? ModelOf(rig, bone, rig.clips(clip), time) : Affine{};
}

Affine PlayedBone(const v1::Rig& rig, const std::string& bone, double time) {
  EXPECT_GT(rig.clips_size(), 0);
  v1::Clip clip = rig.clips().empty() ? v1::Clip() : rig.clips(0);
  for (v1::Track& track : *clip.mutable_tracks()) {
    v1::Keys& keys = *track.mutable_keys();
    const int next = std::ranges::upper_bound(keys.times(), time + 1e-5) - keys.times().begin();
    if (next == 0 || next == keys.times_size()) continue;
    const double share = (time - keys.times(next - 1)) / (keys.times(next) - keys.times(next - 1));
    const int width = keys.values_size() / keys.times_size();
    float* const from = keys.mutable_values()->mutable_data() + (next - 1) * width;
    const float* const to = from + width;
    if (width == 3) {
      for (int i = 0; i < 3; ++i) from[i] = Lerp(from[i], to[i], share);
    } else {
      const Quat q =
          Slerp({from[0], from[1], from[2], from[3]}, {to[0], to[1], to[2], to[3]}, share);
      std::ranges::copy(std::array{q.x, q.y, q.z, q.w}, from);
    }
  }
  return ModelOf(rig, bone, clip, time);
}

Vec3 PoseOfVertex(const ImportedRig& imported, size_t vertex, double time) {
  const Mesh& mesh = imported.meshes.at(0);
  Vec3 sum;
  for (const auto& [joint, weight] : mesh.vertices.at(vertex).influences) {
    const auto& [bone, to_bone] = mesh.joints.at(joint);
    const Affine pose = PoseOfBone(imported.rig, imported.rig.bones(bone).name(), time);
    sum = sum + TransformPoint(pose * to_bone, mesh.vertices[vertex].position) * weight;
  }
  return sum;
}

testing::Matcher<Vec3> IsAt(double x, double y, double z, double within) {
  using testing::DoubleNear;
  return testing::FieldsAre(DoubleNear(x, within), DoubleNear(y, within), DoubleNear(z, within));
}

testing::Matcher<const std::vector<std::string>&> Says(const std::string& words) {
  return testing::Contains(testing::HasSubstr(words));
}

void PrintTo(const Vec3& v, std::ostream* out) { *out << v.x << ", " << v.y << ", " << v.z; }

}  // namespace posewire
