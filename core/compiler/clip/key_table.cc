#include "core/compiler/clip/key_table.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/runtime/pose/layer.h"

namespace posewire {
namespace {

constexpr float kNarrowRange = 32767;

// Keys that vary by less than this share of their size only tremble.
constexpr float kTremor = 5e-5F;
// Keys near zero, such as those of a difference, are judged as if they had this size.
constexpr float kSmallestSize = 0.02F;

}  // namespace

KeyTable::KeyTable(const BoneLayout& layout, std::span<const Transform> neutral)
    : layout_(layout),
      slots_(static_cast<size_t>(layout.blocks()) * kBlockBones),
      neutral_(slots_, KeyOf({})) {
  for (int slot = 0; slot < layout.size(); ++slot)
    neutral_[slot] = KeyOf(neutral[layout.bones[slot]]);
}

KeyTable::Key KeyTable::KeyOf(const Transform& bone) {
  const auto& [position, rotation, scale] = bone;
  const std::array components = {rotation.x, rotation.y, rotation.z, rotation.w, position.x,
                                 position.y, position.z, scale.x,    scale.y,    scale.z};
  Key key;
  std::copy(components.begin(), components.end(), key.begin());
  return key;
}

void KeyTable::Advance(std::span<const Transform> pose, Frame& frame) const {
  if (frame.empty()) frame = neutral_;
  for (size_t slot = 0; slot < slots_; ++slot) {
    Transform bone = slot < layout_.bones.size() ? pose[layout_.bones[slot]] : Transform{};
    Key& key = frame[slot];
    bone.rotation = AlignedWith(bone.rotation, {key[0], key[1], key[2], key[3]});
    key = KeyOf(bone);
  }
}

void KeyTable::Include(const Frame& frame) {
  if (first_.empty()) {
    first_ = frame;
    for (const Key& key : frame) ranges_.push_back({key, key});
  }
  for (size_t slot = 0; slot < slots_; ++slot) {
    auto& [low, high] = ranges_[slot];
    for (size_t i = 0; i < low.size(); ++i) {
      low[i] = std::min(low[i], frame[slot][i]);
      high[i] = std::max(high[i], frame[slot][i]);
    }
  }
}

bool KeyTable::Range::IsStill(Part part) const { return Holds(low, part); }

bool KeyTable::Range::Holds(const Key& key, Part part) const {
  for (int i = part.first; i < part.first + part.count; ++i) {
    if (low[i] != key[i] || high[i] != key[i]) return false;
  }
  return true;
}

KeyTable::Ranges KeyTable::RangesFor(KeyFormats formats) const {
  Ranges ranges = ranges_;
  for (size_t slot = 0; slot < slots_ && formats.drops_tremors; ++slot) {
    Range& range = ranges[slot];
    for (const Part part : kParts) {
      const auto settle_on = [&](const Key& key) {
        float size = kSmallestSize;
        float gap = 0;
        for (int i = part.first; i < part.first + part.count; ++i) {
          size = std::max(size, std::abs(key[i]));
          gap = std::max({gap, range.high[i] - key[i], key[i] - range.low[i]});
        }
        if (gap > size * kTremor) return false;
        std::copy_n(&key[part.first], part.count, &range.low[part.first]);
        std::copy_n(&key[part.first], part.count, &range.high[part.first]);
        return true;
      };
      if (!settle_on(neutral_[slot])) settle_on(first_[slot]);
    }
  }
  return ranges;
}

int16_t KeyTable::Grid::Round(float value) const {
  if (step == 0) return 0;
  return static_cast<int16_t>(
      std::clamp(std::round((value - middle) / step), -kNarrowRange, kNarrowRange));
}

KeyFormat KeyTable::FormatOf(const Ranges& ranges, int block, Part part, KeyFormats formats) {
  for (int slot = block * kBlockBones; slot < (block + 1) * kBlockBones; ++slot) {
    if (!ranges[slot].IsStill(part))
      return part.is_rotation() ? formats.rotations : formats.vectors;
  }
  return KeyFormat::kConstant;
}

KeyTable::Grid KeyTable::GridOf(const Range& range, int component) {
  // Sampling normalises rotations, so they need no grid of their own.
  if (component < kParts[0].count) return {0, 1 / kNarrowRange};
  const float half_range = (range.high[component] - range.low[component]) / 2;
  return {range.low[component] + half_range, half_range / kNarrowRange};
}

KeyTable::Reader::Reader(const KeyTable& table, KeyFormats formats)
    : table_(table), formats_(formats), ranges_(table.RangesFor(formats)) {}

std::vector<Transform> KeyTable::Reader::Pose(const Frame& frame) const {
  const BoneLayout& layout = table_.layout_;
  std::vector<Transform> pose(layout.size());
  std::array<KeyFormat, kParts.size()> block_formats{};
  for (int slot = 0; slot < layout.size(); ++slot) {
    Key key;
    for (size_t p = 0; p < kParts.size(); ++p) {
      if (slot % kBlockBones == 0)
        block_formats[p] = FormatOf(ranges_, slot / kBlockBones, kParts[p], formats_);
      for (int i = kParts[p].first; i < kParts[p].first + kParts[p].count; ++i) {
        key[i] = KeyAt(frame, slot, i);
        if (block_formats[p] != KeyFormat::kNarrow) continue;
        const Grid grid = GridOf(ranges_[slot], i);
        key[i] = grid.middle + static_cast<float>(grid.Round(key[i])) * grid.step;
      }
    }
    pose[layout.bones[slot]] = {{key[4], key[5], key[6]},
                                Normalized(Quat{key[0], key[1], key[2], key[3]}),
                                {key[7], key[8], key[9]}};
  }
  return pose;
}

bool KeyTable::Reader::Moves(const Range& range, Part part, KeyFormat format) {
  if (format != KeyFormat::kNarrow || !part.is_rotation()) return !range.IsStill(part);
  for (int i = 0; i < part.count; ++i) {
    const Grid grid = GridOf(range, i);
    if (grid.Round(range.low[i]) != grid.Round(range.high[i])) return true;
  }
  return false;
}

float KeyTable::Reader::StillValue(float key, Part part, KeyFormat format) {
  if (format == KeyFormat::kConstant) return key * part.unit();
  if (format == KeyFormat::kNarrow && part.is_rotation()) {
    return static_cast<float>(GridOf({}, 0).Round(key) * int{Layer::kWhole});
  }
  return key * part.unit() + 0.0F;  // Interpolating drops the sign of a zero.
}

KeyGroup KeyTable::Reader::LayOutGroup(int block, Part part, ConstantPool& constants,
                                       PackedClip& clip) const {
  KeyGroup group{.format = FormatOf(ranges_, block, part, formats_), .keys = clip.frame_bytes};
  std::vector<BlockFloats> rows(part.count);
  std::vector<const Range*> moving;
  for (int bone = 0; bone < kBlockBones; ++bone) {
    const int slot = block * kBlockBones + bone;
    const bool moves = Moves(ranges_[slot], part, group.format);
    if (moves) {
      group.moving |= 1U << bone;
      moving.push_back(&ranges_[slot]);
    }
    // A moving bone's value is never read. With the neutral one, more clips have the same rows.
    const Key& key = moves ? table_.neutral_[slot] : ranges_[slot].low;
    for (int i = 0; i < part.count; ++i) {
      rows[i][bone] = StillValue(key[part.first + i], part, group.format);
    }
  }
  group.count = moving.size();
  group.constants = constants.Add(rows);

  const bool narrow = group.format == KeyFormat::kNarrow;
  const size_t keys = moving.size() * part.count;
  clip.frame_bytes += sizeof(float) * (narrow ? (keys + 1) / 2 : keys);
  if (!narrow || part.is_rotation()) return group;
  rows.assign((2 * keys + kBlockBones - 1) / kBlockBones, {});
  size_t next = 0;
  for (int i = part.first; i < part.first + part.count; ++i) {
    for (float Grid::* const number : {&Grid::middle, &Grid::step}) {
      for (const Range* range : moving) {
        rows[next / kBlockBones][next % kBlockBones] = GridOf(*range, i).*number;
        ++next;
      }
    }
  }
  group.grids = constants.Add(rows);
  return group;
}

void KeyTable::Reader::LayOut(ConstantPool& constants, PackedClip& clip) const {
  std::array<BlockFloats, 3> ones;
  for (BlockFloats& row : ones) row.fill(1);
  const KeyGroup own_scales{.constants = constants.Add(ones)};
  clip.blocks.reserve(table_.layout_.blocks());
  for (int block = 0; block < table_.layout_.blocks(); ++block) {
    const auto lay_out = [&](Part part) { return LayOutGroup(block, part, constants, clip); };
    clip.blocks.push_back({lay_out(kParts[0]), lay_out(kParts[1]), lay_out(kParts[2]), own_scales});
  }
  for (int slot = 0; slot < table_.layout_.size(); ++slot) {
    const Key& neutral = table_.neutral_[slot];
    if (!ranges_[slot].Holds(neutral, kParts[0])) clip.turned_blocks = slot / kBlockBones + 1;
    if (!ranges_[slot].Holds(neutral, kParts[1])) clip.moved_slots = slot + 1;
  }
}

void KeyTable::Reader::Write(const Frame& frame, size_t index, PackedClip& clip) const {
  for (int block = 0; block < table_.layout_.blocks(); ++block) {
    for (size_t part = 0; part < kParts.size(); ++part) {
      const KeyGroup& group = clip.blocks[block][part];
      if (group.format == KeyFormat::kConstant) continue;
      WriteGroup(frame, index, block, kParts[part], group,
                 &clip.keys[index * clip.frame_bytes + group.keys]);
    }
  }
}

float KeyTable::Reader::KeyAt(const Frame& frame, int slot, int component) const {
  return std::clamp(frame[slot][component], ranges_[slot].low[component],
                    ranges_[slot].high[component]);
}

void KeyTable::Reader::WriteGroup(const Frame& frame, size_t index, int block, Part part,
                                  const KeyGroup& group, std::byte* out) const {
  const auto put = [out](int place, auto key) {
    std::memcpy(out + place * sizeof(key), &key, sizeof(key));
  };
  for (int i = 0; i < part.count; ++i) {
    unsigned left = group.moving;
    for (int bone = 0; bone < group.count; ++bone, left &= left - 1) {
      const int slot = block * kBlockBones + std::countr_zero(left);
      const float value = KeyAt(frame, slot, part.first + i);
      const int place = i * group.count + bone;
      if (group.format == KeyFormat::kWide) {
        put(place, value * part.unit());
      } else {
        put(part.is_rotation() ? NarrowRotationIndex(index, group.count, bone, i) : place,
            GridOf(ranges_[slot], part.first + i).Round(value));
      }
    }
  }
}

}  // namespace posewire
