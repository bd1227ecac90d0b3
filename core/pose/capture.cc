#include "core/pose/capture.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/pose/kernels.h"
#include "core/pose/simd.h"

namespace posewire {
namespace {

// A graph can feed a capture back into itself, and must not overflow however often it does.
constexpr float kLargestCaptured = 1e12F;

double CurveOrZero(const Capture& capture, int id) {
  return std::isnan(capture.curves[id]) ? 0 : capture.curves[id];
}

}  // namespace

void Seal(const PoseAssets& assets, Capture& capture) {
  for (float& value : capture.curves) {
    if (!std::isnan(value)) value = std::clamp(value, -kLargestCaptured, kLargestCaptured);
  }
  Growth as_pose;
  Growth as_offset{0, 0, 0};
  BlockSizes sizes;
  for (int slot = 0; slot < assets.layout.size(); slot += kBlockBones) {
    CurrentKernels().bound(capture.pose[slot / kBlockBones], kLargestCaptured, sizes);
    for (int i = 0, end = std::min(kBlockBones, assets.layout.size() - slot); i < end; ++i) {
      const BoneExtent& extent = assets.extents[slot + i];
      const double scale = sizes.scale[i] / extent.scale;
      as_pose.offset += std::max(0.0, sizes.offset[i] - extent.offset);
      as_pose.scale *= std::max(1.0, scale);
      as_offset.offset += sizes.offset[i];
      as_offset.scale += scale;
      as_offset.own_scale = std::max<double>(as_offset.own_scale, sizes.own_scale[i]);
    }
  }
  as_pose.own_scale = std::max(1.0, as_offset.own_scale);
  capture.growth = as_pose;
  capture.offset_growth = as_offset;
}

void MeasureInertia(const PoseAssets& assets, const InertialSamples& samples, Capture& offset,
                    Capture& velocity) {
  for (size_t i = 0; i < assets.rest.size(); ++i) {
    CurrentKernels().measure_gap({samples.source_before.pose[i], samples.source.pose[i],
                                  samples.target.pose[i], samples.target_after.pose[i]},
                                 static_cast<float>(1 / samples.interval), offset.pose[i],
                                 velocity.pose[i]);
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
  // Copying the pointer orders this after another thread's last use; use_count() does not.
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
