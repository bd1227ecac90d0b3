#include "core/pose/capture.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace posewire {
namespace {

// A graph can feed a capture back into itself, and must not overflow however often it does.
constexpr float kLargestCaptured = 1e12F;

// The rotation from `from` to `to` along the shorter arc, as its axis times tan(angle / 4).
Vec3 RodriguesBetween(const Quat& from, const Quat& to) {
  const Quat turn = AlignedWith(to * Inverse(from), {});
  return Vec3{turn.x, turn.y, turn.z} / (1 + turn.w);
}

double CurveOrZero(const Capture& capture, int id) {
  return std::isnan(capture.curves[id]) ? 0 : capture.curves[id];
}

}  // namespace

void Seal(const PoseAssets& assets, Capture& capture) {
  for (PoseBlock& block : capture.pose) {
    for (BlockFloats& floats : block) {
      for (float& value : floats)
        value = std::isnan(value) ? 0 : std::clamp(value, -kLargestCaptured, kLargestCaptured);
    }
  }
  for (float& value : capture.curves) {
    if (!std::isnan(value)) value = std::clamp(value, -kLargestCaptured, kLargestCaptured);
  }
  capture.growth = {};
  capture.offset_growth = {0, 0, 0};
  for (int slot = 0; slot < assets.layout.size(); ++slot) {
    const BoneExtent& extent = assets.extents[slot];
    const double offset = Length(VectorAt(capture.pose.data(), slot, kPosition));
    const double scale =
        LargestMagnitude(VectorAt(capture.pose.data(), slot, kScale)) / extent.scale;
    const double own_scale = LargestMagnitude(VectorAt(capture.pose.data(), slot, kOwnScale));
    capture.growth.offset += std::max(0.0, offset - extent.offset);
    capture.growth.scale *= std::max(1.0, scale);
    capture.growth.own_scale = std::max(capture.growth.own_scale, own_scale);
    capture.offset_growth.offset += offset;
    capture.offset_growth.scale += scale;
    capture.offset_growth.own_scale = std::max(capture.offset_growth.own_scale, own_scale);
  }
}

void MeasureInertia(const PoseAssets& assets, const InertialSamples& samples, Capture& offset,
                    Capture& velocity) {
  const PoseBlock* before = samples.source_before.pose.data();
  const PoseBlock* source = samples.source.pose.data();
  const PoseBlock* target = samples.target.pose.data();
  const PoseBlock* after = samples.target_after.pose.data();
  for (int slot = 0; slot < assets.layout.size(); ++slot) {
    const Quat from = RotationAt(source, slot);
    const Quat to = RotationAt(target, slot);
    const Vec3 source_spin = RodriguesBetween(RotationAt(before, slot), from);
    const Vec3 target_spin =
        Rotate(from * Inverse(to), RodriguesBetween(to, RotationAt(after, slot)));
    SetVector(offset.pose.data(), slot, kRotation, RodriguesBetween(to, from));
    SetVector(velocity.pose.data(), slot, kRotation,
              (source_spin - target_spin) / samples.interval);
    for (const int part : {kPosition, kScale, kOwnScale}) {
      const Vec3 source_change = VectorAt(source, slot, part) - VectorAt(before, slot, part);
      const Vec3 target_change = VectorAt(after, slot, part) - VectorAt(target, slot, part);
      SetVector(offset.pose.data(), slot, part,
                VectorAt(source, slot, part) - VectorAt(target, slot, part));
      SetVector(velocity.pose.data(), slot, part,
                (source_change - target_change) / samples.interval);
    }
  }
  // Curves only close their gap: an overshoot would take a morph weight out of its range.
  for (int id = 0; id < assets.curve_count; ++id) {
    const double gap = CurveOrZero(samples.source, id) - CurveOrZero(samples.target, id);
    if (gap != 0) offset.curves[id] = static_cast<float>(gap);
  }
  Seal(assets, offset);
  Seal(assets, velocity);
}

std::shared_ptr<Capture> CapturePool::Acquire(const PoseAssets& assets) {
  // Growing when half the pool in a row is in use keeps searches short, and the pool under three
  // times the most that were ever in use.
  size_t tries = (captures_.size() + 1) / 2;
  for (; tries > 0; --tries) {
    cursor_ = (cursor_ + 1) % captures_.size();
    if (captures_[cursor_].use_count() == 1) break;
  }
  if (tries == 0) {
    cursor_ = captures_.size();
    captures_.resize(cursor_ + cursor_ / 4 + 1);
    std::generate(captures_.begin() + static_cast<ptrdiff_t>(cursor_), captures_.end(),
                  [] { return std::make_shared<Capture>(); });
  }
  std::shared_ptr<Capture> capture = captures_[cursor_];
  capture->pose = assets.rest;
  capture->curves.assign(assets.curve_count, std::numeric_limits<float>::quiet_NaN());
  return capture;
}

size_t CapturePool::MemoryBytes() const {
  if (captures_.empty()) return 0;
  return captures_.size() * (sizeof(Capture) + captures_.front()->pose.size() * sizeof(PoseBlock));
}

}  // namespace posewire
