#include "client/retarget/baking.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace posewire {
namespace {

constexpr std::array kBakedProperties = {v1::PROPERTY_POSITION, v1::PROPERTY_ROTATION,
                                         v1::PROPERTY_SCALE};

// The numbers of a transform's three properties.
class Components {
 public:
  Components(const Transform& t, const Quat& nearest_rotation) {
    const Quat q = AlignedWith(t.rotation, nearest_rotation);
    const std::array numbers = {t.position.x, t.position.y, t.position.z, q.x,       q.y,
                                q.z,          q.w,          t.scale.x,    t.scale.y, t.scale.z};
    std::ranges::transform(numbers, values_.begin(),
                           [](double v) { return static_cast<float>(v); });
  }

  std::span<const float> Of(size_t property) const {
    constexpr std::array<size_t, 4> kStarts = {0, 3, 7, 10};
    return std::span(values_).subspan(kStarts[property], kStarts[property + 1] - kStarts[property]);
  }

 private:
  std::array<float, 10> values_{};
};

bool SameButForRounding(std::span<const float> one, std::span<const float> other) {
  return std::ranges::equal(one, other, [](float a, float b) {
    return std::abs(a - b) <= 1e-6F * std::max(1.0F, std::abs(a));
  });
}

}  // namespace

std::vector<Time> BakingTimes(const SourceClip& clip) {
  const Time first_key = clip.LoopStart(0, clip.length);
  std::vector<Time> times;
  for (const Time time : clip.Breaks()) {
    if (time < first_key) continue;
    const Time before = times.empty() ? time : times.back();
    const Time steps = time - before > kSecond / 20 ? (time - before) / (kSecond / 30) + 1 : 1;
    for (Time step = 1; step <= steps; ++step)
      times.push_back(before + (time - before) * step / steps);
  }
  return times;
}

void TrackBaker::Channel::Add(std::span<const float> key, size_t earlier_keys) {
  if (values.size() == key.size()) {
    if (SameButForRounding(values, key)) return;
    values.resize(earlier_keys * key.size());
    for (size_t i = key.size(); i < values.size(); ++i) values[i] = values[i - key.size()];
  }
  values.insert(values.end(), key.begin(), key.end());
}

TrackBaker::TrackBaker(const Skeleton& skeleton)
    : skeleton_(skeleton), channels_(kBakedProperties.size() * skeleton.size()) {
  for (const Transform& rest : skeleton.rest) last_rotations_.push_back(rest.rotation);
}

void TrackBaker::Add(Time time, std::span<const Transform> pose) {
  for (size_t bone = 0; bone < pose.size(); ++bone) {
    const Components key(pose[bone], last_rotations_[bone]);
    last_rotations_[bone] = AlignedWith(pose[bone].rotation, last_rotations_[bone]);
    for (size_t property = 0; property < kBakedProperties.size(); ++property) {
      channels_[bone * kBakedProperties.size() + property].Add(key.Of(property), times_.size());
    }
  }
  times_.push_back(static_cast<float>(ToSeconds(time)));
}

void TrackBaker::WriteTo(v1::Clip& clip) const {
  clip.clear_tracks();
  for (size_t channel = 0; channel < channels_.size() && !times_.empty(); ++channel) {
    const size_t bone = channel / kBakedProperties.size();
    const size_t property = channel % kBakedProperties.size();
    const std::vector<float>& values = channels_[channel].values;
    const Components rest(skeleton_.rest[bone], skeleton_.rest[bone].rotation);
    if (SameButForRounding(values, rest.Of(property))) continue;
    v1::Track& track = *clip.add_tracks();
    track.set_bone(bone);
    track.set_property(kBakedProperties[property]);
    v1::Keys& keys = *track.mutable_keys();
    keys.set_interpolation(v1::INTERPOLATION_LINEAR);
    keys.mutable_times()->Add(times_.begin(),
                              times_.begin() + std::ssize(values) / std::ssize(rest.Of(property)));
    keys.mutable_values()->Add(values.begin(), values.end());
  }
}

}  // namespace posewire
