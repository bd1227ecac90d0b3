// What all skeletal controls share.
#pragma once

#include <string>
#include <vector>

#include "core/runtime/fields.h"
#include "core/runtime/graph/update_context.h"

namespace posewire {

// A node that changes a few bones of its input. Each kind adds PoseControl's Apply(), whose
// arguments are the node's `alpha` and then the kind's own values.
struct SkeletalControl : Node, PoseControl {
  // What a vector argument is, which decides how it comes from world space into model space.
  enum class Meaning : uint8_t { kPlain, kPoint, kDirection, kEulerDegrees };

  // A number gives Apply() one float, a vector three, and kEulerDegrees a quaternion's four.
  struct Argument {
    std::string name;
    Expression value;
    uint32_t field = 0;
    bool is_vector = false;
    Meaning meaning = Meaning::kPlain;
    bool in_world = false;

    POSEWIRE_FIELDS(name, value, field, is_vector, meaning, in_world)
  };

  void Weigh(UpdateContext& context) const final;
  PoseId Emit(Emitter& emitter) const final;
  void Describe(const Character& character, Description& description) const final;

  int max_lod = 0;
  int control = 0;  // Its index in PoseAssets::controls.
  std::vector<Argument> inputs;

  POSEWIRE_FIELDS(max_lod, control, inputs)
};

}  // namespace posewire
