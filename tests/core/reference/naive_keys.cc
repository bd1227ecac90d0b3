#include "tests/core/reference/naive_keys.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

namespace posewire::naive {
namespace {

double Hermite(double from, double leave, double to, double arrive, double span, double t) {
  return (2 * t * t * t - 3 * t * t + 1) * from + (t * t * t - 2 * t * t + t) * span * leave +
         (3 * t * t - 2 * t * t * t) * to + (t * t * t - t * t) * span * arrive;
}

double KeyTime(const v1::Keys& keys, int key) {
  const double multiple = std::round(keys.times(key) * 600.0) / 600;
  return static_cast<float>(multiple) == keys.times(key) ? multiple : keys.times(key);
}

// A vector's fourth component is 0.
std::array<double, 4> SampleKeys(const v1::Keys& keys, int width, double seconds) {
  int key = 0;
  while (key + 1 < keys.times_size() && KeyTime(keys, key + 1) <= seconds) ++key;
  const int next = std::min(key + 1, keys.times_size() - 1);
  const double span = KeyTime(keys, next) - KeyTime(keys, key);
  const bool holds = keys.interpolation() == v1::INTERPOLATION_CONSTANT || span == 0;
  const double t = holds ? 0 : std::max(0.0, (seconds - KeyTime(keys, key)) / span);

  std::array<double, 4> result{};
  if (keys.interpolation() == v1::INTERPOLATION_CUBIC) {
    for (int i = 0; i < width; ++i) {
      const auto part = [&](int index) { return keys.values(index * width + i); };
      result[i] = Hermite(part(3 * key + 1), part(3 * key + 2), part(3 * next + 1), part(3 * next),
                          span, t);
    }
    return result;
  }
  const float* from = &keys.values().at(key * width);
  const float* to = &keys.values().at(next * width);
  double from_share = 1 - t;
  double to_share = t;
  if (width == 4) {
    const double cosine =
        Dot(Quat{from[0], from[1], from[2], from[3]}, Quat{to[0], to[1], to[2], to[3]});
    const double angle = std::acos(std::min(1.0, std::abs(cosine))) + 1e-12;
    from_share = std::sin((1 - t) * angle) / angle;
    to_share = std::copysign(std::sin(t * angle) / angle, cosine);
  }
  for (int i = 0; i < width; ++i) result[i] = from[i] * from_share + to[i] * to_share;
  return result;
}

}  // namespace

const v1::Clip& FindClip(const v1::Rig& rig, const std::string& name) {
  for (const v1::Clip& clip : rig.clips()) {
    if (clip.name() == name) return clip;
  }
  throw std::invalid_argument("no clip " + name);
}

double FirstKeyTime(const v1::Clip& clip) {
  double first = clip.tracks().empty() ? 0 : clip.duration();
  for (const v1::Track& track : clip.tracks()) first = std::min(first, KeyTime(track.keys(), 0));
  return first;
}

Pose Sample(const v1::Rig& rig, const v1::Clip& clip, double seconds) {
  Pose pose = RestPose(rig);
  for (const v1::Track& track : clip.tracks()) {
    Transform& local = pose[track.bone()].local;
    const bool turns = track.property() == v1::PROPERTY_ROTATION;
    const auto [x, y, z, w] = SampleKeys(track.keys(), turns ? 4 : 3, seconds);
    if (turns) {
      local.rotation = Normalized({x, y, z, w});
    } else {
      (track.property() == v1::PROPERTY_POSITION ? local.position : local.scale) = {x, y, z};
    }
  }
  return pose;
}

double CurveAt(const v1::Curve& curve, double time) {
  const auto& keys = curve.keys();
  if (time <= keys[0].time()) return keys[0].value();
  const auto slope = [&](int i) {
    if (i == 0 || i == keys.size() - 1) return 0.0;
    return (keys[i + 1].value() - keys[i - 1].value()) / (keys[i + 1].time() - keys[i - 1].time());
  };
  for (int i = 0; i + 1 < keys.size(); ++i) {
    const v1::CurveKey& from = keys[i];
    const v1::CurveKey& to = keys[i + 1];
    if (time >= to.time()) continue;
    const double span = to.time() - from.time();
    const double t = (time - from.time()) / span;
    if (from.interpolation() == v1::INTERPOLATION_CONSTANT) return from.value();
    if (from.interpolation() != v1::INTERPOLATION_CUBIC) return Lerp(from.value(), to.value(), t);
    return Hermite(from.value(), from.has_leave_tangent() ? from.leave_tangent() : slope(i),
                   to.value(), to.has_arrive_tangent() ? to.arrive_tangent() : slope(i + 1), span,
                   t);
  }
  return keys.rbegin()->value();
}

}  // namespace posewire::naive
