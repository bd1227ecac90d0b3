#include "core/compiler/rig/keys.h"

#include "absl/strings/str_cat.h"
#include "core/base/messages.h"
#include "core/runtime/math/time.h"

namespace posewire {
namespace {

// Names the item only once it fails, since there may be millions.
absl::Status CheckItem(std::string_view list, int index, double number, double least, double most) {
  if (number >= least && number <= most) return absl::OkStatus();
  return CheckRange(ItemPath(list, index), number, least, most);
}

Property ToProperty(v1::Property property) {
  if (property == v1::PROPERTY_POSITION) return Property::kPosition;
  return property == v1::PROPERTY_ROTATION ? Property::kRotation : Property::kScale;
}

absl::Status CheckCurveKey(const v1::CurveKey& key, const v1::CurveKey* previous) {
  for (const auto& [field, number] : {std::pair{"time", key.time()},
                                      {"value", key.value()},
                                      {"arrive_tangent", key.arrive_tangent()},
                                      {"leave_tangent", key.leave_tangent()}}) {
    POSEWIRE_RETURN_IF_ERROR(CheckRange(field, number, -kLargestCoordinate, kLargestCoordinate));
  }
  if (previous != nullptr && key.time() - previous->time() < 1e-9) {
    return InvalidField("time", "must be later than the key before it, which is at " +
                                    NumberText(previous->time()));
  }
  return absl::OkStatus();
}

}  // namespace

Interpolation ToInterpolation(v1::Interpolation interpolation) {
  if (interpolation == v1::INTERPOLATION_CONSTANT) return Interpolation::kConstant;
  return interpolation == v1::INTERPOLATION_CUBIC ? Interpolation::kCubic : Interpolation::kLinear;
}

absl::Status CheckKeys(const v1::Keys& keys, int width) {
  if (keys.times().empty()) return InvalidField("times", "needs at least one key");
  const bool cubic = keys.interpolation() == v1::INTERPOLATION_CUBIC;
  const int stride = cubic ? 3 * width : width;
  if (keys.values_size() != int64_t{stride} * keys.times_size()) {
    return InvalidField("values",
                        absl::StrCat("needs ", stride, " numbers for each of ", keys.times_size(),
                                     " keys, but has ", keys.values_size()));
  }
  for (int i = 0; i < keys.times_size(); ++i) {
    const double earliest = i == 0 ? -kLongestSeconds : keys.times(i - 1);
    POSEWIRE_RETURN_IF_ERROR(CheckItem("times", i, keys.times(i), earliest, kLongestSeconds));
  }
  for (int i = 0; i < keys.values_size(); ++i) {
    POSEWIRE_RETURN_IF_ERROR(
        CheckItem("values", i, keys.values(i), -kLargestCoordinate, kLargestCoordinate));
  }
  for (int i = cubic ? width : 0; width == 4 && i < keys.values_size(); i += stride) {
    const Quat q{keys.values(i), keys.values(i + 1), keys.values(i + 2), keys.values(i + 3)};
    if (Dot(q, q) < 1e-12) return InvalidField(ItemPath("values", i), "starts a rotation of zeros");
  }
  return absl::OkStatus();
}

Track ToTrack(const v1::Track& message) {
  const v1::Keys& keys = message.keys();
  Track track{static_cast<int>(message.bone()), ToProperty(message.property()),
              ToInterpolation(keys.interpolation())};
  for (const float time : keys.times()) track.times.push_back(FromAssetSeconds(time));
  track.values.assign(keys.values().begin(), keys.values().end());
  return track;
}

Curve ToCurve(const v1::Keys& keys) {
  const Interpolation interpolation = ToInterpolation(keys.interpolation());
  Curve curve;
  for (int i = 0; i < keys.times_size(); ++i) {
    const double time = ToSeconds(FromAssetSeconds(keys.times(i)));
    curve.keys.push_back(interpolation == Interpolation::kCubic
                             ? Curve::Key{time, keys.values(3 * i + 1), interpolation,
                                          keys.values(3 * i), keys.values(3 * i + 2)}
                             : Curve::Key{time, keys.values(i), interpolation});
  }
  return curve;
}

absl::StatusOr<Curve> LoadCurve(const google::protobuf::RepeatedPtrField<v1::CurveKey>& keys) {
  if (keys.empty()) return InvalidField("keys", "a curve needs at least one key");
  for (int i = 0; i < keys.size(); ++i) {
    POSEWIRE_RETURN_IF_ERROR(
        Within(ItemPath("keys", i), CheckCurveKey(keys[i], i > 0 ? &keys[i - 1] : nullptr)));
  }
  Curve curve;
  for (int i = 0; i < keys.size(); ++i) {
    const v1::CurveKey& key = keys[i];
    const bool inner = i > 0 && i + 1 < keys.size();
    const double slope = inner ? (keys[i + 1].value() - keys[i - 1].value()) /
                                     (keys[i + 1].time() - keys[i - 1].time())
                               : 0;
    curve.keys.push_back({key.time(), key.value(), ToInterpolation(key.interpolation()),
                          key.has_arrive_tangent() ? key.arrive_tangent() : slope,
                          key.has_leave_tangent() ? key.leave_tangent() : slope});
  }
  return curve;
}

}  // namespace posewire
