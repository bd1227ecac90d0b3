#include "client/import/fbx/property.h"

#include <algorithm>
#include <cmath>

#include "core/runtime/math/portable.h"

namespace posewire {
namespace {

Vec3 ChannelAt(const FbxChannel& channel, double time) {
  const auto& [x, y, z] = channel.curves;
  return {x == nullptr ? channel.fixed.x : x->At(time),
          y == nullptr ? channel.fixed.y : y->At(time),
          z == nullptr ? channel.fixed.z : z->At(time)};
}

// Each factor to a power from 0 to 1. A mirror stays one at any power above 0.
Vec3 PartOfScale(const Vec3& scale, double share) {
  if (share == 0 || share == 1) return share == 0 ? kUnitScale : scale;
  const auto part = [&](double factor) {
    return factor == 0 ? 0 : std::copysign(Exp2(share * Log2(std::abs(factor))), factor);
  };
  return {part(scale.x), part(scale.y), part(scale.z)};
}

Vec3 BlendOver(const Vec3& below, const FbxChannel& channel, double time, const EulerOrder& order) {
  const Vec3 value = ChannelAt(channel, time);
  if (channel.blend == FbxChannel::Blend::kReplace) return value;
  const double percent =
      channel.weight_curve == nullptr ? channel.weight : channel.weight_curve->At(time);
  const double weight = std::clamp(percent / 100, 0.0, 1.0);
  const bool adds = channel.blend == FbxChannel::Blend::kAdd;
  if (channel.as_rotation) {
    const Quat base = FromEuler(below, order);
    const Quat own = FromEuler(value, order);
    return ToEuler(adds ? base * Slerp({}, own, weight) : Slerp(base, own, weight), order);
  }
  if (channel.as_factors) {
    return PartOfScale(below, adds ? 1 : 1 - weight) * PartOfScale(value, weight);
  }
  return adds ? below + value * weight : Lerp(below, value, weight);
}

}  // namespace

Vec3 FbxProperty::At(double time, const EulerOrder& order) const {
  Vec3 value = rest;
  for (const FbxChannel& channel : channels) value = BlendOver(value, channel, time, order);
  return value;
}

void FbxProperty::AddTo(SplineMotion& motion) const {
  for (const FbxChannel& channel : channels) {
    const auto& [x, y, z] = channel.curves;
    for (const Spline* spline : {x, y, z, channel.weight_curve}) {
      if (spline != nullptr) motion.splines.push_back(spline);
    }
    motion.cost += channel.blend == FbxChannel::Blend::kReplace ? 1 : 10;
  }
}

}  // namespace posewire
