#include "client/humanoid/survey.h"

#include <algorithm>
#include <cmath>

#include "core/runtime/math/portable.h"

namespace posewire {

Survey::Survey(const Armature& armature, const Humanoid& body, std::span<const v1::Clip> clips,
               bool find_up)
    : armature_(armature), body_(body) {
  constexpr size_t kMoments = 240;
  constexpr Time kFrame = kSecond / 30;
  const size_t stride = clips.size() / kMoments + 1;
  for (size_t clip = 0; clip < clips.size(); clip += stride) {
    if (clips[clip].tracks().empty()) continue;
    const SourceClip motion = MotionOf(clips[clip]);
    const Time span = std::max<Time>(motion.length - kFrame, 0);
    const Time count = std::min<Time>(kMoments * stride / clips.size(), 2 * span / kFrame) + 1;
    for (Time i = 0; i < count; ++i) {
      const Time time = span * (2 * i + 1) / (2 * count);
      Moment& moment = moments_.emplace_back();
      moment.pose = armature.Sample(motion, time);
      moment.at = armature.Positions(moment.pose);
      moment.next = armature.Positions(armature.Sample(motion, time + kFrame));
    }
  }
  if (find_up && !moments_.empty()) FindUp();
}

void Survey::FindUp() {
  const double leg = body_.LegLength(moments_[0].at);
  for (const Vec3& axis : {kForward, kLeftward}) {
    const auto stands = [&](const Moment& moment) {
      const std::vector<Vec3>& at = moment.at;
      const double ankle =
          std::min(Dot(at[body_.legs[0].end], axis), Dot(at[body_.legs[1].end], axis));
      return Dot(Towards(body_.Ankles(at), at[body_.head]), axis) > 0.8 && ankle > -0.1 * leg &&
             ankle < 0.3 * leg;
    };
    if (2 * std::ranges::count_if(moments_, stands) <= std::ssize(moments_)) continue;
    to_y_up_ = ShortestArc(axis, kUpward);
    for (Moment& moment : moments_) {
      for (Vec3& point : moment.at) point = Rotate(to_y_up_, point);
      for (Vec3& point : moment.next) point = Rotate(to_y_up_, point);
    }
    return;
  }
}

std::optional<LocalTransforms> Survey::MeanUprightPose() const {
  std::optional<LocalTransforms> mean;
  for (const Moment& moment : moments_) {
    const Vec3 pelvis = body_.Pelvis(moment.at);
    if (Towards(pelvis, moment.at[body_.head]).y < 0.85 ||
        Towards(body_.Ankles(moment.at), pelvis).y < 0.7) {
      continue;
    }
    LocalTransforms pose = moment.pose;
    const Quat hips = AboutAxis(kUpward, -HeadingOf(body_.Left(moment.at))) * to_y_up_ *
                      armature_.Rotation(pose, body_.hips);
    std::copy_n(armature_.skeleton.rest.begin(), body_.hips, pose.begin());
    armature_.SetRotation(pose, body_.hips, hips);
    if (!mean) {
      mean = std::move(pose);
      continue;
    }
    for (int bone = 0; bone < armature_.size(); ++bone) {
      Quat& sum = (*mean)[bone].rotation;
      sum = sum + AlignedWith(pose[bone].rotation, sum);
    }
  }
  if (!mean) return mean;
  for (Transform& bone : *mean) bone.rotation = Normalized(bone.rotation);
  return mean;
}

std::optional<Survey::Sole> Survey::FlatFoot(int side) const {
  const LimbBones& leg = body_.legs[side];
  int toes = armature_.WithRole(std::string(kSides[side]) + "toes");
  if (toes == kNoBone) toes = leg.end;
  std::vector<const Moment*> flat;
  for (const Moment& moment : moments_) {
    if (Towards(moment.at[leg.end], moment.at[leg.lower]).y > 0.7) flat.push_back(&moment);
  }
  if (flat.empty()) return std::nullopt;
  std::ranges::stable_sort(flat, {}, [&](const Moment* moment) { return moment->at[leg.end].y; });
  flat.resize((flat.size() + 2) / 3);
  std::ranges::stable_sort(flat, {}, [&](const Moment* moment) {
    return Length(moment->next[leg.end] - moment->at[leg.end]) +
           Length(moment->next[toes] - moment->at[toes]);
  });
  flat.resize((flat.size() + 1) / 2);

  Sole sole;
  for (const Moment* moment : flat) {
    const auto up_in = [&](int bone) {
      return Rotate(Inverse(to_y_up_ * armature_.Rotation(moment->pose, bone)), kUpward);
    };
    sole.ankle_height += moment->at[leg.end].y / static_cast<double>(flat.size());
    sole.foot_up = sole.foot_up + up_in(leg.end);
    sole.toes_up = sole.toes_up + up_in(toes);
  }
  sole.foot_up = NormalizedOr(sole.foot_up, kUpward);
  sole.toes_up = NormalizedOr(sole.toes_up, kUpward);
  return sole;
}

}  // namespace posewire
