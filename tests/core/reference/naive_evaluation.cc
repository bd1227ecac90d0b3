// How the naive character is posed.
#include "tests/core/reference/naive_character.h"

namespace posewire::naive {

const v1::ClipNotes* Character::Notes(const std::string& clip) const {
  for (const v1::ClipNotes& notes : graph_.clips()) {
    if (notes.name() == clip) return &notes;
  }
  return nullptr;
}

const v1::Clip& Character::SourceClip(const std::string& clip) const {
  const v1::ClipNotes* notes = Notes(clip);
  return FindClip(rig_, notes == nullptr || notes->source().empty() ? clip : notes->source());
}

Pose Character::SampleClip(const std::string& clip, Time time) const {
  Pose pose = Sample(rig_, SourceClip(clip), ToSeconds(time));
  const v1::ClipNotes* notes = Notes(clip);
  if (notes == nullptr || !notes->has_additive()) return pose;
  const v1::AdditiveReference& reference = notes->additive();
  const v1::Clip& base = SourceClip(reference.clip().empty() ? clip : reference.clip());
  return Difference(pose, Sample(rig_, base, reference.time()));
}

Pose Character::Evaluate(const Node& node) const {
  const v1::Node& message = *node.message;
  if (message.has_clip()) return SampleClip(message.clip().name(), node.time);
  if (message.has_slot()) return EvaluateSlot(node);
  if (message.has_state_machine()) {
    Pose pose;
    for (const FadeStack::Layer& layer : node.stack.layers()) {
      const bool frozen = layer.state == FadeStack::kFrozen;
      pose = Blend(pose, frozen ? layer.frozen : Evaluate(*node.children[layer.state]),
                   layer.alpha.value());
    }
    return pose;
  }

  Pose pose = Evaluate(*node.children[0]);
  if (message.has_gradual_scale_joints()) {
    const v1::GradualScaleJointsNode& control = message.gradual_scale_joints();
    return GradualScale(rig_, pose, control, Read(control.maximum_depth(), -1),
                        Share(control.alpha(), 1));
  }
  for (int child = 1; child < static_cast<int>(node.children.size()); ++child) {
    const double weight = ChildWeight(node, child, View::kActual);
    if (weight == 0) continue;
    const Pose other = Evaluate(*node.children[child]);
    if (message.has_blend()) return Blend(pose, other, weight);
    if (message.has_additive()) return Add(pose, other, weight);
    const v1::MultiBlendPerBoneNode& layers = message.multi_blend_per_bone();
    pose = Mask(rig_, pose, other, layers.masks(child - 1), weight,
                layers.rotation_blend() == v1::MultiBlendPerBoneNode::ROTATION_BLEND_MESH_SPACE);
  }
  return pose;
}

Pose Character::EvaluateSlot(const Node& node) const {
  Pose mix;
  double sum = 0;
  for (const Play& play : plays_) {
    if (play.montage->slot() != node.message->id() || play.Weight() == 0) continue;
    if (play.contested) return {};
    sum += play.Weight();
    mix = Blend(mix, SampleClip(play.montage->clip(), play.time), play.Weight() / sum);
  }
  return Blend(Evaluate(*node.children[0]), mix, sum);
}

}  // namespace posewire::naive
