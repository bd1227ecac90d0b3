// One character's instance of a shared graph: all that decides its future.
#pragma once

#include <memory>
#include <optional>
#include <type_traits>
#include <vector>

#include "core/graph/montage.h"
#include "core/graph/state_layout.h"
#include "core/math/transform.h"
#include "core/pose/recipe.h"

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
      spawned = false;
      epoch = 0;
      jumps = {};
      moved_from.reset();
    }

    bool spawned = false;
    // Rises when the character spawns or swaps graph, so that events from before sort first.
    int epoch = 0;
    Jumps jumps;
    std::optional<Transform> moved_from;  // Its place at the last tick, if a command has moved it.
  } this_step;
};

}  // namespace posewire
