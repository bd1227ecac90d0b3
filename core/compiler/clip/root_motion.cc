#include "core/compiler/clip/root_motion.h"

#include <utility>

#include "core/compiler/clip/heading.h"
#include "core/runtime/math/portable.h"

namespace posewire {
namespace {

Quat TurnAboutY(double radians) { return AboutAxis({0, 1, 0}, radians); }

// The turn about Y from a bone's rest heading to the one that it has in the pose.
double HeadingFromRest(const Skeleton& skeleton, std::span<const Transform> pose, int bone) {
  const Quat change = ModelOrientation(skeleton, pose, bone) *
                      Inverse(ModelOrientation(skeleton, skeleton.rest, bone));
  // Twist is singular upside down. Past 120 degrees of tilt, the body is taken to have pitched.
  if (change.y * change.y + change.w * change.w > 0.25) return TwistAboutY(change);
  const Vec3 left = Rotate(change, {1, 0, 0});
  return Atan2(-left.z, left.x);
}

// Follows the bone over the ground.
class GroundTrack {
 public:
  // At one moment: the bone's place, and the rigid motion that takes it back to its anchor.
  struct Point {
    Vec3 MovedBack(const Vec3& point) const { return anchor + Rotate(back, point - under_bone); }

    RootMotion ground;
    Vec3 under_bone;
    Vec3 anchor;
    Quat back;
  };

  GroundTrack(const Skeleton& skeleton, const Animation& animation, const RootMotionSpec& spec)
      : skeleton_(skeleton), bone_(spec.bone), vertical_(spec.vertical) {
    const std::vector<Transform> first = animation.sample(0).pose;
    start_ = UnderBone(first);
    anchor_ = spec.aligned_by ? UnderBone(skeleton.rest) : start_;
    anchor_.y = start_.y;
    if (spec.aligned_by) {
      alignment_ = TurnAboutY(-HeadingFromRest(skeleton, first, *spec.aligned_by));
    }
    start_rotation_ = ModelOrientation(skeleton, first, bone_);
    if (!spec.turn) return;
    headings_.emplace(animation.breaks,
                      [&](Time time) { return RotationSinceStart(animation.sample(time).pose); });
  }

  // `pose` is the one at that time.
  Point At(Time time, std::span<const Transform> pose) const {
    const Vec3 under_bone = UnderBone(pose);
    const Vec3 place = anchor_ + Rotate(alignment_, under_bone - start_);
    const Quat turn =
        headings_ ? TurnAboutY(headings_->At(time, RotationSinceStart(pose))) : Quat{};
    return {{place.x, place.z, turn.y, turn.w, under_bone.y - start_.y},
            under_bone,
            anchor_,
            Inverse(turn) * alignment_};
  }

 private:
  Vec3 UnderBone(std::span<const Transform> pose) const {
    const Vec3 position = ModelMatrix(skeleton_, pose, bone_).position;
    return {position.x, vertical_ ? position.y : 0, position.z};
  }

  Quat RotationSinceStart(std::span<const Transform> pose) const {
    return ModelOrientation(skeleton_, pose, bone_) * Inverse(start_rotation_);
  }

  const Skeleton& skeleton_;
  int bone_;
  bool vertical_;
  Vec3 start_;
  Vec3 anchor_;  // Where the bone stays.
  Quat alignment_;
  Quat start_rotation_;
  std::optional<HeadingTrack> headings_;
};

// The tops of the branches to move back: those that this brings nearer to their rest positions, and
// always one that holds `bone`. A still root stays, and a loose weapon goes along.
std::vector<int> TravellingBranches(const Skeleton& skeleton, const Animation& animation,
                                    const GroundTrack& track, int bone) {
  constexpr int kLooks = 17;
  constexpr double kLeastGain = 1e-3;
  const std::vector<Affine> rest = ModelMatrices(skeleton, skeleton.rest);
  std::vector<double> gains(skeleton.size());
  for (int look = 0; look <= kLooks; ++look) {
    const Time time = animation.length * look / kLooks;
    const std::vector<Transform> pose = animation.sample(time).pose;
    const GroundTrack::Point point = track.At(time, pose);
    const std::vector<Affine> model = ModelMatrices(skeleton, pose);
    for (int i = 0; i < skeleton.size(); ++i) {
      gains[i] += Length(model[i].position - rest[i].position) -
                  Length(point.MovedBack(model[i].position) - rest[i].position);
    }
  }

  std::vector<int> tops;
  std::vector<bool> moved(skeleton.size());
  for (int i = 0; i < skeleton.size(); ++i) {
    const bool carried = skeleton.parents[i] != kNoBone && moved[skeleton.parents[i]];
    moved[i] = carried || i == bone || gains[i] > kLeastGain * kLooks;
    if (moved[i] && !carried) tops.push_back(i);
  }
  return tops;
}

}  // namespace

Animation WithoutTravel(const Skeleton& skeleton, Animation animation, const RootMotionSpec& spec) {
  GroundTrack track(skeleton, animation, spec);
  std::vector<int> branches = TravellingBranches(skeleton, animation, track, spec.bone);
  animation.travels = true;
  animation.sample = [&skeleton, track = std::move(track), branches = std::move(branches),
                      whole = std::move(animation.sample)](Time time) {
    AnimationFrame frame = whole(time);
    const GroundTrack::Point point = track.At(time, frame.pose);
    frame.ground = point.ground;
    for (const int bone : branches) {
      const Affine parent = ModelMatrix(skeleton, frame.pose, skeleton.parents[bone]);
      const std::optional<Affine> to_parent = Inverse(parent);
      if (!to_parent) continue;
      Transform& local = frame.pose[bone];
      local.position =
          TransformPoint(*to_parent, point.MovedBack(TransformPoint(parent, local.position)));
      local.rotation = RotationUnder(parent, point.back) * local.rotation;
    }
    return frame;
  };
  return animation;
}

}  // namespace posewire
