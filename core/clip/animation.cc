#include "core/clip/animation.h"

#include <algorithm>
#include <utility>

#include "core/math/orientation.h"

namespace posewire {
namespace {

Quat ModelOrientation(const Skeleton& skeleton, std::span<const Transform> pose, int bone) {
  Orientation orientation;
  for (; bone != kNoBone; bone = skeleton.parents[bone]) {
    orientation = OrientationOf(pose[bone]) * orientation;
  }
  return orientation.rotation;
}

double ScaleRatio(double scale, double reference) {
  return std::abs(reference) > 1e-9 ? scale / reference : 1;
}

Transform DifferenceOf(const Transform& bone, const Transform& reference) {
  return {
      bone.position - reference.position,
      bone.rotation == reference.rotation ? Quat{} : Inverse(reference.rotation) * bone.rotation,
      {ScaleRatio(bone.scale.x, reference.scale.x), ScaleRatio(bone.scale.y, reference.scale.y),
       ScaleRatio(bone.scale.z, reference.scale.z)}};
}

}  // namespace

Animation WholeAnimation(const Skeleton& skeleton, const SourceClip& clip) {
  return {.length = clip.length,
          .breaks = clip.Breaks(),
          .sample = [&skeleton, &clip, noise = ScaleNoise(skeleton)](Time time) {
            AnimationFrame frame{std::vector<Transform>(skeleton.size())};
            clip.Sample(skeleton, time, frame.pose);
            for (int bone = 0; bone < skeleton.size(); ++bone) {
              Vec3& scale = frame.pose[bone].scale;
              scale = WithoutNoise(scale, skeleton.rest[bone].scale, noise);
            }
            return frame;
          }};
}

Animation WithoutTravel(const Skeleton& skeleton, Animation animation, int bone, bool turn) {
  const AnimationFrame first = animation.sample(0);
  const Vec3 start = ModelMatrix(skeleton, first.pose, bone).position;
  const Quat start_rotation = ModelOrientation(skeleton, first.pose, bone);

  animation.travels = true;
  animation.sample = [=, &skeleton, whole = std::move(animation.sample)](Time time) {
    AnimationFrame frame = whole(time);
    const Affine parent = ModelMatrix(skeleton, frame.pose, skeleton.parents[bone]);
    const Vec3 position = TransformPoint(parent, frame.pose[bone].position);
    const Quat change =
        turn ? ModelOrientation(skeleton, frame.pose, bone) * Inverse(start_rotation) : Quat{};
    frame.ground = WithUnitTurn(Motion{position.x, position.z, change.y, change.w});
    if (const std::optional<Affine> to_parent = Inverse(parent)) {
      Transform& local = frame.pose[bone];
      local.position = TransformPoint(*to_parent, {start.x, position.y, start.z});
      local.rotation = RotationUnder(parent, Inverse(frame.ground.rotation())) * local.rotation;
    }
    return frame;
  };
  return animation;
}

Animation Difference(Animation animation, Animation reference, std::optional<Time> frame) {
  const double stretch = animation.length > 0 ? Ratio(reference.length, animation.length) : 0;
  if (!frame && stretch > 0) {
    for (const Time time : reference.breaks) {
      animation.breaks.push_back(std::min(Scaled(time, 1 / stretch), animation.length));
    }
    std::sort(animation.breaks.begin(), animation.breaks.end());
    animation.breaks.erase(std::unique(animation.breaks.begin(), animation.breaks.end()),
                           animation.breaks.end());
  }
  animation.additive = true;
  animation.sample = [=, whole = std::move(animation.sample),
                      base = std::move(reference.sample)](Time time) {
    AnimationFrame result = whole(time);
    const AnimationFrame from = base(frame.value_or(Scaled(time, stretch)));
    for (size_t bone = 0; bone < result.pose.size(); ++bone) {
      result.pose[bone] = DifferenceOf(result.pose[bone], from.pose[bone]);
    }
    return result;
  };
  return animation;
}

Animation ModelSpaceDifference(const Skeleton& skeleton, const std::vector<Transform>& pose,
                               const std::vector<Transform>& reference) {
  const std::vector<Quat> rotations = ModelRotations(skeleton, pose);
  const std::vector<Quat> reference_rotations = ModelRotations(skeleton, reference);
  AnimationFrame frame;
  for (int bone = 0; bone < skeleton.size(); ++bone) {
    frame.pose.push_back(DifferenceOf(pose[bone], reference[bone]));
    frame.pose.back().rotation = rotations[bone] * Inverse(reference_rotations[bone]);
  }
  return {.breaks = {0}, .sample = [frame](Time) { return frame; }, .additive = true};
}

Transform WithDifference(const Transform& base, const Transform& difference) {
  return {base.position + difference.position, base.rotation * difference.rotation,
          base.scale * difference.scale};
}

}  // namespace posewire
