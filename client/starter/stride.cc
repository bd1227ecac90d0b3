#include "client/starter/stride.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "client/mocap/capture.h"
#include "client/starter/name_words.h"

namespace posewire {
namespace {

constexpr double kSamplesPerSecond = 200;
constexpr int kMostSamples = 4000;
// Shares of the body's size.
constexpr double kLeastTravel = 0.1;
constexpr double kLeastSwing = 0.05;
constexpr double kWidestSeam = 0.05;
// A foot is down while it is in this lowest share of its rise.
constexpr double kDownShare = 0.25;
// It is planted once it also has this share of the ground's speed.
constexpr double kPlantedShare = 0.8;
// The share by which two feet may disagree about the ground's velocity.
constexpr double kFeetTolerance = 0.2;

// Where a bone is at even times over one lap of a clip, without its last instant.
using Path = std::vector<Vec3>;

Vec3 OnGround(const Vec3& v) { return {v.x, 0, v.z}; }

Vec3 PositionAt(const Rig& rig, const SourceClip& clip, int bone, Time time) {
  std::vector<Transform> pose(rig.skeleton().size());
  clip.Sample(rig.skeleton(), time, pose);
  return ModelMatrix(rig.skeleton(), pose, bone).position;
}

// How far each bone ends from where it starts.
std::vector<Vec3> Displacements(const Rig& rig, const SourceClip& clip) {
  const Skeleton& skeleton = rig.skeleton();
  std::vector<Transform> first(skeleton.size());
  std::vector<Transform> last(skeleton.size());
  clip.Sample(skeleton, 0, first);
  clip.Sample(skeleton, clip.length, last);
  std::vector<Vec3> moved(skeleton.size());
  for (int bone = 0; bone < skeleton.size(); ++bone) {
    moved[bone] =
        ModelMatrix(skeleton, last, bone).position - ModelMatrix(skeleton, first, bone).position;
  }
  return moved;
}

std::optional<int> TravelBone(const Skeleton& skeleton, const Body& body,
                              std::span<const Vec3> moved) {
  std::vector<size_t> carried(skeleton.size());
  for (int bone : body.bones) {
    for (; bone != kNoBone; bone = skeleton.parents[bone]) ++carried[bone];
  }
  for (int bone = 0; bone < skeleton.size(); ++bone) {
    if (2 * carried[bone] > body.bones.size() &&
        Length(OnGround(moved[bone])) > kLeastTravel * body.size) {
      return bone;
    }
  }
  return std::nullopt;
}

std::optional<int> FindFoot(const Rig& rig, bool left) {
  if (const auto foot = rig.bone_names().FindRole(left ? "left_foot" : "right_foot")) return foot;
  for (int bone = 0; bone < rig.bone_names().size(); ++bone) {
    const NameWords words(rig.bone_names()[bone]);
    if (words.HasAny({"foot", "ankle"}) &&
        (left ? words.HasAny({"l", "left"}) : words.HasAny({"r", "right"})) &&
        !words.HasAny({"ik", "target", "pole", "control", "ctrl", "roll", "front"})) {
      return bone;
    }
  }
  return std::nullopt;
}

// A loop does not play what lies before the clip's first key.
Time LoopLength(const SourceClip& clip) { return clip.length - clip.LoopStart(0, clip.length); }

// With `travel`, that of the whole clip, taken out evenly.
Path PathOf(const Rig& rig, const SourceClip& clip, int bone, const Vec3& travel) {
  const Time lap = LoopLength(clip);
  const double wanted = std::round(ToSeconds(lap) * kSamplesPerSecond);
  Path path(std::clamp(static_cast<int>(wanted), 2, kMostSamples));
  for (size_t i = 0; i < path.size(); ++i) {
    const double share = static_cast<double>(i) / static_cast<double>(path.size());
    path[i] = PositionAt(rig, clip, bone, clip.length - lap + Scaled(lap, share)) - travel * share;
  }
  return path;
}

double DownHeight(const Path& foot) {
  const auto [lowest, highest] = std::ranges::minmax(foot, {}, &Vec3::y);
  return Lerp(lowest.y, highest.y, kDownShare);
}

double Median(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

// Metres a sample. A planted foot moves with the ground, and the median passes over the moments in
// which a low foot is landing or leaving.
Vec3 GroundVelocity(const Path& foot) {
  const double down = DownHeight(foot);
  std::vector<double> x;
  std::vector<double> z;
  for (size_t i = 0; i < foot.size(); ++i) {
    if (foot[i].y > down) continue;
    const Vec3 step = foot[(i + 1) % foot.size()] - foot[i];
    x.push_back(step.x);
    z.push_back(step.z);
  }
  return {Median(x), 0, Median(z)};
}

// After reaching furthest ahead, a foot lands when it is down and has begun to move with the
// ground. Gives those samples.
std::vector<size_t> Landings(const Path& foot, const Vec3& ahead, const Body& body) {
  const auto reach = [&](size_t i) { return Dot(foot[i % foot.size()], ahead); };
  size_t hindmost = 0;
  size_t foremost = 0;
  for (size_t i = 0; i < foot.size(); ++i) {
    if (reach(i) < reach(hindmost)) hindmost = i;
    if (reach(i) > reach(foremost)) foremost = i;
  }
  if (reach(foremost) - reach(hindmost) < kLeastSwing * body.size) return {};
  const double in_front = Lerp(reach(hindmost), reach(foremost), 0.7);
  const double behind = Lerp(reach(hindmost), reach(foremost), 0.3);
  const double down = DownHeight(foot);
  const double slide = kPlantedShare * Dot(GroundVelocity(foot), ahead);
  const auto planted = [&](size_t i) {
    return foot[i % foot.size()].y <= down && reach(i + 1) - reach(i) <= slide;
  };

  std::vector<size_t> landings;
  std::optional<size_t> peak;
  for (size_t i = hindmost; i <= hindmost + foot.size(); ++i) {
    if (reach(i) > in_front && (!peak || reach(i) > reach(*peak))) peak = i;
    if (!peak || reach(i) > behind) continue;
    size_t landing = *peak;
    while (landing < i && !planted(landing)) ++landing;
    // It went back through the air, so this is no stride.
    if (landing == i) return {};
    landings.push_back(landing % foot.size());
    peak.reset();
  }
  return landings;
}

// In order of time; none unless the feet take turns.
std::vector<Footfall> InTurn(std::vector<Footfall> footfalls) {
  std::ranges::sort(footfalls, {}, &Footfall::seconds);
  for (size_t i = 0; i < footfalls.size(); ++i) {
    const Footfall& next = footfalls[(i + 1) % footfalls.size()];
    if (next.left == footfalls[i].left || next.seconds == footfalls[i].seconds) return {};
  }
  return footfalls;
}

// Where a prepared capture's contact curves rise.
std::vector<Footfall> ContactFootfalls(const SourceClip& clip) {
  std::vector<Footfall> footfalls;
  for (const auto& [name, curve] : clip.curves) {
    const bool left = name == kContactCurves[0];
    for (size_t i = 1; (left || name == kContactCurves[1]) && i < curve.keys.size(); ++i) {
      if (curve.keys[i - 1].value >= 0.5 || curve.keys[i].value < 0.5) continue;
      const bool at_seam = FromSeconds(curve.keys[i].time) > clip.length - kSecond / 1000;
      footfalls.push_back({left, at_seam ? 0 : curve.keys[i].time});
    }
  }
  return InTurn(std::move(footfalls));
}

std::vector<Footfall> Footfalls(const std::array<Path, 2>& feet, const Vec3& ahead,
                                const Body& body, double seconds_per_sample) {
  std::vector<Footfall> footfalls;
  for (const bool left : {true, false}) {
    for (const size_t sample : Landings(feet[left ? 0 : 1], ahead, body)) {
      footfalls.push_back({left, static_cast<double>(sample) * seconds_per_sample});
    }
  }
  return InTurn(std::move(footfalls));
}

}  // namespace

Stride MeasureStride(const Rig& rig, const Body& body, const SourceClip& clip) {
  if (clip.length == 0) return {};
  const double seconds = ToSeconds(LoopLength(clip));
  const std::vector<Vec3> moved = Displacements(rig, clip);
  Stride stride{.travel_bone = TravelBone(rig.skeleton(), body, moved)};
  const Vec3 travel = stride.travel_bone ? OnGround(moved[*stride.travel_bone]) : Vec3{};
  if (stride.travel_bone) stride.speed = Length(travel) / seconds;
  stride.seamless = std::ranges::all_of(body.bones, [&](int bone) {
    // The root of a body that travels by its hips stays behind.
    return std::min(Length(moved[bone] - travel), Length(moved[bone])) < kWidestSeam * body.size;
  });

  const std::optional<int> left = FindFoot(rig, true);
  const std::optional<int> right = FindFoot(rig, false);
  if (!left || !right || !stride.seamless) return stride;
  if (stride.travel_bone) stride.footfalls = ContactFootfalls(clip);
  if (!stride.footfalls.empty()) return stride;
  const std::array feet = {PathOf(rig, clip, *left, travel), PathOf(rig, clip, *right, travel)};
  const double seconds_per_sample = seconds / static_cast<double>(feet[0].size());

  Vec3 velocity = travel / seconds;
  if (!stride.travel_bone) {
    const Vec3 by_left = -GroundVelocity(feet[0]) / seconds_per_sample;
    const Vec3 by_right = -GroundVelocity(feet[1]) / seconds_per_sample;
    velocity = (by_left + by_right) / 2;
    if (Length(velocity) * seconds < kLeastTravel * body.size ||
        Length(by_left - by_right) > kFeetTolerance * Length(velocity)) {
      return stride;
    }
  }
  stride.footfalls = Footfalls(feet, velocity / Length(velocity), body, seconds_per_sample);
  for (Footfall& footfall : stride.footfalls) footfall.seconds += ToSeconds(clip.length) - seconds;
  if (!stride.footfalls.empty()) stride.speed = Length(velocity);
  return stride;
}

}  // namespace posewire
