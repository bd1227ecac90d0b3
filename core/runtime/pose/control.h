// Pose operations that change a few bones in scalar code, such as IK.
#pragma once

#include <array>
#include <span>

#include "core/runtime/fields.h"
#include "core/runtime/pose/local_pose.h"
#include "core/runtime/pose/recipe.h"

namespace posewire {

// How far an operation can take a pose beyond what the graph's clips hold.
struct BoundsInflation {
  double offset = 0;     // Added to local positions, summed over bones.
  double scale = 1;      // A factor on local scales, multiplied over bones; at least 1.
  double own_scale = 1;  // The largest factor on a bone's own scale; at least 1.

  POSEWIRE_FIELDS(offset, scale, own_scale)
};

// Reads a local pose, by the skeleton's bone indices.
class PoseView {
 public:
  PoseView(const BoneLayout& layout, const PoseBlock* rest, PoseExtent extent,
           const PoseBlock* pose)
      : layout_(layout), extent_(extent), rest_(rest), pose_(pose) {}

  // Whether the bone is being computed; if so, so are its ancestors. Only such bones may be used.
  bool Has(int bone) const { return layout_.slots[bone] < extent_.slots; }

  Transform Local(int bone) const { return LocalAt(layout_.slots[bone]); }

  // The model-space matrix of the bone's parent.
  Affine ParentMatrix(int bone) const {
    Affine matrix;
    for (int slot = layout_.parents[layout_.slots[bone]]; slot != kNoBone;
         slot = layout_.parents[slot]) {
      matrix = MatrixOf(LocalAt(slot)) * matrix;
    }
    return matrix;
  }

  // The model-space rotation that the bone's own is added to.
  Quat ParentRotation(int bone) const {
    Quat rotation;
    for (int slot = layout_.parents[layout_.slots[bone]]; slot != kNoBone;
         slot = layout_.parents[slot]) {
      const Transform local = LocalAt(slot);
      rotation = InheritedRotation(local.rotation, local.scale) * rotation;
    }
    return rotation;
  }
  // The bone's model-space matrix, with its own scale.
  Affine Matrix(int bone) const {
    Transform local = Local(bone);
    if (extent_.components > kOwnScale) {
      local.scale = local.scale * VectorAt(pose_, layout_.slots[bone], kOwnScale);
    }
    return ParentMatrix(bone) * MatrixOf(local);
  }

  // A turn about the model's axes, as one about those of the bone's parent.
  Quat InParent(int bone, const Quat& turn) const {
    const Quat parent = ParentRotation(bone);
    return Inverse(parent) * turn * parent;
  }

 protected:
  int SlotOf(int bone) const { return layout_.slots[bone]; }

 private:
  // ToAffine() in a third of the arithmetic, which rounds differently.
  static Affine MatrixOf(const Transform& bone) {
    const auto [x, y, z, w] = bone.rotation;
    return {Vec3{0.5 - y * y - z * z, x * y + w * z, x * z - w * y} * (2 * bone.scale.x),
            Vec3{x * y - w * z, 0.5 - x * x - z * z, y * z + w * x} * (2 * bone.scale.y),
            Vec3{x * z + w * y, y * z - w * x, 0.5 - x * x - y * y} * (2 * bone.scale.z),
            bone.position};
  }

  Transform LocalAt(int slot) const {
    return {VectorAt(slot < extent_.moved_slots ? pose_ : rest_, slot, kPosition),
            RotationAt(pose_, slot),
            VectorAt(extent_.components > kScale ? pose_ : rest_, slot, kScale)};
  }

  const BoneLayout& layout_;
  PoseExtent extent_;
  const PoseBlock* rest_;
  const PoseBlock* pose_;
};

class PoseEditor : public PoseView {
 public:
  PoseEditor(const BoneLayout& layout, const PoseBlock* rest, PoseExtent extent, PoseBlock* pose)
      : PoseView(layout, rest, extent, pose), edited_(pose) {}

  // About the bone's own origin and the model's axes.
  void Turn(int bone, const Quat& turn) {
    SetRotation(bone, InParent(bone, turn) * Local(bone).rotation);
  }
  void SetRotation(int bone, const Quat& rotation) {
    posewire::SetRotation(edited_, SlotOf(bone), Normalized(rotation));
  }
  // For the bone that the control declared as moved.
  void SetPosition(int bone, const Vec3& position) {
    SetVector(edited_, SlotOf(bone), kPosition, position);
  }
  // `part` is kScale or kOwnScale, as the control declared when it was compiled.
  void Multiply(int bone, int part, const Vec3& factor) {
    const int slot = SlotOf(bone);
    SetVector(edited_, slot, part, VectorAt(edited_, slot, part) * factor);
  }

 private:
  PoseBlock* edited_;
};

// The largest magnitude of a control's argument.
inline constexpr double kLargestArgument = 8e9;

// What a control is told at one tick; by convention the first is its alpha. It views the recipe.
class ControlArguments {
 public:
  explicit ControlArguments(std::span<const Op> pairs) : pairs_(pairs) {}

  // 0 for one that is not given.
  float operator[](size_t index) const {
    return index / 2 < pairs_.size() ? pairs_[index / 2].argument(static_cast<int>(index % 2)) : 0;
  }

 private:
  std::span<const Op> pairs_;
};

inline Vec3 VectorArgument(const ControlArguments& arguments, size_t first) {
  return {arguments[first], arguments[first + 1], arguments[first + 2]};
}

inline Quat RotationArgument(const ControlArguments& arguments, size_t first) {
  return Normalized(
      {arguments[first], arguments[first + 1], arguments[first + 2], arguments[first + 3]});
}

// Immutable. Its functions must be safe for any finite arguments, which may come from a snapshot.
class PoseControl {
 public:
  virtual ~PoseControl() = default;

  // The result for a bone must not depend on which other bones are being computed.
  virtual void Apply(const ControlArguments& arguments, PoseEditor& pose) const = 0;

  // Turning bones needs none.
  virtual BoundsInflation Inflation(const ControlArguments& /*arguments*/) const { return {}; }
  // The root motion of its result, given that of its input.
  virtual RootMotion Travel(const ControlArguments& /*arguments*/, const RootMotion& input) const {
    return input;
  }
};

// The arguments that stand before the control at `index`.
inline ControlArguments ArgumentsOf(std::span<const Op> ops, size_t index) {
  size_t first = index;
  while (first > 0 && ops[first - 1].kind() == OpKind::kArguments) --first;
  return ControlArguments(ops.subspan(first, index - first));
}

}  // namespace posewire
