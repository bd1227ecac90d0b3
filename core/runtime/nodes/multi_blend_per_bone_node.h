// Lays poses over branches of the skeleton.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "core/runtime/base/text.h"
#include "core/runtime/fields.h"
#include "core/runtime/graph/update_context.h"
#include "core/runtime/nodes/mask_rule.h"

namespace posewire {

struct MultiBlendPerBoneNode final : Node {
  struct Mask {
    bool RulesHold(const Character& character) const {
      return !rules.empty() && std::ranges::all_of(rules, [&](const MaskRule& rule) {
        return rule.Holds(character);
      });
    }

    // What its rules leave of it. They switch it at once in a character's first step.
    double Gate(bool off, UpdateContext& context) const {
      if (rules_blend_time == 0) return off ? 0 : 1;
      Character& character = context.character();
      const double before = character.Get(gate.to);
      character.Set(gate.from, Faded(std::max(before, 0.0), !off, context.dt(),
                                     before < 0 ? 0 : rules_blend_time));
      return character.Get(gate.from);
    }

    // Before its rules.
    double Weight(UpdateContext& context) const {
      const CompiledGraph& graph = context.graph();
      if (fade != kNone) return graph.mask_fades[fade].Weight(context.character());
      if (gated != kNone) return graph.gated_weights[gated].Drive(context.character(), context);
      return context.Number(weight);
    }

    int subject = 0;
    int fade = kNone;   // If commands move it.
    int gated = kNone;  // If an expression does, under conditions.
    Expression weight;  // Otherwise.
    bool local_only = false;
    std::vector<MaskRule> rules;
    std::string rules_text;
    Field<bool> switched_off;
    Time rules_blend_time = 0;
    Latch gate;  // Only with that. Its last value is negative until there is one.

    POSEWIRE_FIELDS(subject, fade, gated, weight, local_only, rules, rules_text, switched_off,
                    rules_blend_time, gate)
  };

  void Weigh(UpdateContext& context) const override {
    Character& character = context.character();
    context.SetChildWeight(0, 1);
    for (size_t i = 0; i < masks.size(); ++i) {
      const Mask& mask = masks[i];
      const bool off =
          (mask.local_only && !character.local_human_player) || mask.RulesHold(character);
      character.Set(mask.switched_off, off);
      const double weight = ClampWeight(mask.Weight(context));
      context.SetChildWeight(static_cast<int>(i) + 1, weight * mask.Gate(off, context));
    }
  }

  PoseId Emit(Emitter& emitter) const override {
    PoseId pose = emitter.Child(0);
    for (int child = 1; child <= static_cast<int>(masks.size()); ++child) {
      pose = emitter.Layer(OpKind::kMask, masks[child - 1].subject, pose, emitter.Child(child),
                           emitter.ChildWeight(child));
    }
    return pose;
  }

  double ShareAtBone(const PoseAssets& assets, const double* weights, int child,
                     int slot) const override {
    const auto cover = [&](size_t mask) {
      return weights[mask + 1] * assets.masks[masks[mask].subject].WeightAt(slot);
    };
    double share = child == 0 ? 1 : cover(child - 1);
    for (size_t later = child; later < masks.size(); ++later) share *= 1 - cover(later);
    return share;
  }

  void Describe(const Character& character, Description& description) const override {
    for (int child = 1; child <= static_cast<int>(masks.size()); ++child) {
      const Mask& mask = masks[child - 1];
      if (mask.local_only && !character.local_human_player) {
        description.AddToChild(child, "off", "not a local human player");
      } else if (character.Get(mask.switched_off)) {
        description.AddToChild(child, "off", "its rules hold: " + mask.rules_text);
      }
      if (mask.fade != kNone) {
        DescribeFade(character.graph->mask_fades[mask.fade], character, child, description);
      }
    }
  }

  std::vector<Mask> masks;

  POSEWIRE_FIELDS(masks)

 private:
  static void DescribeFade(const MaskFade& fade, const Character& character, int child,
                           Description& description) {
    description.AddToChild(child, "commanded", NumberText(fade.Weight(character)));
    const Time left = character.Get(fade.duration) - character.Get(fade.elapsed);
    const std::string blend =
        "to " + NumberText(character.Get(fade.to)) + " in " + NumberText(ToSeconds(left)) + " s";
    if (character.Get(fade.pending)) {
      const bool rises = character.Get(fade.to) > character.Get(fade.from);
      description.AddToChild(
          child, "pending",
          blend + (rises ? ", once can_blend_in holds" : ", once can_blend_out holds"));
    } else if (left > 0) {
      description.AddToChild(child, "fade", blend);
    }
  }
};

}  // namespace posewire
