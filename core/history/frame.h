// What a session remembers of one tick: recipes, not poses.
#pragma once

#include <span>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "core/base/executor.h"
#include "core/graph/emitter.h"
#include "core/pose/kernels.h"

namespace posewire {

// One character at one tick.
struct Appearance {
  uint64_t id = 0;
  Placement placement;
  uint32_t graph = 0;     // Index into Frame::graphs.
  uint32_t first_op = 0;  // In its page, as is `first_capture`.
  uint32_t first_capture = 0;
  uint16_t op_count = 0;
  uint8_t lod = 0;
  Jumps jumps;
};

inline Vec3 PositionOf(const Placement& p) { return {p.position[0], p.position[1], p.position[2]}; }
inline Quat RotationOf(const Placement& p) {
  return {p.rotation[0], p.rotation[1], p.rotation[2], p.rotation[3]};
}
inline Placement ToPlacement(const Vec3& position, const Quat& rotation) {
  return {{static_cast<float>(position.x), static_cast<float>(position.y),
           static_cast<float>(position.z)},
          {static_cast<float>(rotation.x), static_cast<float>(rotation.y),
           static_cast<float>(rotation.z), static_cast<float>(rotation.w)}};
}

class Frame {
 public:
  // Makes room for what `other` holds, and little more: growing by doubling would leave up to half
  // of every frame unused.
  void ReserveAs(const Frame& other);

  // Makes room for exactly this many appearances. The caller must Set() each, in order of id.
  void Resize(size_t count);

  // Where the recipe of the appearance at that index goes.
  RecipeStore& PageOf(size_t index) { return pages_[index / kPageSize]; }

  // `recipe` lies in PageOf(index), and `graph` indexes `graphs`.
  [[gnu::always_inline]] void Set(size_t index, uint64_t id, uint32_t graph,
                                  const Placement& placement, const Recipe& recipe, Jumps jumps) {
    const RecipeStore& page = PageOf(index);
    appearances[index] = {id,
                          placement,
                          graph,
                          static_cast<uint32_t>(recipe.ops.data() - page.ops().data()),
                          static_cast<uint32_t>(recipe.captures - page.captures.data()),
                          static_cast<uint16_t>(recipe.ops.size()),
                          static_cast<uint8_t>(recipe.lod),
                          jumps};
  }

  // The graph's place in `graphs`, where it is added if new.
  uint32_t NameGraph(const GraphHandle& graph);

  // Null if the character was not there.
  const Appearance* Find(uint64_t id) const;
  // The same, but quick if it is at that index, as it mostly is in neighbouring frames.
  const Appearance* FindNear(uint64_t id, size_t index) const {
    return index < appearances.size() && appearances[index].id == id ? &appearances[index]
                                                                     : Find(id);
  }

  // The functions that take an appearance need one of this frame's own, not a copy.

  size_t IndexOf(const Appearance& appearance) const { return &appearance - appearances.data(); }

  const CompiledGraph& GraphOf(const Appearance& appearance) const {
    return *graphs[appearance.graph];
  }
  Recipe RecipeOf(const Appearance& appearance) const {
    const RecipeStore& page = pages_[IndexOf(appearance) / kPageSize];
    return {page.ops().subspan(appearance.first_op, appearance.op_count),
            page.captures.data() + appearance.first_capture, appearance.lod};
  }
  // Bounds the distance from the character's origin to any point of its hitboxes. It is worked out
  // when first asked for, so only the session's own thread may ask.
  float HitboxRadius(const Appearance& appearance) const {
    if (hitbox_radii_.empty()) MeasureHitboxRadii();
    return hitbox_radii_[IndexOf(appearance)];
  }
  // Once the frame is filled, so that HitboxRadius() allocates nothing.
  void ReserveHitboxRadii();

  std::span<const WindowSpan> WindowsOf(uint64_t id) const;

  // Keeps the memory, and `appearances` and `characters`, which are written over.
  void Clear();
  size_t MemoryBytes() const;

  uint64_t tick = 0;
  Time time = 0;
  std::vector<Appearance> appearances;  // By id.
  std::vector<GraphHandle> graphs;
  std::vector<WindowSpan> windows;    // By character.
  std::vector<Character> characters;  // Only in a session with rollback.

 private:
  // Appearances to a page. A thread fills whole pages, so no two write to one store.
  static constexpr size_t kPageSize = Split::kGrain;

  void MeasureHitboxRadii() const;

  absl::InlinedVector<RecipeStore, 1> pages_;
  mutable std::vector<float> hitbox_radii_;  // As `appearances`, or empty.
};

// Heap bytes, estimated from the first character so that it costs nothing in a crowd.
size_t MemoryBytesOf(const std::vector<Character>& characters);

}  // namespace posewire
