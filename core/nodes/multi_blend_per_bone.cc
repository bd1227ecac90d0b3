// Lays poses over branches of the skeleton.

#include <algorithm>
#include <deque>

#include "core/base/hash.h"
#include "core/base/messages.h"
#include "core/graph/montage_player.h"
#include "core/graph/update_context.h"
#include "core/nodes/mask_weights.h"
#include "core/nodes/nodes.h"

namespace posewire {
namespace {

using MaskMessage = v1::MultiBlendPerBoneNode;

// Checks the branches, and gives their MaskWeights().
std::vector<double> ResolveBoneWeights(const std::string& path, const MaskMessage::Mask& mask,
                                       NodeBuilder& builder) {
  const Rig& rig = builder.graph().rig();
  std::vector<bool> starts_branch(rig.skeleton().size());
  for (int i = 0; i < mask.branches_size(); ++i) {
    const MaskMessage::Branch& branch = mask.branches(i);
    const std::string field = ItemPath(path + ".branches", i);
    builder.Check(CheckRange("weight_increase", branch.weight_increase(), -kLargestCoordinate,
                             kLargestCoordinate),
                  field);
    const std::optional<int> bone = builder.Bone(field + ".bone", branch.bone());
    if (!bone) continue;
    if (starts_branch[*bone]) builder.Fail(field + ".bone", "already starts a branch of this mask");
    starts_branch[*bone] = true;
  }
  std::vector<double> weights = MaskWeights(mask, rig.bone_names(), rig.skeleton().parents);
  if (std::none_of(weights.begin(), weights.end(), IsRelevant)) {
    builder.Warn(path,
                 "this mask covers no bone; give it a branch with a positive weight_increase");
  }
  return weights;
}

std::vector<bool> WhereWeightChanges(const Skeleton& skeleton, const std::vector<double>& weights) {
  std::vector<bool> changes(skeleton.size());
  for (int bone = 0; bone < skeleton.size(); ++bone) {
    const int parent = skeleton.parents[bone];
    changes[bone] = IsRelevant(std::abs(weights[bone] - (parent == kNoBone ? 0 : weights[parent])));
  }
  return changes;
}

struct RuleCheck {
  bool Holds(const Character& character) const {
    if (kind <= MaskMessage::CHECK_KIND_SLOT_NOT_PLAYING)
      return !IsSlotPlaying(character, watch.node);
    const double weight = ChildWeight(character);
    switch (kind) {
      case MaskMessage::CHECK_KIND_CHILD_FULL_WEIGHT:
        return IsFull(weight);
      case MaskMessage::CHECK_KIND_CHILD_NOT_FULL_WEIGHT:
        return !IsFull(weight);
      case MaskMessage::CHECK_KIND_CHILD_RELEVANT:
        return IsRelevant(weight);
      default:
        return !IsRelevant(weight);
    }
  }

  double ChildWeight(const Character& character) const {
    if (!watch.is_slot) return character.Get(watch.weight);
    const double cover = SlotCover(character, watch.node);
    return child == 0 ? 1 - cover : cover;
  }

  MaskMessage::CheckKind kind;
  uint32_t child;
  ChildWatch watch;
};

class MultiBlendPerBone final : public Node {
 public:
  MultiBlendPerBone(const MaskMessage& message, NodeBuilder& builder) {
    const bool mesh_space = message.rotation_blend() == MaskMessage::ROTATION_BLEND_MESH_SPACE;
    const PoseNeed need = mesh_space ? PoseNeed::kWhole : PoseNeed::kAlike;
    const Skeleton& skeleton = builder.graph().rig().skeleton();
    builder.AddInput("source", "source", message.source(), need);
    for (int i = 0; i < message.masks_size(); ++i) {
      const MaskMessage::Mask& source = message.masks(i);
      const std::string path = ItemPath("masks", i);
      builder.AddInput(path + ".input", "mask " + std::to_string(i), source.input(), need);
      Mask& mask = masks_.emplace_back();
      std::vector<double> weights = ResolveBoneWeights(path, source, builder);
      std::vector<bool> in_model_space =
          mesh_space ? WhereWeightChanges(skeleton, weights) : std::vector<bool>(skeleton.size());
      mask.subject = builder.AddMask(std::move(weights), std::move(in_model_space));
      mask.local_only = source.disable_for_non_local_human_players();
      mask.switched_off = builder.AddField<bool>(path + ".switched_off", {});
      BuildWeight(path, source, mask, builder);
      for (int rule = 0; rule < source.rules_size(); ++rule) {
        BuildRule(ItemPath(path + ".rules", rule), source.rules(rule), i + 1, mask, builder);
      }
    }
  }

  void Weigh(UpdateContext& context) const override {
    Character& character = context.character();
    context.SetChildWeight(0, 1);
    for (size_t i = 0; i < masks_.size(); ++i) {
      const Mask& mask = masks_[i];
      const bool off =
          (mask.local_only && !character.local_human_player) || mask.RulesHold(character);
      character.Set(mask.switched_off, off);
      const double weight = mask.Weight(context);
      context.SetChildWeight(static_cast<int>(i) + 1, off ? 0 : ClampWeight(weight));
    }
  }

  PoseId Emit(Emitter& emitter) const override {
    PoseId pose = emitter.Child(0);
    for (int child = 1; child <= static_cast<int>(masks_.size()); ++child) {
      pose = emitter.Layer(OpKind::kMask, masks_[child - 1].subject, pose, emitter.Child(child),
                           emitter.ChildWeight(child));
    }
    return pose;
  }

  void Describe(const Character& character, Description& description) const override {
    for (int child = 1; child <= static_cast<int>(masks_.size()); ++child) {
      const Mask& mask = masks_[child - 1];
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

 private:
  struct Mask {
    bool RulesHold(const Character& character) const {
      return !rules.empty() && std::all_of(rules.begin(), rules.end(), [&](const auto& rule) {
        return rule.first->Holds(character) || (rule.second && rule.second->Holds(character));
      });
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
    std::vector<std::pair<const RuleCheck*, const RuleCheck*>> rules;
    std::string rules_text;
    Field<bool> switched_off;
  };

  static void BuildWeight(const std::string& path, const MaskMessage::Mask& source, Mask& mask,
                          NodeBuilder& builder) {
    mask.weight = builder.Number(path + ".weight", source.weight(), 1);
    MaskFade fade{builder.Number(path + ".can_blend_in", source.can_blend_in(), 1),
                  builder.Number(path + ".can_blend_out", source.can_blend_out(), 1)};
    if (source.weight().has_expression()) {
      mask.fade = builder.AddMaskFade(std::nullopt);
      if (!source.has_can_blend_in() && !source.has_can_blend_out()) return;
      constexpr double kUnset = GatedWeight::kUnset;
      mask.gated = builder.AddGatedWeight(
          {mask.weight, std::move(fade.can_blend_in), std::move(fade.can_blend_out),
           builder.AddField<double>(path + ".gated_weight", {.initial = kUnset, .least = kUnset}),
           builder.AddField<double>(path + ".least_weight", {}),
           builder.AddField<double>(path + ".most_weight", {.initial = 1})});
      return;
    }
    const double initial = ClampWeight(mask.weight.constant().x);
    // With a new initial weight in the file, a swapped-in graph shows that and not the old one.
    const uint64_t signature = HashNumber(initial, 0);
    const FieldSpec weight{.initial = initial, .signature = signature};
    const FieldSpec time{.most = kLongestTime, .signature = signature};
    fade.from = builder.AddField<double>(path + ".fade_from", weight);
    fade.to = builder.AddField<double>(path + ".fade_to", weight);
    fade.elapsed = builder.AddField<Time>(path + ".fade_elapsed", time);
    fade.duration = builder.AddField<Time>(path + ".fade_duration", time);
    fade.pending = builder.AddField<bool>(path + ".pending", {.signature = signature});
    mask.fade = builder.AddMaskFade(std::move(fade));
  }

  void BuildRule(const std::string& path, const MaskMessage::Rule& rule, int gated_child,
                 Mask& mask, NodeBuilder& builder) {
    const auto build = [&](const std::string& field, const MaskMessage::Check& message) {
      RuleCheck& check = checks_.emplace_back(RuleCheck{message.check(), message.child()});
      const bool slot_only = message.check() <= MaskMessage::CHECK_KIND_SLOT_NOT_PLAYING;
      builder.Watch(field, message, gated_child, slot_only, &check.watch);
      constexpr std::array kMeanings = {
          "", "", " is full", " is not full", " is relevant", " is not relevant"};
      mask.rules_text += slot_only ? Quoted(message.node()) + " is not playing"
                                   : "child " + std::to_string(message.child()) + " of " +
                                         Quoted(message.node()) + kMeanings[message.check()];
      return &check;
    };
    if (!mask.rules.empty()) mask.rules_text += "; ";
    mask.rules.emplace_back(build(path + ".first", rule.first()), nullptr);
    if (!rule.has_second()) return;
    mask.rules_text += " or ";
    mask.rules.back().second = build(path + ".second", rule.second());
  }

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

  std::vector<Mask> masks_;
  std::deque<RuleCheck> checks_;  // They stay in place, for the compiler to fill in.
};

}  // namespace

std::unique_ptr<Node> BuildNode(const v1::MultiBlendPerBoneNode& message, NodeBuilder& builder) {
  return std::make_unique<MultiBlendPerBone>(message, builder);
}

}  // namespace posewire
