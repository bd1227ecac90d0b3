#include "core/clip/key_table.h"

#include <algorithm>
#include <cstring>

namespace posewire {
namespace {

constexpr float kNarrowRange = 32767;

// Keys that vary by less than this share of their size only tremble.
constexpr float kTremor = 5e-5F;
// Keys near zero, such as those of a difference, are judged as if they had this size.
constexpr float kSmallestSize = 0.02F;

}  // namespace

KeyTable::KeyTable(const BoneLayout& layout)
    : layout_(layout), slots_(static_cast<size_t>(layout.blocks()) * kBlockBones) {}

void KeyTable::Append(std::span<const Transform> pose) {
  const bool first = keys_.empty();
  for (size_t slot = 0; slot < slots_; ++slot) {
    Transform bone = slot < layout_.bones.size() ? pose[layout_.bones[slot]] : Transform{};
    if (!first) {
      const Key& last = keys_[keys_.size() - slots_];
      bone.rotation = AlignedWith(bone.rotation, {last[0], last[1], last[2], last[3]});
    }
    const auto& [position, rotation, scale] = bone;
    const std::array components = {rotation.x, rotation.y, rotation.z, rotation.w, position.x,
                                   position.y, position.z, scale.x,    scale.y,    scale.z};
    Key& key = keys_.emplace_back();
    std::copy(components.begin(), components.end(), key.begin());
    if (first) {
      low_.push_back(key);
      high_.push_back(key);
    }
    for (size_t i = 0; i < key.size(); ++i) {
      low_[slot][i] = std::min(low_[slot][i], key[i]);
      high_[slot][i] = std::max(high_[slot][i], key[i]);
    }
  }
}

int16_t KeyTable::Grid::Round(float value) const {
  if (step == 0) return 0;
  return static_cast<int16_t>(
      std::clamp(std::round((value - middle) / step), -kNarrowRange, kNarrowRange));
}

KeyFormat KeyTable::FormatOf(int block, Part part, KeyFormats formats) const {
  for (int slot = block * kBlockBones; slot < (block + 1) * kBlockBones; ++slot) {
    float size = kSmallestSize;
    float range = 0;
    for (int i = part.first; i < part.first + part.count; ++i) {
      size = std::max(size, std::abs(high_[slot][i]));
      range = std::max(range, high_[slot][i] - low_[slot][i]);
    }
    if (range > (formats.drops_tremors ? size * kTremor : 0)) {
      return part.is_rotation() ? formats.rotations : formats.vectors;
    }
  }
  return KeyFormat::kConstant;
}

KeyTable::Grid KeyTable::GridOf(int slot, int component) const {
  // Sampling normalises rotations, so they need no grid of their own.
  if (component < kParts[0].count) return {0, 1 / kNarrowRange};
  const float half_range = (high_[slot][component] - low_[slot][component]) / 2;
  return {low_[slot][component] + half_range, half_range / kNarrowRange};
}

std::vector<Transform> KeyTable::Pose(size_t frame, KeyFormats formats) const {
  std::vector<Transform> pose(layout_.size());
  std::array<KeyFormat, kParts.size()> block_formats{};
  for (int slot = 0; slot < layout_.size(); ++slot) {
    Key key = keys_[frame * slots_ + slot];
    for (size_t p = 0; p < kParts.size(); ++p) {
      if (slot % kBlockBones == 0)
        block_formats[p] = FormatOf(slot / kBlockBones, kParts[p], formats);
      for (int i = kParts[p].first; i < kParts[p].first + kParts[p].count; ++i) {
        if (block_formats[p] == KeyFormat::kConstant) key[i] = keys_[slot][i];
        if (block_formats[p] != KeyFormat::kNarrow) continue;
        const Grid grid = GridOf(slot, i);
        key[i] = grid.middle + static_cast<float>(grid.Round(key[i])) * grid.step;
      }
    }
    pose[layout_.bones[slot]] = {{key[4], key[5], key[6]},
                                 Normalized(Quat{key[0], key[1], key[2], key[3]}),
                                 {key[7], key[8], key[9]}};
  }
  return pose;
}

KeyGroup KeyTable::LayOut(int block, Part part, KeyFormat format, PackedClip& clip) const {
  const KeyGroup group{format, clip.frame_bytes, static_cast<uint32_t>(clip.constants.size())};
  const auto add_constants = [&](auto value_of_slot) {
    BlockFloats& floats = clip.constants.emplace_back();
    for (int i = 0; i < kBlockBones; ++i) floats[i] = value_of_slot(block * kBlockBones + i);
  };
  for (int i = part.first; i < part.first + part.count; ++i) {
    if (format == KeyFormat::kConstant) {
      add_constants([&](int slot) { return keys_[slot][i]; });
      continue;
    }
    clip.frame_bytes +=
        kBlockBones * (format == KeyFormat::kNarrow ? sizeof(int16_t) : sizeof(float));
    if (format == KeyFormat::kNarrow && !part.is_rotation()) {
      add_constants([&](int slot) { return GridOf(slot, i).middle; });
      add_constants([&](int slot) { return GridOf(slot, i).step; });
    }
  }
  return group;
}

void KeyTable::WriteKeys(int block, Part part, const KeyGroup& group, PackedClip& clip) const {
  if (group.format == KeyFormat::kConstant) return;
  for (size_t frame = 0; frame < frames(); ++frame) {
    std::byte* out = &clip.keys[frame * clip.frame_bytes + group.keys];
    const auto put = [&out](auto value) {
      std::memcpy(out, &value, sizeof(value));
      out += sizeof(value);
    };
    for (int i = part.first; i < part.first + part.count; ++i) {
      for (int slot = block * kBlockBones; slot < (block + 1) * kBlockBones; ++slot) {
        const float value = keys_[frame * slots_ + slot][i];
        if (group.format == KeyFormat::kNarrow) {
          put(GridOf(slot, i).Round(value));
        } else {
          put(value);
        }
      }
    }
  }
}

void KeyTable::Write(KeyFormats formats, PackedClip& clip) const {
  for (int block = 0; block < layout_.blocks(); ++block) {
    const auto lay_out = [&](Part part) {
      return LayOut(block, part, FormatOf(block, part, formats), clip);
    };
    clip.blocks.push_back({lay_out(kParts[0]), lay_out(kParts[1]), lay_out(kParts[2])});
  }
  clip.constants.shrink_to_fit();
  clip.keys.resize(frames() * clip.frame_bytes);
  for (int block = 0; block < layout_.blocks(); ++block) {
    WriteKeys(block, kParts[0], clip.blocks[block].rotation, clip);
    WriteKeys(block, kParts[1], clip.blocks[block].position, clip);
    WriteKeys(block, kParts[2], clip.blocks[block].scale, clip);
  }
}

}  // namespace posewire
