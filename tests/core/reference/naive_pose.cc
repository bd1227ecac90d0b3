#include "tests/core/reference/naive_pose.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "core/base/messages.h"

namespace posewire::naive {
namespace {

double Hermite(double from, double leave, double to, double arrive, double span, double t) {
  return (2 * t * t * t - 3 * t * t + 1) * from + (t * t * t - 2 * t * t + t) * span * leave +
         (3 * t * t - 2 * t * t * t) * to + (t * t * t - t * t) * span * arrive;
}

double KeyTime(const v1::Keys& keys, int key) {
  const double multiple = std::round(keys.times(key) * 600.0) / 600;
  return static_cast<float>(multiple) == keys.times(key) ? multiple : keys.times(key);
}

// A vector's fourth component is 0.
std::array<double, 4> SampleKeys(const v1::Keys& keys, int width, double seconds) {
  int key = 0;
  while (key + 1 < keys.times_size() && KeyTime(keys, key + 1) <= seconds) ++key;
  const int next = std::min(key + 1, keys.times_size() - 1);
  const double span = KeyTime(keys, next) - KeyTime(keys, key);
  const bool holds = keys.interpolation() == v1::INTERPOLATION_CONSTANT || span == 0;
  const double t = holds ? 0 : std::max(0.0, (seconds - KeyTime(keys, key)) / span);

  std::array<double, 4> result{};
  if (keys.interpolation() == v1::INTERPOLATION_CUBIC) {
    for (int i = 0; i < width; ++i) {
      const auto part = [&](int index) { return keys.values(index * width + i); };
      result[i] = Hermite(part(3 * key + 1), part(3 * key + 2), part(3 * next + 1), part(3 * next),
                          span, t);
    }
    return result;
  }
  const float* from = &keys.values().at(key * width);
  const float* to = &keys.values().at(next * width);
  double from_share = 1 - t;
  double to_share = t;
  if (width == 4) {
    const double cosine =
        Dot(Quat{from[0], from[1], from[2], from[3]}, Quat{to[0], to[1], to[2], to[3]});
    const double angle = std::acos(std::min(1.0, std::abs(cosine))) + 1e-12;
    from_share = std::sin((1 - t) * angle) / angle;
    to_share = std::copysign(std::sin(t * angle) / angle, cosine);
  }
  for (int i = 0; i < width; ++i) result[i] = from[i] * from_share + to[i] * to_share;
  return result;
}

// Between these, which arc is the shorter depends on rounding.
bool NearlyOpposite(const Quat& a, const Quat& b) { return std::abs(Dot(a, b)) < 0.02; }

Bone BlendBone(const Bone& a, const Bone& b, double weight) {
  return {posewire::Blend(a.local, b.local, weight), Lerp(a.own_scale, b.own_scale, weight)};
}

int Parent(const v1::Rig& rig, int bone) {
  return rig.bones(bone).has_parent() ? static_cast<int>(rig.bones(bone).parent()) : -1;
}

// The quaternion of the diagonal matrix of a scale's signs, negated if it mirrors.
Quat TurnOfSigns(const Vec3& scale) {
  const double mirror = std::copysign(1.0, scale.x * scale.y * scale.z);
  const double x = std::copysign(1.0, scale.x) * mirror;
  const double y = std::copysign(1.0, scale.y) * mirror;
  const double z = std::copysign(1.0, scale.z) * mirror;
  return {(1 + x - y - z) / 4, (1 - x + y - z) / 4, (1 - x - y + z) / 4, (1 + x + y + z) / 4};
}

// The model-space rotation of the frame that a bone's local transform is given in.
Quat FrameAbove(const v1::Rig& rig, const Pose& pose, int bone) {
  const int parent = Parent(rig, bone);
  if (parent < 0) return {};
  const Transform& local = pose[parent].local;
  return FrameAbove(rig, pose, parent) * local.rotation * TurnOfSigns(local.scale);
}

Quat ModelRotation(const v1::Rig& rig, const Pose& pose, int bone) {
  return FrameAbove(rig, pose, bone) * pose[bone].local.rotation;
}

double BoneWeight(const v1::Rig& rig, const v1::MultiBlendPerBoneNode::Mask& mask, int bone) {
  for (int above = bone; above >= 0; above = Parent(rig, above)) {
    for (const auto& branch : mask.branches()) {
      if (branch.bone() != rig.bones(above).name()) continue;
      const double increase = branch.has_weight_increase() ? branch.weight_increase() : 1;
      return std::clamp(BoneWeight(rig, mask, Parent(rig, bone)) + increase, 0.0, 1.0);
    }
  }
  return 0;
}

double CurveAt(const v1::Curve& curve, double time) {
  const auto& keys = curve.keys();
  if (time <= keys[0].time()) return keys[0].value();
  const auto slope = [&](int i) {
    if (i == 0 || i == keys.size() - 1) return 0.0;
    return (keys[i + 1].value() - keys[i - 1].value()) / (keys[i + 1].time() - keys[i - 1].time());
  };
  for (int i = 0; i + 1 < keys.size(); ++i) {
    const v1::CurveKey& from = keys[i];
    const v1::CurveKey& to = keys[i + 1];
    if (time >= to.time()) continue;
    const double span = to.time() - from.time();
    const double t = (time - from.time()) / span;
    if (from.interpolation() == v1::INTERPOLATION_CONSTANT) return from.value();
    if (from.interpolation() != v1::INTERPOLATION_CUBIC) return Lerp(from.value(), to.value(), t);
    return Hermite(from.value(), from.has_leave_tangent() ? from.leave_tangent() : slope(i),
                   to.value(), to.has_arrive_tangent() ? to.arrive_tangent() : slope(i + 1), span,
                   t);
  }
  return keys.rbegin()->value();
}

// -1 outside the chain.
int DepthBelow(const v1::Rig& rig, const std::string& start, int bone) {
  for (int depth = 0; bone >= 0; bone = Parent(rig, bone), ++depth) {
    if (rig.bones(bone).name() == start) return depth;
  }
  return -1;
}

}  // namespace

const v1::Clip& FindClip(const v1::Rig& rig, const std::string& name) {
  for (const v1::Clip& clip : rig.clips()) {
    if (clip.name() == name) return clip;
  }
  throw std::invalid_argument("no clip " + name);
}

Pose Sample(const v1::Rig& rig, const v1::Clip& clip, double seconds) {
  Pose pose;
  for (const v1::Bone& bone : rig.bones()) {
    pose.push_back(
        {{ToVec3(bone.position()), Normalized(ToQuat(bone.rotation())), ToVec3(bone.scale())}});
  }
  for (const v1::Track& track : clip.tracks()) {
    Transform& local = pose[track.bone()].local;
    const bool turns = track.property() == v1::PROPERTY_ROTATION;
    const auto [x, y, z, w] = SampleKeys(track.keys(), turns ? 4 : 3, seconds);
    if (turns) {
      local.rotation = Normalized({x, y, z, w});
    } else {
      (track.property() == v1::PROPERTY_POSITION ? local.position : local.scale) = {x, y, z};
    }
  }
  return pose;
}

Pose Blend(const Pose& a, const Pose& b, double weight) {
  if (weight <= 0) return a;
  if (weight >= 1) return b;
  if (a.empty() || b.empty()) return {};
  Pose result;
  for (size_t i = 0; i < a.size(); ++i) {
    if (NearlyOpposite(a[i].local.rotation, b[i].local.rotation)) return {};
    result.push_back(BlendBone(a[i], b[i], weight));
  }
  return result;
}

Pose Mask(const v1::Rig& rig, const Pose& under, const Pose& over,
          const v1::MultiBlendPerBoneNode::Mask& mask, double weight, bool mesh_space) {
  if (under.empty() || over.empty()) return {};
  Pose result;
  for (int i = 0; i < rig.bones_size(); ++i) {
    const double own = BoneWeight(rig, mask, i);
    const bool converts =
        mesh_space && std::abs(own - BoneWeight(rig, mask, Parent(rig, i))) > 1e-5;
    const Quat from = converts ? ModelRotation(rig, under, i) : under[i].local.rotation;
    const Quat to = converts ? ModelRotation(rig, over, i) : over[i].local.rotation;
    if (own > 0 && NearlyOpposite(from, to)) return {};
    result.push_back(BlendBone(under[i], over[i], weight * own));
    if (!converts) continue;
    result[i].local.rotation = Inverse(FrameAbove(rig, result, i)) * Nlerp(from, to, weight * own);
  }
  return result;
}

Pose Difference(const Pose& pose, const Pose& reference) {
  Pose result;
  for (size_t i = 0; i < pose.size(); ++i) {
    const auto& [position, rotation, scale] = reference[i].local;
    const Transform& to = pose[i].local;
    result.push_back({{to.position - position, Inverse(rotation) * to.rotation,
                       to.scale * Vec3{1 / scale.x, 1 / scale.y, 1 / scale.z}}});
  }
  return result;
}

Pose Add(const Pose& base, const Pose& difference, double weight) {
  const Pose part = Blend(Pose(base.size()), difference, weight);
  if (base.empty() || part.empty()) return {};
  Pose result = base;
  for (size_t i = 0; i < base.size(); ++i) {
    const Transform& from = base[i].local;
    const Transform& by = part[i].local;
    result[i].local = {from.position + by.position, from.rotation * by.rotation,
                       from.scale * by.scale};
  }
  return result;
}

Pose GradualScale(const v1::Rig& rig, Pose pose, const v1::GradualScaleJointsNode& node,
                  double maximum_depth, double alpha) {
  int end = 0;
  for (int i = 0; i < rig.bones_size(); ++i) {
    end = std::max(end, DepthBelow(rig, node.chain_start(), i));
  }
  if (maximum_depth >= 0) end = std::min(end, static_cast<int>(maximum_depth));
  const double last_time = node.curve().keys().rbegin()->time();
  for (int i = 0; i < static_cast<int>(pose.size()); ++i) {
    const int depth = DepthBelow(rig, node.chain_start(), i);
    if (depth < 0 || (depth > end && !node.continuous_scale())) continue;
    const double time = end == 0 ? 0 : last_time * std::min(depth, end) / end;
    const double factor = 1 + alpha * (CurveAt(node.curve(), time) - 1);
    pose[i].own_scale =
        pose[i].own_scale *
        Vec3{node.mask_x() ? 1 : factor, node.mask_y() ? 1 : factor, node.mask_z() ? 1 : factor};
  }
  return pose;
}

std::vector<Affine> ModelMatrices(const v1::Rig& rig, const Pose& pose) {
  std::vector<Affine> matrices;
  for (int i = 0; i < rig.bones_size(); ++i) {
    Affine matrix = ToAffine({{}, {}, pose[i].own_scale});
    for (int bone = i; bone >= 0; bone = Parent(rig, bone)) {
      matrix = ToAffine(pose[bone].local) * matrix;
    }
    matrices.push_back(matrix);
  }
  return matrices;
}

}  // namespace posewire::naive
