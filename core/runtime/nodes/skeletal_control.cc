#include "core/runtime/nodes/skeletal_control.h"

#include <algorithm>
#include <utility>

#include "core/runtime/base/ranges.h"
#include "core/runtime/base/text.h"
#include "core/runtime/math/portable.h"

namespace posewire {
namespace {

double Bounded(double number) {
  return std::clamp(number, -kLargestCoordinate, kLargestCoordinate);
}

Quat FromEulerDegrees(const Vec3& degrees) {
  const Vec3 radians = degrees * kRadiansPerDegree;
  return AboutAxis({0, 0, 1}, radians.z) * AboutAxis({0, 1, 0}, radians.y) *
         AboutAxis({1, 0, 0}, radians.x);
}

}  // namespace

void SkeletalControl::Weigh(UpdateContext& context) const {
  context.SetChildWeight(0, 1);
  Character& character = context.character();
  for (const Argument& argument : inputs) {
    if (argument.is_vector) {
      const Vec3 v = context.Vector(argument.value);
      character.Set(Field<Vec3>{argument.field}, {Bounded(v.x), Bounded(v.y), Bounded(v.z)});
    } else {
      character.values[argument.field] = Bounded(context.Number(argument.value));
    }
  }
}

PoseId SkeletalControl::Emit(Emitter& emitter) const {
  const Character& character = emitter.character();
  const PoseId input = emitter.Child(0);
  const double alpha = ClampWeight(character.values[inputs[0].field]);
  if (emitter.lod() > max_lod || !IsRelevant(alpha)) return input;

  ControlArguments numbers{};
  size_t count = 0;
  const auto put = [&](std::initializer_list<double> values) {
    for (const double value : values) numbers[count++] = static_cast<float>(value);
  };
  const Transform placement = emitter.placement();
  const Quat to_model = Inverse(placement.rotation);
  put({alpha});
  for (const Argument& argument : std::span(inputs).subspan(1)) {
    if (!argument.is_vector) {
      put({character.values[argument.field]});
      continue;
    }
    Vec3 v = character.Get(Field<Vec3>{argument.field});
    if (argument.meaning == Meaning::kEulerDegrees) {
      Quat q = FromEulerDegrees(v);
      if (argument.in_world) q = to_model * q * placement.rotation;
      put({q.x, q.y, q.z, q.w});
      continue;
    }
    if (argument.in_world) {
      v = Rotate(to_model, argument.meaning == Meaning::kPoint ? v - placement.position : v);
    }
    put({v.x, v.y, v.z});
  }
  return emitter.Control(input, control, std::span(numbers).first(count));
}

void SkeletalControl::Describe(const Character& character, Description& description) const {
  if (character.lod > max_lod) {
    description.Add("off", "at LOD \"" + character.graph->lod_names[character.lod] + '"');
  }
  for (const Argument& argument : inputs) {
    description.Add(argument.name, argument.is_vector
                                       ? VectorText(character.Get(Field<Vec3>{argument.field}))
                                       : NumberText(character.values[argument.field]));
  }
}

}  // namespace posewire
