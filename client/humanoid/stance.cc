#include "client/humanoid/stance.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>

#include "client/humanoid/survey.h"

namespace posewire {
namespace {

// Cosines.
constexpr double kWithin8Degrees = 0.99;
constexpr double kWithin15Degrees = 0.966;
constexpr double kWithin20Degrees = 0.94;
constexpr double kWithin45Degrees = 0.707;

using Soles = std::array<std::optional<Survey::Sole>, 2>;

bool IsSymmetricAndStraight(const Humanoid& body, std::span<const Vec3> at) {
  const Vec3 left = body.Left(at);
  const Vec3 pelvis = body.Pelvis(at);
  const auto mirrors = [&](int one, int other) {
    if (one == kNoBone || other == kNoBone) return true;
    const Vec3 image = at[other] - left * (2 * Dot(at[other] - pelvis, left));
    return Length(image - at[one]) < 0.15 * body.LegLength(at);
  };
  const auto alike = [&](const std::array<LimbBones, 2>& limbs) {
    return mirrors(limbs[0].upper, limbs[1].upper) && mirrors(limbs[0].lower, limbs[1].lower) &&
           mirrors(limbs[0].end, limbs[1].end);
  };
  return alike(body.arms) && alike(body.legs) &&
         Dot(Towards(body.Ankles(at), pelvis), Towards(pelvis, at[body.head])) > 0.9;
}

// A standing body leans a little, and its file's axis is the better vertical.
Vec3 NearestAxisOr(const Vec3& direction) {
  for (const Vec3& axis : {kLeftward, kUpward, kForward}) {
    const double along = Dot(direction, axis);
    if (std::abs(along) > kWithin20Degrees) return along > 0 ? axis : -axis;
  }
  return direction;
}

// Brings a reference pose to the T-pose, by a turn of each bone in model space. A bone without a
// turn of its own takes its parent's.
class TPoser {
 public:
  TPoser(const Armature& armature, const Humanoid& body, const LocalTransforms& pose,
         const Quat& upright)
      : armature_(armature),
        body_(body),
        at_(armature.Positions(pose)),
        rotations_(ModelRotations(armature.skeleton, pose)),
        upright_(upright) {}

  void SetTurn(int bone, const Quat& turn) { turns_[bone] = turn; }

  void PoseArm(int side) {
    const LimbBones& arm = body_.arms[side];
    const Vec3 outward = side == 0 ? kLeftward : -kLeftward;
    const Quat forearm = Straighten(arm, outward, kForward);
    if (arm.end == kNoBone) return;
    const Quat hand = turns_[arm.end] = HandTurn(side, forearm, outward);
    for (int finger = 0; finger < std::ssize(kFingers); ++finger) {
      const Vec3 along = finger == 0 ? NormalizedOr(outward + kForward, outward) : outward;
      Quat turn = hand;
      for (int joint = 0; joint < 3; ++joint) {
        const int bone = armature_.WithRole(FingerRole(side, finger, joint));
        if (bone == kNoBone || armature_.children[bone].empty()) continue;
        turn = turns_[bone] = Swung(turn, Direction(bone, armature_.children[bone][0]), along);
      }
    }
  }

  void PoseLeg(int side, const std::optional<Survey::Sole>& sole, bool from_rest) {
    const LimbBones& leg = body_.legs[side];
    const Quat shin = Straighten(leg, -kUpward, -kForward);
    // Feet stay flat under an A-pose's legs, but go along with the wide legs of CMU's zero pose.
    const bool wide = -Rotate(upright_, Direction(leg.upper, leg.end)).y < kWithin15Degrees;
    Quat foot = wide && from_rest ? shin : upright_;
    const auto levelled = [&](const Quat& turn, int bone, const Vec3& local_up) {
      const Vec3 up = Rotate(rotations_[bone], local_up);
      const double level = Rotate(turn, up).y;
      const bool doubtful = level < kWithin8Degrees && level > kWithin45Degrees;
      return doubtful || !from_rest ? Swung(turn, up, kUpward) : turn;
    };
    if (sole) foot = levelled(foot, leg.end, sole->foot_up);

    const int toes = armature_.WithRole(std::string(kSides[side]) + "toes");
    if (toes != kNoBone) {
      const Vec3 ahead = Horizontal(Rotate(foot, Direction(leg.end, toes)));
      if (ahead.z > 0.3) foot = ShortestArc(NormalizedOr(ahead, kForward), kForward) * foot;
      if (sole) turns_[toes] = levelled(foot, toes, sole->toes_up);
    }
    turns_[leg.end] = foot;
  }

  std::vector<Quat> Finish() && {
    std::vector<Quat> turns(armature_.size());
    for (int bone = 0; bone < armature_.size(); ++bone) {
      const int parent = armature_.parent(bone);
      const auto own = turns_.find(bone);
      turns[bone] = parent == kNoBone ? upright_ : turns[parent];
      if (own != turns_.end()) turns[bone] = own->second;
      rotations_[bone] = Normalized(turns[bone] * rotations_[bone]);
    }
    return std::move(rotations_);
  }

 private:
  Vec3 Direction(int from, int to) const { return Towards(at_[from], at_[to]); }

  // `turn`, and then the shortest arc that brings `direction` to `goal`.
  static Quat Swung(const Quat& turn, const Vec3& direction, const Vec3& goal) {
    return ShortestArc(NormalizedOr(Rotate(turn, direction), goal), goal) * turn;
  }

  // Lays the limb `along` a line. If it is clearly bent, that shows its hinge, which is turned to
  // bend it towards `bend`. Returns the lower bone's turn.
  Quat Straighten(const LimbBones& limb, const Vec3& along, const Vec3& bend) {
    const Vec3 upper = Direction(limb.upper, limb.lower);
    const Vec3 lower = limb.end == kNoBone ? upper : Direction(limb.lower, limb.end);
    Quat turn = Swung(upright_, upper, along);
    const Vec3 bent = NormalizedOr(Across(Rotate(turn, lower), along), bend);
    if (Dot(upper, lower) < kWithin20Degrees && Dot(bent, bend) > 0.5) {
      turn = ShortestArc(bent, bend) * turn;
    }
    turns_[limb.upper] = turn;
    return turns_[limb.lower] = Swung(turn, lower, along);
  }

  // The knuckles show where the hand points, and how it is rolled.
  Quat HandTurn(int side, const Quat& forearm, const Vec3& outward) const {
    const int hand = body_.arms[side].end;
    std::vector<Vec3> knuckles;
    Vec3 ahead;
    for (int finger = 1; finger < std::ssize(kFingers); ++finger) {
      const int bone = armature_.WithRole(FingerRole(side, finger, 0));
      if (bone == kNoBone) continue;
      knuckles.push_back(at_[bone]);
      ahead = ahead + Direction(hand, bone);
    }
    if (knuckles.size() >= 3) {
      return Aligning(ahead, outward, knuckles.front() - knuckles.back(), kForward);
    }
    if (knuckles.empty() && armature_.children[hand].size() == 1) {
      ahead = Direction(hand, armature_.children[hand][0]);
    }
    ahead = NormalizedOr(ahead, {});
    // Further off, that child is more likely a prop.
    const bool in_line = Dot(Rotate(forearm, ahead), outward) > kWithin45Degrees;
    return in_line ? Swung(forearm, ahead, outward) : forearm;
  }

  const Armature& armature_;
  const Humanoid& body_;
  std::vector<Vec3> at_;
  std::vector<Quat> rotations_;
  Quat upright_;
  std::map<int, Quat> turns_;
};

}  // namespace

Stance FindStance(const Armature& armature, const Humanoid& body, std::span<const v1::Clip> clips,
                  bool captured) {
  const std::vector<Vec3> rest = armature.Positions(armature.skeleton.rest);
  Stance stance{.from_rest = IsSymmetricAndStraight(body, rest),
                .leg_length = body.LegLength(rest)};
  const Vec3 rest_up = NearestAxisOr(Towards(body.Ankles(rest), rest[body.head]));
  const bool stands = stance.from_rest && rest_up == kUpward;
  const bool on_floor = stands && !captured && body.Ankles(rest).y > -0.15 * stance.leg_length;
  const Survey survey(armature, body, on_floor ? std::span<const v1::Clip>() : clips, captured);

  const std::optional<LocalTransforms> mean =
      stance.from_rest ? std::nullopt : survey.MeanUprightPose();
  const LocalTransforms& reference = mean ? *mean : armature.skeleton.rest;
  const std::vector<Vec3> at = armature.Positions(reference);
  const Vec3 up = stance.from_rest ? rest_up : at[body.head] - body.Pelvis(at);
  const Quat upright = Aligning(up, kUpward, body.Left(at), kLeftward);
  TPoser poser(armature, body, reference, upright);
  // A runner's torso leans, but the head stays level.
  if (mean) poser.SetTurn(body.head, {});
  const Soles soles = {survey.FlatFoot(0), survey.FlatFoot(1)};
  for (int side = 0; side < 2; ++side) {
    poser.PoseArm(side);
    poser.PoseLeg(side, soles[side], stance.from_rest);
  }
  stance.rotations = std::move(poser).Finish();

  stance.facing = Inverse(survey.to_y_up());
  if (stands && survey.to_y_up() == Quat{}) stance.facing = Inverse(upright);
  // The height of an adult's ankle, for a skeleton that shows no other.
  stance.footing.y = 0.09 * stance.leg_length;
  if (stands && !captured) {
    stance.footing = Horizontal(Rotate(upright, body.Pelvis(rest)));
    stance.footing.y = body.Ankles(rest).y;
  }
  if (soles[0] && soles[1]) {
    stance.footing.y = std::min(soles[0]->ankle_height, soles[1]->ankle_height);
  }
  return stance;
}

}  // namespace posewire
