// What all skeletal controls share.
#pragma once

#include <string>
#include <vector>

#include "core/runtime/base/small_vector.h"
#include "core/runtime/fields.h"
#include "core/runtime/graph/update_context.h"

namespace posewire {

// A node that changes a few bones of its input. Each kind adds PoseControl's Apply(), whose
// arguments are the node's `alpha` and then the kind's own values.
struct SkeletalControl : Node, PoseControl {
  // What an argument is, which decides how it comes from world space, and from the metres of a
  // scaled character, into the space of its pose.
  enum class Meaning : uint8_t {
    kPlain,
    kLength,
    kHeight,
    kPoint,
    kDirection,     // Or a move.
    kEulerDegrees,  // Of a turn that is added.
    kOrientation,   // Euler degrees too.
  };

  // Apply()'s arguments in the making.
  struct Numbers : SmallVector<float, 16> {
    void Append(std::initializer_list<double> values);
    void Assign(std::initializer_list<double> values) {
      clear();
      Append(values);
    }
  };

  // A number gives Apply() one float, a vector three, and Euler degrees a quaternion's four.
  struct Argument {
    std::string name;
    Expression value;
    uint32_t field = 0;
    bool is_vector = false;
    Meaning meaning = Meaning::kPlain;
    bool in_world = false;

    POSEWIRE_FIELDS(name, value, field, is_vector, meaning, in_world)
  };

  void Weigh(UpdateContext& context) const override;
  PoseId Emit(Emitter& emitter) const final;
  void Describe(const Character& character, Description& description) const final;

  // Lets a kind work its arguments out from its input. It may replace any but keeps alpha first.
  virtual void Resolve(Emitter& /*emitter*/, PoseId /*input*/, Numbers& /*numbers*/) const {}
  // For a kind that goes by its input's velocity. It fades out below 10 cm a second, since a pose
  // that stands still has no direction.
  static double ShareOfTravelling(const Vec3& velocity) {
    return std::min(Length(velocity) * 10, 1.0);
  }

  int max_lod = 0;
  int control = 0;  // Its index in PoseAssets::controls.
  std::vector<Argument> inputs;

  POSEWIRE_FIELDS(max_lod, control, inputs)
};

}  // namespace posewire
