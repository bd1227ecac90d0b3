// What a session remembers of one tick: recipes, not poses.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "core/runtime/base/executor.h"
#include "core/runtime/graph/emitter.h"
#include "core/runtime/history/event_log.h"
#include "core/runtime/pose/kernels.h"

namespace posewire {

// One character at one tick.
struct CharacterFrame {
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

// What rollbacks had done when a frame was made. Pose packets need it, since a client may hold
// another frame of the same tick.
struct Lineage {
  uint64_t rollbacks = 0;  // That have undone a tick, in the session's whole life.
  // The highest tick that the session had reached, or 0 if this is the first frame of its tick.
  uint64_t replaces_through = 0;
};

// A crowd is gone through in order, which the CPU foresees by itself.
inline constexpr size_t kMostPrefetchedCharacters = 32;

class Frame {
 public:
  // Makes room for what `other` holds, and little more: growing by doubling would leave up to half
  // of every frame unused.
  void ReserveAs(const Frame& other);

  // Makes room for exactly this many character frames. The caller must Set() each, in order of id.
  void Resize(size_t count);

  // Differs after every Resize(), and from that of any other frame but a copy. What is worked out
  // from a frame can be kept under this number.
  uint64_t serial() const { return serial_; }

  // Starts to fetch its memory, if it is a match's.
  void Prefetch() const;

  // Where the recipe of the character frame at that index goes.
  RecipeStore& PageOf(size_t index) { return pages_[index / kPageSize]; }

  // `recipe` lies in PageOf(index), and `graph` indexes `graphs`.
  [[gnu::always_inline]] void Set(size_t index, uint64_t id, uint32_t graph,
                                  const Placement& placement, const Recipe& recipe, Jumps jumps) {
    const RecipeStore& page = PageOf(index);
    character_frames[index] = {id,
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
  const CharacterFrame* Find(uint64_t id) const;
  // The same, but quick if it is at that index, as it mostly is in neighbouring frames.
  const CharacterFrame* FindNear(uint64_t id, size_t index) const {
    return index < character_frames.size() && character_frames[index].id == id
               ? &character_frames[index]
               : Find(id);
  }

  // The functions that take a character frame need one of this frame's own, not a copy.

  size_t IndexOf(const CharacterFrame& character_frame) const {
    return &character_frame - character_frames.data();
  }

  const CompiledGraph& GraphOf(const CharacterFrame& character_frame) const {
    return *graphs[character_frame.graph];
  }
  Recipe RecipeOf(const CharacterFrame& character_frame) const {
    const RecipeStore& page = pages_[IndexOf(character_frame) / kPageSize];
    return {page.ops().subspan(character_frame.first_op, character_frame.op_count),
            page.captures.data() + character_frame.first_capture, character_frame.lod};
  }
  // Bounds the distance from the character's origin to any point of its hitboxes. It is worked out
  // when first asked for, so only the session's own thread may ask.
  float HitboxRadius(const CharacterFrame& character_frame) const {
    if (hitbox_radii_.empty()) MeasureHitboxRadii();
    return hitbox_radii_[IndexOf(character_frame)];
  }
  // Once the frame is filled, so that HitboxRadius() allocates nothing.
  void ReserveHitboxRadii();

  std::span<const WindowSpan> WindowsOf(uint64_t id) const;

  // Keeps the memory, and `character_frames` and `characters`, which are written over.
  void Clear();
  size_t MemoryBytes() const;

  // The highest tick that the session had reached once this frame was made.
  uint64_t peak_tick() const { return std::max(tick, lineage.replaces_through); }

  uint64_t tick = 0;
  Time time = 0;
  Lineage lineage;
  bool missing = false;  // In a replica: no packet has brought this tick, so it is empty.
  EventLog events;       // Of the step that made it.
  std::vector<CharacterFrame> character_frames;  // By id.
  std::vector<GraphHandle> graphs;
  std::vector<WindowSpan> windows;    // By character.
  std::vector<Character> characters;  // Only in a session with rollback.

 private:
  // Character frames to a page. A thread fills whole pages, so no two write to one store.
  static constexpr size_t kPageSize = ParallelRange::kGrain;

  void MeasureHitboxRadii() const;

  uint64_t serial_ = 0;
  std::vector<RecipeStore> pages_;
  mutable std::vector<float> hitbox_radii_;  // As `character_frames`, or empty.
};

// Heap bytes, estimated from the first character so that it costs nothing in a crowd.
size_t MemoryBytesOf(const std::vector<Character>& characters);

}  // namespace posewire
