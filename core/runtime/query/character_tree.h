// Bounding volume hierarchies, which find the characters of a crowd that a query comes near.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/runtime/geometry/corridor.h"
#include "core/runtime/history/history.h"

namespace posewire {

// Over one frame's characters, as they go on to the next. It serves every fraction of that tick.
class CharacterTree {
 public:
  // Where a character's hitboxes may be.
  struct Box {
    Vec3 low;
    Vec3 high;
  };

  // `boxes` is scratch space.
  void Build(const Instant& instant, std::vector<Box>& boxes);

  // The indices, rising, of those that may have a hitbox in the corridor, and of a few more.
  void Find(const Corridor& corridor, std::vector<uint32_t>& found) const;

  size_t MemoryBytes() const {
    return order_.capacity() * sizeof(uint32_t) + balls_.capacity() * sizeof(Ball);
  }

 private:
  struct Ball {
    std::array<float, 3> centre;
    float radius;
  };

  // A node holds a run of `order_`. Its children are 2n + 1 and 2n + 2, and hold a half each.
  Box BuildNode(size_t node, std::span<uint32_t> run, std::span<const Box> boxes);
  void FindIn(size_t node, std::span<const uint32_t> run, const Corridor& corridor,
              std::vector<uint32_t>& found) const;

  std::vector<uint32_t> order_;
  std::vector<Ball> balls_;  // By node.
};

// The trees of the ticks that were last asked about. One is built only once testing everyone has
// cost as much as that will.
class CharacterTrees {
 public:
  // Null if it is better to test everyone. Lasts until the next call.
  const CharacterTree* For(const Instant& instant) {
    return instant.frame->character_frames.size() < kSmallestCrowd ? nullptr : ForCrowd(instant);
  }

  size_t MemoryBytes() const;

 private:
  static constexpr size_t kSmallestCrowd = 64;

  struct Entry {
    InstantKey key;
    uint64_t last_use = 0;
    uint64_t uses = 0;
    CharacterTree tree;
  };

  const CharacterTree* ForCrowd(const Instant& instant);

  std::vector<Entry> entries_;
  uint64_t uses_ = 0;
  std::vector<CharacterTree::Box> boxes_;
};

}  // namespace posewire
