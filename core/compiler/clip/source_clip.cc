#include "core/compiler/clip/source_clip.h"

#include <algorithm>
#include <array>

namespace posewire {
namespace {

using Components = std::array<double, 4>;

enum class KeyPart : uint8_t { kInTangent, kValue, kOutTangent };

Components KeyAt(const Track& track, size_t key, KeyPart part = KeyPart::kValue) {
  const size_t width = track.property == Property::kRotation ? 4 : 3;
  const bool cubic = track.interpolation == Interpolation::kCubic;
  const size_t first = (cubic ? key * 3 + static_cast<size_t>(part) : key) * width;
  Components components{};
  for (size_t i = 0; i < width; ++i) components[i] = track.values[first + i];
  return components;
}

Quat AsRotation(const Components& c) { return Normalized(Quat{c[0], c[1], c[2], c[3]}); }

Components ValueAt(const Track& track, Time time) {
  const size_t next =
      std::upper_bound(track.times.begin(), track.times.end(), time) - track.times.begin();
  if (next == 0) return KeyAt(track, 0);
  const size_t key = next - 1;
  Components value = KeyAt(track, key);
  if (next == track.times.size() || track.interpolation == Interpolation::kConstant ||
      time == track.times[key]) {
    return value;
  }

  const Components to = KeyAt(track, next);
  const Time span = track.times[next] - track.times[key];
  const double share = Ratio(time - track.times[key], span);
  if (track.interpolation == Interpolation::kCubic) {
    const Components leave = KeyAt(track, key, KeyPart::kOutTangent);
    const Components arrive = KeyAt(track, next, KeyPart::kInTangent);
    const double seconds = ToSeconds(span);
    for (size_t i = 0; i < value.size(); ++i) {
      value[i] = Hermite(value[i], leave[i] * seconds, to[i], arrive[i] * seconds, share);
    }
  } else if (track.property == Property::kRotation && value != to) {
    const Quat q = Slerp(AsRotation(value), AsRotation(to), share);
    value = {q.x, q.y, q.z, q.w};
  } else {
    for (size_t i = 0; i < value.size(); ++i) value[i] = Lerp(value[i], to[i], share);
  }
  return value;
}

bool JumpsAt(const Track& track, size_t key) {
  if (key == 0 || KeyAt(track, key) == KeyAt(track, key - 1)) return false;
  return track.interpolation == Interpolation::kConstant ||
         track.times[key] == track.times[key - 1];
}

}  // namespace

void SourceClip::Sample(const Skeleton& skeleton, Time time, std::span<Transform> pose) const {
  std::copy(skeleton.rest.begin(), skeleton.rest.end(), pose.begin());
  for (const Track& track : tracks) {
    const Components value = ValueAt(track, time);
    Transform& bone = pose[track.bone];
    if (track.property == Property::kRotation) {
      bone.rotation = AsRotation(value);
    } else {
      (track.property == Property::kScale ? bone.scale : bone.position) =
          Vec3{value[0], value[1], value[2]};
    }
  }
}

Time SourceClip::LoopStart(Time start, Time span) const {
  Time first = length;
  for (const Track& track : tracks) first = std::min(first, track.times.front());
  for (const SourceCurve& curve : curves) {
    first = std::min(first, FromSeconds(curve.curve.keys.front().time));
  }
  return first > start && start + span - first >= kSecond / 1000 ? first - start : 0;
}

std::vector<Time> SourceClip::Breaks() const {
  std::vector<Time> breaks = {0, length};
  for (const Track& track : tracks) {
    for (size_t key = 0; key < track.times.size(); ++key) {
      breaks.push_back(std::min(track.times[key], length));
      if (JumpsAt(track, key)) breaks.push_back(std::clamp<Time>(track.times[key] - 1, 0, length));
    }
  }
  std::sort(breaks.begin(), breaks.end());
  breaks.erase(std::unique(breaks.begin(), breaks.end()), breaks.end());
  return breaks;
}

}  // namespace posewire
