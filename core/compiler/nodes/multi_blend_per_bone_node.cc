// Builds the node `multi_blend_per_bone`.
#include <array>

#include "core/base/messages.h"
#include "core/compiler/nodes/mask_weights.h"
#include "core/compiler/nodes/nodes.h"
#include "core/runtime/base/hash.h"

namespace posewire {
namespace {

using MaskMessage = v1::MultiBlendPerBoneNode;

// Checks the branches, and gives their MaskWeights().
std::vector<double> ResolveBoneWeights(const std::string& path, const MaskMessage::Mask& mask,
                                       NodeBuilder& builder) {
  const Rig& rig = builder.rig();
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

void BuildWeight(const std::string& path, const MaskMessage::Mask& source,
                 MultiBlendPerBoneNode::Mask& mask, NodeBuilder& builder) {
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

// Returns the check in words.
std::string BuildCheck(const std::string& field, const MaskMessage::Check& message, int gated_child,
                       MaskCheck& check, NodeBuilder& builder) {
  static_assert(static_cast<int>(MaskCheck::Kind::kChildNotRelevant) == MaskMessage::CheckKind_MAX);
  const bool on_montages = message.check() <= MaskMessage::CHECK_KIND_SLOT_NOT_PLAYING;
  if (!on_montages) check = {static_cast<MaskCheck::Kind>(message.check()), message.child()};
  builder.Watch(
      field,
      {message.node(), on_montages ? std::nullopt : std::optional(message.child()), gated_child},
      &check.watch);
  constexpr std::array kMeanings = {
      "", "", " is full", " is not full", " is relevant", " is not relevant"};
  return on_montages ? Quoted(message.node()) + " is not playing"
                     : "child " + std::to_string(message.child()) + " of " +
                           Quoted(message.node()) + kMeanings[message.check()];
}

void BuildRules(const std::string& path, const MaskMessage::Mask& source, int gated_child,
                MultiBlendPerBoneNode::Mask& mask, NodeBuilder& builder) {
  mask.rules_blend_time = builder.Duration(path + ".rules_blend_time", source.rules_blend_time());
  if (mask.rules_blend_time > 0) {
    mask.gate = builder.AddLatch(path + ".rules_weight");
    if (source.rules().empty()) builder.Fail(path + ".rules_blend_time", "needs `rules`");
  }
  mask.rules.resize(source.rules_size());
  for (int i = 0; i < source.rules_size(); ++i) {
    const MaskMessage::Rule& message = source.rules(i);
    const std::string field = ItemPath(path + ".rules", i);
    MaskRule& rule = mask.rules[i];
    if (i > 0) mask.rules_text += "; ";
    mask.rules_text +=
        BuildCheck(field + ".first", message.first(), gated_child, rule.first, builder);
    if (!message.has_second()) continue;
    mask.rules_text += " or " + BuildCheck(field + ".second", message.second(), gated_child,
                                           rule.second.emplace(), builder);
  }
}

}  // namespace

void BuildNode(const v1::MultiBlendPerBoneNode& message, NodeBuilder& builder,
               MultiBlendPerBoneNode& node) {
  const bool mesh_space = message.rotation_blend() == MaskMessage::ROTATION_BLEND_MESH_SPACE;
  const PoseNeed need = mesh_space ? PoseNeed::kWhole : PoseNeed::kAlike;
  const Skeleton& skeleton = builder.rig().skeleton();
  // The checks stay in place from here on, for the compiler to fill in.
  node.masks.resize(message.masks_size());
  builder.AddInput("source", "source", message.source(), need);
  for (int i = 0; i < message.masks_size(); ++i) {
    const MaskMessage::Mask& source = message.masks(i);
    const std::string path = ItemPath("masks", i);
    builder.AddInput(path + ".input", "mask " + std::to_string(i), source.input(), need);
    MultiBlendPerBoneNode::Mask& mask = node.masks[i];
    std::vector<double> weights = ResolveBoneWeights(path, source, builder);
    std::vector<bool> in_model_space =
        mesh_space ? WhereWeightChanges(skeleton, weights) : std::vector<bool>(skeleton.size());
    mask.subject = builder.AddMask(std::move(weights), std::move(in_model_space));
    mask.local_only = source.disable_for_non_local_human_players();
    mask.switched_off = builder.AddField<bool>(path + ".switched_off", {});
    BuildWeight(path, source, mask, builder);
    BuildRules(path, source, i + 1, mask, builder);
  }
}

}  // namespace posewire
