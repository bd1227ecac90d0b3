// What a session remembers of one tick: recipes, not poses.
#pragma once

#include <span>
#include <vector>

#include "core/graph/emitter.h"
#include "core/pose/kernels.h"

namespace posewire {

// One character at one tick.
struct Appearance {
  uint64_t id = 0;
  Placement placement;
  uint32_t graph = 0;  // Index into Frame::graphs.
  uint32_t first_op = 0;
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

struct Frame {
  // Adds the character whose recipe was the last to be appended to `recipes`. Ids must rise.
  [[gnu::always_inline]] void Add(uint64_t id, const GraphHandle& graph, const Placement& placement,
                                  const Recipe& recipe, Jumps jumps) {
    appearances.push_back({id, placement, IndexOf(graph),
                           static_cast<uint32_t>(recipe.ops.data() - recipes.ops.data()),
                           static_cast<uint32_t>(recipe.captures - recipes.captures.data()),
                           static_cast<uint16_t>(recipe.ops.size()),
                           static_cast<uint8_t>(recipe.lod), jumps});
  }

  // Moves another frame's appearances, whose ids are all higher, to the end of this one's.
  void TakeAppearances(Frame& later);

  // The graph's place in `graphs`, where it is added if new.
  uint32_t IndexOf(const GraphHandle& graph) {
    uint32_t index = 0;
    for (const GraphHandle& known : graphs) {
      if (known == graph) return index;
      ++index;
    }
    graphs.push_back(graph);
    return index;
  }

  // Null if the character was not there.
  const Appearance* Find(uint64_t id) const;

  const CompiledGraph& GraphOf(const Appearance& appearance) const {
    return *graphs[appearance.graph];
  }
  Recipe RecipeOf(const Appearance& appearance) const {
    return {{&recipes.ops[appearance.first_op], appearance.op_count},
            recipes.captures.data() + appearance.first_capture,
            appearance.lod};
  }
  std::span<const WindowSpan> WindowsOf(uint64_t id) const;

  // Keeps the memory, and `characters`, which are assigned over.
  void Clear();
  size_t MemoryBytes() const;

  uint64_t tick = 0;
  Time time = 0;
  std::vector<Appearance> appearances;  // By id.
  RecipeStore recipes;
  std::vector<GraphHandle> graphs;
  std::vector<WindowSpan> windows;    // By character.
  std::vector<Character> characters;  // Only in a session with rollback.
};

// Heap bytes, estimated from the first character so that it costs nothing in a crowd.
size_t MemoryBytesOf(const std::vector<Character>& characters);

}  // namespace posewire
