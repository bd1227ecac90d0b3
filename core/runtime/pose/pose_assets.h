// Everything that a graph's recipes refer to.
#pragma once

#include <optional>
#include <vector>

#include "core/runtime/clip/curve.h"
#include "core/runtime/clip/packed_clip.h"
#include "core/runtime/fields.h"
#include "core/runtime/pose/bone_mask.h"
#include "core/runtime/pose/control.h"
#include "core/runtime/pose/fixed_bone.h"

namespace posewire {

// One of a clip's float curves.
struct ClipCurve {
  // Its value `seconds` into the clip.
  double At(double seconds) const {
    const double value = curve.At(seconds);
    return reference ? value - reference->At(reference_start + seconds * reference_rate) : value;
  }

  int id = 0;  // Among the graph's curves.
  Curve curve;
  // For an additive clip: the curve that it is the difference from, and how that one is played.
  std::optional<Curve> reference;
  double reference_start = 0;
  double reference_rate = 0;

  POSEWIRE_FIELDS(id, curve, reference, reference_start, reference_rate)
};

// Immutable once compiled.
struct PoseAssets {
  // The components that these poses need.
  int components() const {
    if (has_own_scale) return kComponents;
    return changes_scale ? kOwnScale : kScale;
  }

  // The whole of every pose.
  PoseExtent everything() const {
    const int slots = layout.blocks() * kBlockBones;
    return {slots, components(), slots};
  }

  // Once there is a layout. The bones are in the skeleton's order.
  void SetRest(std::span<const Transform> bones) {
    rest = ToLocalPose(layout, bones);
    fixed_bones = FixedBonesOf(layout, rest.data());
    for (uint32_t first = 0; first < rest.size() * kComponents; first += kComponents) {
      const auto part = [first](uint32_t offset) { return KeyGroup{.constants = first + offset}; };
      pose_as_keys.push_back({part(kRotation), part(kPosition), part(kScale), part(kOwnScale)});
    }
  }

  BoneLayout layout;
  LocalPose rest;
  std::vector<FixedBone> fixed_bones;  // By slot.
  // Where a LocalPose has its parts, so that it can be read as a clip is.
  std::vector<PackedBlock> pose_as_keys;
  ScaleKind scale_kind = ScaleKind::kNone;
  bool changes_scale = false;  // Otherwise every bone keeps its rest scale.
  bool has_own_scale = false;

  std::vector<PackedClip> clips;
  std::vector<BlockFloats> clip_constants;          // As KeyGroup describes.
  std::vector<std::vector<ClipCurve>> clip_curves;  // By clip, in order of id.
  int curve_count = 0;
  int hitbox_count = 0;
  std::vector<BoneMask> masks;
  std::vector<const PoseControl*> controls;  // The graph's nodes own them.

  // By LOD: how many slots it animates.
  std::vector<int> lod_slots;
  // The slots that hold every bone which a control reads in order to change an ancestor.
  int control_slots = 0;
  // Those that hold every bone whose position a control sets.
  int control_moved_slots = 0;

  // By slot, over the rest pose and all clips that are not additive.
  std::vector<BoneExtent> extents;
  // What one additive operation can add.
  BoundsInflation additive_inflation;

  POSEWIRE_FIELDS(layout, rest, fixed_bones, pose_as_keys, scale_kind, changes_scale, has_own_scale,
                  clips, clip_constants, clip_curves, curve_count, hitbox_count, masks, lod_slots,
                  control_slots, control_moved_slots, extents, additive_inflation)
};

}  // namespace posewire
