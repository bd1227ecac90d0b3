// Turns a pose toward a direction, with still aim poses added in model space.
#pragma once

#include <vector>

#include "core/runtime/base/text.h"
#include "core/runtime/fields.h"
#include "core/runtime/graph/update_context.h"
#include "core/runtime/nodes/sample_weights.h"

namespace posewire {

struct AimOffsetNode final : Node {
  void Weigh(UpdateContext& context) const override {
    context.SetChildWeight(0, 1);
    context.character().Set(yaw, context.Number(yaw_value));
    context.character().Set(pitch, context.Number(pitch_value));
    context.character().Set(weight, context.Weight(weight_value));
  }

  PoseId Emit(Emitter& emitter) const override {
    const Character& character = emitter.character();
    const PoseId source = emitter.Child(0);
    if (!IsRelevant(character.Get(weight))) return source;
    WeightedMix mix(emitter);
    const auto shares = OrderedWeights(field, character.Get(yaw), character.Get(pitch));
    ForEachVariant(character, variants, 0, [&](int variant, double part) {
      for (const auto& [sample, share] : shares) {
        if (IsRelevant(part * share)) mix.Add(emitter.Still(clips[variant][sample]), part * share);
      }
    });
    return emitter.Layer(OpKind::kAddInModelSpace, mask, source, mix.pose(), character.Get(weight));
  }

  void Describe(const Character& character, Description& description) const override {
    description.Add("yaw", NumberText(character.Get(yaw)));
    description.Add("pitch", NumberText(character.Get(pitch)));
    description.Add("weight", NumberText(character.Get(weight)));
  }

  Expression yaw_value;
  Expression pitch_value;
  Expression weight_value;
  Field<double> yaw;
  Field<double> pitch;
  Field<double> weight;
  BlendField field;
  std::vector<std::vector<int>> clips;  // By variant, its own first, and then by sample.
  std::vector<ClipVariant> variants;
  int mask = 0;

  POSEWIRE_FIELDS(yaw_value, pitch_value, weight_value, yaw, pitch, weight, field, clips, variants,
                  mask)
};

}  // namespace posewire
