#include "core/compiler/nodes/control_builder.h"

#include <algorithm>

#include "core/runtime/base/ranges.h"

namespace posewire {
namespace {

constexpr FieldSpec kArgumentField{.least = -kLargestCoordinate, .most = kLargestCoordinate};

}  // namespace

void ControlBuilder::AddNumber(const std::string& name, const v1::Value& value,
                               std::optional<double> fallback, SkeletalControl::Meaning meaning,
                               v1::Space space) {
  node_.inputs.push_back({name, builder_.Number(name, value, fallback),
                          builder_.AddField<double>(name, kArgumentField).index, false, meaning,
                          space == v1::SPACE_WORLD});
}

void ControlBuilder::AddVector(const std::string& name, Expression value,
                               SkeletalControl::Meaning meaning, v1::Space space) {
  const bool in_world = space == v1::SPACE_WORLD && meaning != SkeletalControl::Meaning::kPlain;
  node_.inputs.push_back({name, std::move(value),
                          builder_.AddField<Vec3>(name, kArgumentField).index, true, meaning,
                          in_world});
}

void ControlBuilder::AddPoint(const std::string& name, const v1::Value& value, v1::Space space) {
  AddVector(name, builder_.Vector(name, value, std::nullopt), SkeletalControl::Meaning::kPoint,
            space);
}

void ControlBuilder::CheckTargetSpace(v1::Space space) {
  if (space == v1::SPACE_LOCAL) builder_.Fail("space", "must be model or world");
}

void ControlBuilder::Bind(int bone, ControlNeeds needs) {
  const std::vector<std::vector<int>>& kept = builder_.graph().lod_bones;
  const auto dropped = [&](int one) {
    return !std::ranges::binary_search(kept[node_.max_lod], one);
  };
  while (dropped(bone) || std::ranges::any_of(needs.bones, dropped)) --node_.max_lod;
  Add(std::move(needs));
}

void ControlBuilder::BindToTravel(ControlNeeds needs) {
  needs.velocity = true;
  Add(std::move(needs));
}

void ControlBuilder::Add(ControlNeeds needs) {
  for (const SkeletalControl::Argument& argument : node_.inputs)
    needs.arguments += argument.is_vector ? 4 : 1;
  needs.placement |= std::ranges::any_of(node_.inputs, &SkeletalControl::Argument::in_world);
  node_.control = builder_.AddControl(node_, needs);
}

}  // namespace posewire
