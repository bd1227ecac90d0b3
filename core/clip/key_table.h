// A clip's frames on their way to being packed, and the rounding of their keys.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/clip/packed_clip.h"

namespace posewire {

// The formats of the groups that are not constant.
struct KeyFormats {
  KeyFormat rotations = KeyFormat::kWide;
  KeyFormat vectors = KeyFormat::kWide;  // Positions and scales.
  // A group that only trembles, as exporters leave them, is stored as a constant.
  bool drops_tremors = false;
};

class KeyTable {
 public:
  explicit KeyTable(const BoneLayout& layout);

  // Adds a frame, given in the skeleton's order.
  void Append(std::span<const Transform> pose);

  size_t frames() const { return keys_.size() / slots_; }

  // A frame as it reads back from those formats, in the skeleton's order.
  std::vector<Transform> Pose(size_t frame, KeyFormats formats) const;

  // Fills the clip's keys, constants and blocks.
  void Write(KeyFormats formats, PackedClip& clip) const;

 private:
  // One bone: rotation, position, scale.
  using Key = std::array<float, 10>;

  // The components of a key that are stored together.
  struct Part {
    int first;
    int count;
    bool is_rotation() const { return first == 0; }
  };
  static constexpr std::array<Part, 3> kParts = {{{0, 4}, {4, 3}, {7, 3}}};

  // A narrow key stands for middle + key * step.
  struct Grid {
    float middle = 0;
    float step = 0;
    int16_t Round(float value) const;
  };

  KeyFormat FormatOf(int block, Part part, KeyFormats formats) const;
  Grid GridOf(int slot, int component) const;
  KeyGroup LayOut(int block, Part part, KeyFormat format, PackedClip& clip) const;
  void WriteKeys(int block, Part part, const KeyGroup& group, PackedClip& clip) const;

  const BoneLayout& layout_;
  size_t slots_;           // Whole blocks; spare slots hold the identity.
  std::vector<Key> keys_;  // By frame, then slot.
  std::vector<Key> low_;   // By slot, over all frames.
  std::vector<Key> high_;
};

}  // namespace posewire
