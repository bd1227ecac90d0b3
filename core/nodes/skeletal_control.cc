#include "core/nodes/skeletal_control.h"

#include <algorithm>
#include <utility>

#include "core/base/messages.h"
#include "core/math/portable.h"

namespace posewire {
namespace {

constexpr FieldSpec kArgumentField{.least = -kLargestCoordinate, .most = kLargestCoordinate};

double Bounded(double number) {
  return std::clamp(number, -kLargestCoordinate, kLargestCoordinate);
}

Quat FromEulerDegrees(const Vec3& degrees) {
  const Vec3 radians = degrees * kRadiansPerDegree;
  return AboutAxis({0, 0, 1}, radians.z) * AboutAxis({0, 1, 0}, radians.y) *
         AboutAxis({1, 0, 0}, radians.x);
}

}  // namespace

void SkeletalControl::AddNumber(const std::string& name, Expression value, NodeBuilder& builder) {
  arguments_.push_back(
      {name, std::move(value), builder.AddField<double>(name, kArgumentField).index});
}

void SkeletalControl::AddVector(const std::string& name, Expression value, Meaning meaning,
                                v1::Space space, NodeBuilder& builder) {
  arguments_.push_back({name, std::move(value), builder.AddField<Vec3>(name, kArgumentField).index,
                        true, meaning, space == v1::SPACE_WORLD && meaning != Meaning::kPlain});
}

void SkeletalControl::Bind(std::unique_ptr<const PoseControl> control, int bone, ControlNeeds needs,
                           NodeBuilder& builder) {
  const std::vector<std::vector<int>>& kept = builder.graph().lod_bones;
  while (!std::binary_search(kept[max_lod_].begin(), kept[max_lod_].end(), bone)) --max_lod_;
  needs.placement = std::any_of(arguments_.begin(), arguments_.end(),
                                [](const Argument& argument) { return argument.in_world; });
  control_ = builder.AddControl(std::move(control), needs);
}

void SkeletalControl::Weigh(UpdateContext& context) const {
  context.SetChildWeight(0, 1);
  Character& character = context.character();
  for (const Argument& argument : arguments_) {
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
  if (emitter.lod() > max_lod_ || !IsRelevant(Alpha(character))) return input;

  ControlArguments numbers{};
  size_t count = 0;
  const auto put = [&](std::initializer_list<double> values) {
    for (const double value : values) numbers[count++] = static_cast<float>(value);
  };
  const Transform placement = emitter.placement();
  const Quat to_model = Inverse(placement.rotation);
  put({Alpha(character)});
  for (const Argument& argument : std::span(arguments_).subspan(1)) {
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
  return emitter.Control(input, control_, std::span(numbers).first(count));
}

void SkeletalControl::Describe(const Character& character, Description& description) const {
  if (character.lod > max_lod_) {
    description.Add("off", "at LOD " + Quoted(character.graph->lod_names[character.lod]));
  }
  for (const Argument& argument : arguments_) {
    description.Add(argument.name, argument.is_vector
                                       ? VectorText(character.Get(Field<Vec3>{argument.field}))
                                       : NumberText(character.values[argument.field]));
  }
}

void CheckTargetSpace(v1::Space space, NodeBuilder& builder) {
  if (space == v1::SPACE_LOCAL) builder.Fail("space", "must be model or world");
}

}  // namespace posewire
