// A clip's frames on their way to being packed, and the rounding of their keys.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/compiler/clip/clip_commons.h"

namespace posewire {

// The formats of the groups that are not constant.
struct KeyFormats {
  KeyFormat rotations = KeyFormat::kWide;
  KeyFormat vectors = KeyFormat::kWide;  // Positions and scales.
  // A bone's rotation, position or scale that only trembles, as exporters leave them, is stored as
  // a constant: the neutral one, if it is that near.
  bool drops_tremors = false;
};

// Holds the range of each bone's keys, and not the keys, which would take up to five times the
// packed clip. Its user goes through the frames once to fill it, and again for each reading.
class KeyTable {
 public:
  // One bone: rotation, position, scale.
  using Key = std::array<float, 10>;
  using Frame = std::vector<Key>;  // By slot.

  // `neutral` is the pose that changes nothing, in the skeleton's order: the rest pose, or for an
  // additive clip the identity.
  KeyTable(const BoneLayout& layout, std::span<const Transform> neutral);

  // Makes `frame` the next one, from a pose in the skeleton's order. It starts empty.
  void Advance(std::span<const Transform> pose, Frame& frame) const;

  // Takes each frame in turn.
  void Include(const Frame& frame);

  class Reader;

 private:
  // The components of a key that are stored together.
  struct Part {
    int first;
    int count;
    bool is_rotation() const { return first == 0; }
    // What 1 is stored as, in a float.
    float unit() const { return is_rotation() ? kRotationLength : 1; }
  };
  static constexpr std::array<Part, 3> kParts = {{{0, 4}, {4, 3}, {7, 3}}};

  // A narrow key stands for middle + key * step.
  struct Grid {
    float middle = 0;
    float step = 0;
    int16_t Round(float value) const;
  };

  // One bone's least and greatest keys. Every key is clamped to them as it is read.
  struct Range {
    bool IsStill(Part part) const;
    bool Holds(const Key& key, Part part) const;

    Key low;
    Key high;
  };
  using Ranges = std::vector<Range>;  // By slot.

  static Key KeyOf(const Transform& bone);
  static Grid GridOf(const Range& range, int component);
  static KeyFormat FormatOf(const Ranges& ranges, int block, Part part, KeyFormats formats);

  Ranges RangesFor(KeyFormats formats) const;

  const BoneLayout& layout_;
  size_t slots_;  // Whole blocks; spare slots hold the identity.
  Frame neutral_;
  Frame first_;
  Ranges ranges_;
};

// A table's frames as they are stored in some formats, and read back.
class KeyTable::Reader {
 public:
  Reader(const KeyTable& table, KeyFormats formats);

  // In the skeleton's order.
  std::vector<Transform> Pose(const Frame& frame) const;

  // Fills the clip's blocks and frame size, and says where its motion ends.
  void LayOut(ConstantPool& constants, PackedClip& clip) const;

  // Fills frame `index` of the clip's keys, which have been laid out and sized.
  void Write(const Frame& frame, size_t index, PackedClip& clip) const;

 private:
  KeyGroup LayOutGroup(int block, Part part, ConstantPool& constants, PackedClip& clip) const;
  // Whether the bone's keys differ once they are stored in that format.
  static bool Moves(const Range& range, Part part, KeyFormat format);
  // What sampling would make of a key that never changes.
  static float StillValue(float key, Part part, KeyFormat format);

  float KeyAt(const Frame& frame, int slot, int component) const;
  void WriteGroup(const Frame& frame, size_t index, int block, Part part, const KeyGroup& group,
                  std::byte* out) const;

  const KeyTable& table_;
  KeyFormats formats_;
  Ranges ranges_;
};

}  // namespace posewire
