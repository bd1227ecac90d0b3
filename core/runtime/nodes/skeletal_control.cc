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

void AppendInPoseSpace(const SkeletalControl::Argument& argument, const Character& character,
                       const Transform& placement, SkeletalControl::Numbers& numbers) {
  using Meaning = SkeletalControl::Meaning;
  const Meaning meaning = argument.meaning;
  const double scale = character.Get(character.graph->scale);
  if (!argument.is_vector) {
    const double number =
        character.values[argument.field] - (argument.in_world ? placement.position.y : 0);
    numbers.Append({meaning == Meaning::kPlain ? number : number / scale});
    return;
  }

  const Quat to_model = Inverse(placement.rotation);
  Vec3 v = character.Get(Field<Vec3>{argument.field});
  if (meaning == Meaning::kEulerDegrees || meaning == Meaning::kOrientation) {
    Quat q = FromEulerDegrees(v);
    if (argument.in_world) q = to_model * q;
    if (argument.in_world && meaning == Meaning::kEulerDegrees) q = q * placement.rotation;
    numbers.Append({q.x, q.y, q.z, q.w});
    return;
  }
  if (argument.in_world)
    v = Rotate(to_model, meaning == Meaning::kPoint ? v - placement.position : v);
  if (argument.in_world || meaning == Meaning::kPoint) v = v / scale;
  numbers.Append({v.x, v.y, v.z});
}

}  // namespace

void SkeletalControl::Numbers::Append(std::initializer_list<double> values) {
  for (const double value : values)
    push_back(static_cast<float>(Clamped(value, -kLargestArgument, kLargestArgument)));
}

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

  Numbers numbers;
  numbers.Append({alpha});
  const Transform placement = emitter.placement();
  for (const Argument& argument : std::span(inputs).subspan(1)) {
    AppendInPoseSpace(argument, character, placement, numbers);
  }
  if (input != kNoPose) Resolve(emitter, input, numbers);
  if (numbers[0] == 0) return input;
  return emitter.Control(input, control, {numbers.begin(), numbers.size()});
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
