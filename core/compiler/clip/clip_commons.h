// What a graph's clips have in common, gathered as they are packed.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/runtime/pose/pose_assets.h"

namespace posewire {

// The rows that clips' key groups name. A run of rows that comes again is stored once.
class ConstantPool {
 public:
  // Returns the index of the first.
  uint32_t Add(std::span<const BlockFloats> rows);

  // Ends with a spare row, since a vector may be read from anywhere in the last.
  std::vector<BlockFloats> Finish() const;

  size_t MemoryBytes() const { return rows_.capacity() * sizeof(BlockFloats); }

 private:
  std::vector<BlockFloats> rows_;
  std::unordered_map<uint64_t, uint32_t> firsts_;  // By the hash of a run.
};

class ClipCommons {
 public:
  explicit ClipCommons(const BoneLayout& layout)
      : whole_(layout.size()), added_(layout.size(), {0, 1}) {}

  ConstantPool& constants() { return constants_; }
  // By slot, for a clip of that kind to widen.
  std::span<BoneExtent> extents(bool additive) { return additive ? added_ : whole_; }

  // Once all clips are packed.
  void Finish(PoseAssets& assets) const;

 private:
  ConstantPool constants_;
  std::vector<BoneExtent> whole_;
  std::vector<BoneExtent> added_;
};

}  // namespace posewire
