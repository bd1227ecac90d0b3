// A skeleton with its bones' names and roles, and reading and changing its poses in model space.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/compiler/clip/source_clip.h"
#include "posewire/v1/rig.pb.h"

namespace posewire {

inline constexpr Vec3 kLeftward{1, 0, 0};
inline constexpr Vec3 kUpward{0, 1, 0};
inline constexpr Vec3 kForward{0, 0, 1};

// Each bone's transform relative to its parent.
using LocalTransforms = std::vector<Transform>;

struct Armature {
  // Bones are added after their parents.
  void Add(std::string name, int parent, Transform rest, std::string role = "");

  int size() const { return skeleton.size(); }
  int parent(int bone) const { return skeleton.parents[bone]; }

  // These take and give kNoBone for no bone.
  int WithRole(std::string_view role) const;
  bool IsBelow(int bone, int ancestor) const;
  int CommonAncestor(int one, int other) const;
  // The bones strictly between the two, from the top down.
  std::vector<int> Between(int ancestor, int bone) const;

  LocalTransforms Sample(const SourceClip& clip, Time time) const;
  std::vector<Vec3> Positions(std::span<const Transform> pose) const;
  Vec3 Position(std::span<const Transform> pose, int bone) const;
  // As ModelRotations() gives it.
  Quat Rotation(std::span<const Transform> pose, int bone) const;
  // The bone's children go along.
  void SetPosition(std::span<Transform> pose, int bone, const Vec3& position) const;
  void SetRotation(std::span<Transform> pose, int bone, const Quat& rotation) const;

  Skeleton skeleton;
  std::vector<std::string> names;
  // Empty for a bone without one.
  std::vector<std::string> roles;
  std::vector<std::vector<int>> children;
};

// From messages that an import has checked. The clip's curves are left out.
Armature ArmatureOf(const v1::Rig& rig);
SourceClip MotionOf(const v1::Clip& clip);

// The unit vector from one point towards another; zero if they coincide.
inline Vec3 Towards(const Vec3& from, const Vec3& to) { return NormalizedOr(to - from, {}); }

inline Vec3 Horizontal(const Vec3& v) { return {v.x, 0, v.z}; }

// The turn about Y from facing +Z to having `left` on the left, in radians.
double HeadingOf(const Vec3& left);

// The rotation that takes `first` to the unit vector `first_to`, and then turns about that until
// `second` is as near as it can be to `second_to`.
Quat Aligning(const Vec3& first, const Vec3& first_to, const Vec3& second, const Vec3& second_to);

}  // namespace posewire
