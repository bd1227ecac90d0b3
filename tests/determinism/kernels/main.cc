// Runs the portable maths, the clip packer and every kernel on fixed inputs, under each instruction
// set that this CPU has, and fails unless every bit matches the checked-in hash.

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <numeric>
#include <random>
#include <vector>

#include "core/compiler/clip/packer.h"
#include "core/compiler/clip/root_motion.h"
#include "core/runtime/math/portable.h"
#include "core/runtime/pose/bounds.h"
#include "core/runtime/pose/capture.h"
#include "core/runtime/pose/poser.h"
#include "core/runtime/pose/simd.h"

namespace posewire {
namespace {

constexpr uint64_t kCheckedInHash = 0xcf887f1e0c015be4;

constexpr int kBones = 37;
constexpr int kCharacters = 21;

// FNV-1a.
class Digest {
 public:
  template <typename T>
  void Add(std::span<const T> values) {
    for (const std::byte byte : std::as_bytes(values)) {
      hash_ = (hash_ ^ static_cast<uint64_t>(byte)) * 0x100000001b3;
    }
  }
  void Add(std::initializer_list<double> numbers) {
    Add(std::span(numbers.begin(), numbers.size()));
  }

  uint64_t hash() const { return hash_; }

 private:
  uint64_t hash_ = 0xcbf29ce484222325;
};

// Every draw stands in a statement or a braced list of its own, where the order is fixed.
class Inputs {
 public:
  double Number(double low, double high) {
    return Lerp(low, high, static_cast<double>(engine_() >> 11) * 0x1p-53);
  }
  Vec3 Vector(double size) {
    return {Number(-size, size), Number(-size, size), Number(-size, size)};
  }
  Quat Rotation() {
    return Normalized(Quat{Number(-1, 1), Number(-1, 1), Number(-1, 1), Number(1, 3)});
  }
  Vec3 Scale(ScaleKind kind) {
    if (kind == ScaleKind::kNone) return kUnitScale;
    const double size = Number(0.8, 1.2);
    if (kind == ScaleKind::kUniform) return kUnitScale * size;
    return {Number(0, 1) < 0.2 ? -size : size, Number(0, 1) < 0.2 ? -1 : Number(0.7, 1.3),
            Number(0.7, 1.3)};
  }

 private:
  std::mt19937_64 engine_{7};
};

Track MakeTrack(int bone, Property property, Interpolation interpolation, ScaleKind kind,
                Inputs& inputs) {
  Track track{bone, property, interpolation, {0, kSecond / 3, kSecond}};
  for (size_t i = 0; i < track.times.size() * (interpolation == Interpolation::kCubic ? 3 : 1);
       ++i) {
    const Quat q = inputs.Rotation();
    Vec3 v{q.x, q.y, q.z};
    if (property == Property::kScale) v = inputs.Scale(kind);
    if (property == Property::kPosition) v = inputs.Vector(0.3);
    for (const double component : {v.x, v.y, v.z})
      track.values.push_back(static_cast<float>(component));
    if (property == Property::kRotation) track.values.push_back(static_cast<float>(q.w));
  }
  return track;
}

// The last block of bones is never animated, so that it is stored as constants.
SourceClip MakeClip(Interpolation interpolation, ScaleKind kind, Inputs& inputs) {
  SourceClip clip{kSecond};
  for (int bone = 0; bone < 2 * kBlockBones; ++bone) {
    clip.tracks.push_back(MakeTrack(bone, Property::kRotation, interpolation, kind, inputs));
    if (bone % 5 != 0) continue;
    clip.tracks.push_back(MakeTrack(bone, Property::kPosition, interpolation, kind, inputs));
    clip.tracks.push_back(MakeTrack(bone, Property::kScale, Interpolation::kLinear, kind, inputs));
  }
  return clip;
}

// Clips 0 to 2 are whole, the first with root motion; clip 3 is additive. Mask 1 works in model
// space.
PoseAssets MakeAssets(ScaleKind kind, Inputs& inputs) {
  Skeleton skeleton;
  std::vector<double> weights;
  std::vector<bool> in_model_space;
  for (int bone = 0; bone < kBones; ++bone) {
    skeleton.parents.push_back(bone == 0 ? kNoBone : bone * 2 / 3);
    skeleton.rest.push_back({inputs.Vector(0.3), inputs.Rotation(), inputs.Scale(kind)});
    weights.push_back(bone < kBlockBones ? 0 : inputs.Number(0, 1));
    in_model_space.push_back(bone % 7 == 3);
  }
  PoseAssets assets{BoneLayout(skeleton, std::vector<int>(kBones))};
  assets.SetRest(skeleton.rest);
  assets.scale_kind = kind;
  assets.changes_scale = kind != ScaleKind::kNone;
  assets.has_own_scale = kind == ScaleKind::kGeneral;
  assets.lod_slots = {kBones, 22};
  assets.masks.emplace_back(assets.layout, weights, std::vector<bool>(kBones));
  assets.masks.emplace_back(assets.layout, weights, in_model_space);

  const std::array clips = {MakeClip(Interpolation::kLinear, kind, inputs),
                            MakeClip(Interpolation::kCubic, kind, inputs),
                            MakeClip(Interpolation::kConstant, kind, inputs)};
  const auto whole = [&](int clip) { return WholeAnimation(skeleton, clips[clip]); };
  ClipCommons commons(assets.layout);
  for (const Animation& animation : {WithoutTravel(skeleton, whole(0), {}), whole(1), whole(2),
                                     Difference(whole(0), whole(2), 0)}) {
    assets.clips.push_back(PackClip(skeleton, assets.layout, animation, 100'000, commons).value());
  }
  commons.Finish(assets);
  return assets;
}

std::vector<Op> MakeRecipe(Inputs& inputs) {
  const auto time = [&] { return FromSeconds(inputs.Number(-0.5, 1.5)); };
  const auto weight = [&] { return static_cast<float>(inputs.Number(0, 1)); };
  return {Op::Sample(0, time(), true, 1),
          Op::Sample(1, time(), false, 1),
          Op::Make(OpKind::kBlend, 0, 0, 1, weight()),
          Op::Sample(2, time(), true, 1),
          Op::Make(OpKind::kMask, 0, 2, 3, weight()),
          Op::Make(OpKind::kMask, 1, 4, 1, weight()),
          Op::Sample(3, time(), true, 1),
          Op::Make(OpKind::kAdd, 0, 5, 6, weight()),
          Op::Make(OpKind::kAddInModelSpace, 1, 7, 6, weight()),
          Op::Make(OpKind::kOffset, 0, 8, kNoPose, weight() / 4)};
}

// The velocity of an inertial blend between two sampled poses.
CaptureHandle MakeOffset(const PoseAssets& assets, Inputs& inputs) {
  CapturePool pool;
  const auto sample = [&](int clip) {
    const Op op = Op::Sample(clip, FromSeconds(inputs.Number(0, 1)), false, 1);
    const std::shared_ptr<Capture> capture = pool.Acquire(assets);
    RecipeRunner().Run(assets, {{&op, 1}}, assets.everything(), capture->pose.data());
    return capture;
  };
  const std::array poses = {sample(0), sample(1)};
  const std::shared_ptr<Capture> velocity = pool.Acquire(assets);
  MeasureVelocity(assets, *poses[0], *poses[1], 2, *velocity);
  return velocity;
}

void DigestPoses(const PoseAssets& assets, Inputs& inputs, Digest& digest) {
  const CaptureHandle offset = MakeOffset(assets, inputs);
  std::vector<std::vector<Op>> recipes(kCharacters);
  std::generate(recipes.begin(), recipes.end(), [&] { return MakeRecipe(inputs); });
  std::vector<int> bones(kBones);
  std::iota(bones.begin(), bones.end(), 0);

  Poser poser;
  for (const BoneFormat format : {BoneFormat::kRigid, BoneFormat::kTransform, BoneFormat::kLocal,
                                  BoneFormat::kMatrix, BoneFormat::kWhole}) {
    const size_t pose_floats = bones.size() * FloatsPerBone(format);
    std::vector<float> floats(kCharacters * pose_floats);
    std::vector<PoseTask> tasks;
    for (int i = 0; i < kCharacters; ++i) {
      const Placement placement{{static_cast<float>(i), 2, -3}, {0, 0.6F, 0, 0.8F}};
      // Without its last operation, a recipe leaves some positions as they are at rest.
      tasks.push_back({{std::span(recipes[i]).first(recipes[i].size() - (i % 3 == 0 ? 0 : 1)),
                        &offset, i % 4 == 3 ? 1 : 0},
                       placement,
                       reinterpret_cast<std::byte*>(&floats[i * pose_floats])});
    }
    // Two of the formats are written as the largest crowds are.
    const bool huge = format == BoneFormat::kRigid || format == BoneFormat::kWhole;
    const PoseRequest request{&assets, bones, format, format == BoneFormat::kLocal,
                              huge ? SIZE_MAX : 0};
    poser.Pose(request, std::span(tasks).first(1));
    poser.Pose(request, std::span(tasks).subspan(1));
    digest.Add(std::span<const float>(floats));
  }
  const RootMotion travel = assets.clips[0].RootMotionOver(kSecond / 7, 11 * kSecond / 3, true);
  digest.Add({travel.x, travel.z, travel.sine, travel.cosine});
}

uint64_t HashEverything() {
  Inputs inputs;
  Digest digest;
  for (int i = 0; i < 2000; ++i) {
    const Vec3 v = inputs.Vector(i % 2 == 0 ? 4 : 900);
    digest.Add({Sin(v.x), Cos(v.x), Atan2(v.y, v.z), Exp2(v.y), Log2(std::abs(v.z))});
  }
  for (const ScaleKind kind : {ScaleKind::kNone, ScaleKind::kUniform, ScaleKind::kGeneral}) {
    DigestPoses(MakeAssets(kind, inputs), inputs, digest);
  }
  return digest.hash();
}

}  // namespace
}  // namespace posewire

int main() {
  int status = 0;
  for (const std::string& name : posewire::SimdNames()) {
    posewire::UseSimd(name);
    const uint64_t hash = posewire::HashEverything();
    const bool matches = hash == posewire::kCheckedInHash;
    std::printf("%s: %016" PRIx64 " %s\n", name.c_str(), hash, matches ? "matches" : "DIFFERS");
    if (!matches) status = 1;
  }
  return status;
}
