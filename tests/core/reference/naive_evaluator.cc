#include "tests/core/reference/naive_evaluator.h"

#include <stdexcept>

#include "tests/core/reference/naive_blend_space.h"
#include "tests/core/reference/naive_controls.h"
#include "tests/core/reference/naive_ik.h"
#include "tests/core/reference/naive_legs.h"

namespace posewire::naive {
namespace {

// The rules do not say how a sync group rounds, so there is no pose at a jump in a member's clip.
Pose SampleSynced(const Clip& clip, Time time, double rate) {
  constexpr Time kRounding = kSecond / 100'000;
  const Pose pose = clip.At(clip.Wrap(time + kRounding), rate);
  return Alike(pose, clip.At(clip.Wrap(time - kRounding)), 0.1, 5e-4) ? pose : Pose{};
}

}  // namespace

double Strength(const v1::Node& node, const Parameters& values) {
  // A message that is absent reads as its defaults.
  return values.Share(node.aim_offset().weight(), 1) *
         values.Share(node.gradual_scale_joints().alpha(), 1) *
         values.Share(node.two_bone_ik().alpha(), 1) * values.Share(node.look_at().alpha(), 1) *
         values.Share(node.transform_bone().alpha(), 1) *
         values.Share(node.foot_placement().alpha(), 1) *
         values.Share(node.orientation_warping().alpha(), 1) *
         values.Share(node.stride_warping().alpha(), 1);
}

const Pose& Evaluator::Evaluate(const Node& node) {
  if (!poses_.contains(&node)) poses_[&node] = Compute(node);
  return poses_[&node];
}

Pose Evaluator::Compute(const Node& node) {
  const v1::Node& message = *node.message;
  switch (message.kind_case()) {
    case v1::Node::kClip:
    case v1::Node::kBlendSpace:
      return Clips(node);
    case v1::Node::kRandom:
    case v1::Node::kSelect:
    case v1::Node::kStateMachine:
      return Fades(node);
    case v1::Node::kSlot:
      return Slot(node);
    case v1::Node::kBlend:
    case v1::Node::kAdditive:
    case v1::Node::kMultiBlendPerBone:
      return Layers(node);
    case v1::Node::kSaveCachedPose:
    case v1::Node::kUseCachedPose:
      return Evaluate(*node.children[0]);
    case v1::Node::kPoseSnapshot: {
      const auto taken = inputs_.snapshots.find(message.pose_snapshot().name());
      return taken == inputs_.snapshots.end() ? RestPose(rig_) : Frozen(taken->second);
    }
    case v1::Node::kAimOffset:
    case v1::Node::kGradualScaleJoints:
    case v1::Node::kTwoBoneIk:
    case v1::Node::kLookAt:
    case v1::Node::kTransformBone:
    case v1::Node::kFootPlacement:
    case v1::Node::kOrientationWarping:
    case v1::Node::kStrideWarping:
      return Control(message, Evaluate(*node.children[0]));
    default:
      throw std::invalid_argument("teach the naive evaluator the kind of " + message.id());
  }
}

Pose Evaluator::Clips(const Node& node) const {
  Mix mix;
  for (size_t i = 0; i < node.clocks.size(); ++i) {
    if (node.shares[i] == 0) continue;
    const Clip& clip = *node.clocks[i].clip;
    const Time time = node.clocks[i].Before(rewind_);
    const bool exact = node.sync_group.empty() || node.clocks[i].rate == 0;
    const double rate = node.clocks[i].rate;
    if (node.message->clip().has_time()) {
      Pose pose = clip.At(time, 0);
      pose[0].driven = NormalizedOr(pose[0].heading, {});
      return pose;
    }
    mix.Add(exact ? clip.At(time, rate) : SampleSynced(clip, time, rate), node.shares[i]);
  }
  return mix.pose();
}

Pose Evaluator::Fades(const Node& node) {
  Pose pose;
  for (const FadeStack::Layer& layer : node.stack.layers()) {
    const bool frozen = layer.state == FadeStack::kFrozen;
    if (node.message->has_random()) {
      const Clock& clock = node.clocks[layer.state];
      pose = Blend(pose, clock.clip->At(clock.Before(rewind_), 1), layer.alpha.value());
      continue;
    }
    pose = Blend(pose, frozen ? Frozen(layer.frozen) : Evaluate(*node.children[layer.state]),
                 layer.alpha.value());
  }
  return node.inertia ? node.inertia->Apply(pose, rewind_) : pose;
}

Pose Evaluator::Slot(const Node& node) {
  Mix mix;
  for (const Play& play : inputs_.plays) {
    if (play.montage->slot() != node.message->id() || play.Weight() == 0) continue;
    if (play.contested) return {};
    mix.Add(graph_.clip(play.montage->clip())
                .At(play.time - Scaled(rewind_, play.rate), play.rate > 0 ? play.rate : 1),
            play.Weight());
  }
  return Blend(Evaluate(*node.children[0]), mix.pose(), mix.sum());
}

Pose Evaluator::Layers(const Node& node) {
  const v1::Node& message = *node.message;
  Pose pose = Evaluate(*node.children[0]);
  for (int child = 1; child < static_cast<int>(node.children.size()); ++child) {
    const double weight = node.shares[child];
    if (weight == 0) continue;
    const Pose& other = Evaluate(*node.children[child]);
    if (message.has_blend()) return Blend(pose, other, weight);
    if (message.has_additive()) return Add(pose, other, weight);
    const v1::MultiBlendPerBoneNode& layers = message.multi_blend_per_bone();
    pose = Mask(rig_, pose, other, layers.masks(child - 1), weight,
                layers.rotation_blend() == v1::MultiBlendPerBoneNode::ROTATION_BLEND_MESH_SPACE);
  }
  return pose;
}

Pose Evaluator::Aim(const v1::AimOffsetNode& node, const Pose& source) const {
  std::vector<Vec3> places;
  std::vector<Pose> samples;
  Pose centre;
  for (const auto& sample : node.samples()) {
    places.push_back({sample.yaw(), sample.pitch()});
    samples.push_back(graph_.clip(sample.clip()).At(FromSeconds(sample.time())));
    if (places.back() == Vec3{}) centre = samples.back();
  }
  const Vec3 point{values_.Number(node.yaw(), 0), values_.Number(node.pitch(), 0)};
  return AimOffset(rig_, source, samples, SampleWeights(places, point), centre,
                   values_.Share(node.weight(), 1));
}

Pose Evaluator::Reach(const v1::TwoBoneIkNode& node, const Pose& input, double alpha) const {
  std::optional<Vec3> pole;
  if (node.has_pole()) pole = ModelPoint(node.pole(), node.space());
  Vec3 point = ModelPoint(node.target(), node.space());
  Quat space = node.space() == v1::SPACE_WORLD ? Inverse(inputs_.placement.rotation) : Quat{};
  if (!node.target_bone().empty()) {
    const int bone = BoneNamed(rig_, node.target_bone());
    point = TransformPoint(ModelMatrices(rig_, input)[bone], values_.Vector(node.target(), 0));
    space = FrameAbove(rig_, input, bone + 1);  // The next bone of the chain is its child.
  }
  Pose pose = IfWellConditioned(
      [&](const Vec3& target) { return TwoBoneIk(rig_, input, node, target, pole, alpha); }, point);
  if (!node.match_rotation() || pose.empty()) return pose;
  const int end = BoneNamed(rig_, node.end_bone());
  const Quat matched = Inverse(FrameAbove(rig_, pose, end)) * space;
  if (NearlyOpposite(pose[end].local.rotation, matched)) return {};
  pose[end].local.rotation = Slerp(pose[end].local.rotation, matched, alpha);
  return pose;
}

Pose Evaluator::Control(const v1::Node& node, const Pose& input) const {
  const double alpha = Strength(node, values_);
  if (input.empty() || alpha == 0) return input;
  if (node.has_aim_offset()) return Aim(node.aim_offset(), input);
  if (node.has_gradual_scale_joints()) {
    const v1::GradualScaleJointsNode& scale = node.gradual_scale_joints();
    return GradualScale(rig_, input, scale, values_.Number(scale.maximum_depth(), -1), alpha);
  }
  if (node.has_two_bone_ik()) return Reach(node.two_bone_ik(), input, alpha);
  if (node.has_foot_placement()) {
    const v1::FootPlacementNode& feet = node.foot_placement();
    const Transform from = feet.space() == v1::SPACE_WORLD ? inputs_.placement : Transform{};
    return FootPlacement(rig_, input, feet,
                         {values_.Number(feet.feet(0).height(), 0) - from.position.y,
                          Rotate(Inverse(from.rotation), values_.Vector(feet.feet(0).normal(), 0))},
                         alpha);
  }
  if (node.has_orientation_warping()) {
    const v1::OrientationWarpingNode& warp = node.orientation_warping();
    return OrientationWarping(rig_, input, warp, values_.Number(warp.direction(), 0), alpha);
  }
  if (node.has_stride_warping()) {
    const v1::StrideWarpingNode& warp = node.stride_warping();
    return StrideWarping(rig_, input, warp, values_.Number(warp.speed(), 0), alpha);
  }
  if (node.has_look_at()) {
    const v1::LookAtNode& look = node.look_at();
    const double limit = values_.Number(look.max_angle(), 180);
    return IfWellConditioned(
        [&](const Vec3& target) { return LookAt(rig_, input, look, target, limit, alpha); },
        ModelPoint(look.target(), look.space()));
  }
  const v1::TransformBoneNode& transform = node.transform_bone();
  std::optional<Quat> axes = Quat{};
  if (transform.space() == v1::SPACE_WORLD) axes = Inverse(inputs_.placement.rotation);
  if (transform.space() == v1::SPACE_LOCAL) axes.reset();
  const BoneChange change{values_.Vector(transform.translation(), 0),
                          values_.Vector(transform.rotation(), 0),
                          values_.Vector(transform.scale(), 1)};
  return TransformBone(rig_, input, BoneNamed(rig_, transform.bone()), change, axes, alpha);
}

Vec3 Evaluator::ModelPoint(const v1::Value& point, v1::Space space) const {
  const Vec3 given = values_.Vector(point, 0);
  if (space != v1::SPACE_WORLD) return given;
  return Rotate(Inverse(inputs_.placement.rotation), given - inputs_.placement.position);
}

}  // namespace posewire::naive
