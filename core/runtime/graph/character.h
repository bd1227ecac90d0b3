// One character's instance of a shared graph: all that decides its future.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <type_traits>
#include <vector>

#include "core/runtime/graph/montage.h"
#include "core/runtime/graph/state_layout.h"
#include "core/runtime/math/transform.h"
#include "core/runtime/pose/recipe.h"

namespace posewire {

class CompiledGraph;
using GraphHandle = std::shared_ptr<const CompiledGraph>;

// Breaks in a character's motion during one tick, which queries inside that tick must not smooth
// over.
struct Jumps {
  bool cut = false;       // It spawned or teleported.
  bool at_start = false;  // Its pose switched at once as the tick began.
  bool at_end = false;    // A montage ended in the tick without fading out.
};

struct Character {
  template <typename T>
  T Get(Field<T> field) const {
    return static_cast<T>(values[field.index]);
  }
  bool Get(Field<bool> field) const { return values[field.index] > 0; }
  template <typename T>
  void Set(Field<T> field, std::type_identity_t<T> value) {
    values[field.index] = static_cast<double>(value);
  }

  // A vector takes three fields in a row.
  Vec3 Get(Field<Vec3> field) const {
    return {values[field.index], values[field.index + 1], values[field.index + 2]};
  }
  void Set(Field<Vec3> field, const Vec3& vector) {
    values[field.index] = vector.x;
    values[field.index + 1] = vector.y;
    values[field.index + 2] = vector.z;
  }

  // And a rotation four.
  Quat Get(Field<Quat> field) const {
    const Vec3 axis = Get(Field<Vec3>{field.index});
    return {axis.x, axis.y, axis.z, values[field.index + 3]};
  }
  void Set(Field<Quat> field, const Quat& rotation) {
    Set(Field<Vec3>{field.index}, {rotation.x, rotation.y, rotation.z});
    values[field.index + 3] = rotation.w;
  }

  // For a command. The last tick's pose still shows what the slot held then.
  void Replace(CaptureSlot slot, CaptureHandle capture) {
    auto& replaced = this_step.replaced_captures;
    std::swap(captures[slot.index], capture);
    if (std::ranges::none_of(replaced, [&](const auto& old) { return old.first == slot.index; })) {
      replaced.emplace_back(slot.index, std::move(capture));
    }
  }

  uint64_t id = 0;
  GraphHandle graph;
  Vec3 position;
  Quat rotation;
  bool local_human_player = false;
  bool apply_root_motion = false;
  int lod = 0;
  std::vector<double> values;            // As the graph's StateLayout lists them.
  std::vector<CaptureHandle> captures;   // Likewise; null where there is none.
  std::vector<PlayingMontage> montages;  // As played.

  // Lives from a step's commands to its end.
  struct ThisStep {
    void Clear() {
      spawned = teleported = false;
      epoch = 0;
      jumps = {};
      moved_from.reset();
      replaced_captures.clear();
    }

    bool spawned = false;
    bool teleported = false;
    // Rises when the character spawns or swaps graph, so that events from before sort first.
    int epoch = 0;
    Jumps jumps;
    std::optional<Transform> moved_from;  // Its place at the last tick, if a command has moved it.
    // What commands have taken out of `captures`, with its index there.
    std::vector<std::pair<uint32_t, CaptureHandle>> replaced_captures;
  } this_step;
};

}  // namespace posewire
