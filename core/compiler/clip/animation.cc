#include "core/compiler/clip/animation.h"

#include <algorithm>
#include <utility>

namespace posewire {
namespace {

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
          .loop_start = clip.LoopStart(0, clip.length),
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

Animation Difference(Animation animation, Animation reference, std::optional<Time> frame) {
  const Time start = animation.loop_start;
  const Time reference_start = reference.loop_start;
  const double stretch = animation.length > 0
                             ? Ratio(reference.length - reference_start, animation.length - start)
                             : 0;
  if (!frame && stretch > 0) {
    for (const Time time : reference.breaks) {
      animation.breaks.push_back(
          std::clamp(start + Scaled(time - reference_start, 1 / stretch), start, animation.length));
    }
    std::sort(animation.breaks.begin(), animation.breaks.end());
    animation.breaks.erase(std::unique(animation.breaks.begin(), animation.breaks.end()),
                           animation.breaks.end());
  }
  animation.additive = true;
  animation.sample = [=, whole = std::move(animation.sample),
                      base = std::move(reference.sample)](Time time) {
    AnimationFrame result = whole(time);
    const AnimationFrame from =
        base(frame.value_or(reference_start + Scaled(std::max<Time>(time - start, 0), stretch)));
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
