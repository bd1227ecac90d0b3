#include "core/runtime/pose/capture.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/runtime/pose/kernels.h"
#include "core/runtime/pose/simd.h"

namespace posewire {
namespace {

// A graph can feed a capture back into itself, and must not overflow however often it does.
constexpr float kLargestCaptured = 1e12F;

// How far an inertial blend may carry a bone on. The first is tan(10 degrees / 4).
constexpr double kMostTurn = 0.04366;
constexpr double kMostShare = 0.05;

// A turn along its shorter arc, as its axis times tan(angle / 4).
Vec3 Rodrigues(const Quat& turn) {
  return Vec3{turn.x, turn.y, turn.z} / (turn.w + std::copysign(1.0, turn.w));
}

size_t ContentBytes(const Capture& capture) {
  return capture.pose.capacity() * sizeof(PoseBlock) + capture.curves.capacity() * sizeof(float);
}

}  // namespace

void Seal(const PoseAssets& assets, Capture& capture) {
  for (float& value : capture.curves) {
    if (!std::isnan(value)) value = std::clamp(value, -kLargestCaptured, kLargestCaptured);
  }
  BoundsInflation as_pose;
  BoundsInflation as_offset{0, 0, 0};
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
  capture.inflation = as_pose;
  capture.offset_inflation = as_offset;
}

[[gnu::flatten]] double MeasureVelocity(const PoseAssets& assets, const Capture& before,
                                        const Capture& now, double interval, Capture& velocity) {
  const PoseBlock* const from = before.pose.data();
  const PoseBlock* const to = now.pose.data();
  std::ranges::fill(velocity.pose, PoseBlock{});
  // The square of the largest change in the interval, as a share of its bound.
  double fastest = 0;
  const auto put = [&](int slot, int part, const Vec3& change, double bound) {
    if (change == Vec3{}) return;
    SetVector(velocity.pose.data(), slot, part, change * (1 / interval));
    fastest = std::max(fastest, Dot(change, change) / (bound * bound));
  };
  for (int first = 0; first < assets.layout.size(); first += kBlockBones) {
    const int end = std::min(first + kBlockBones, assets.layout.size());
    for (int slot = first; slot < end; ++slot) {
      put(slot, kRotation, Rodrigues(RotationAt(to, slot) * Inverse(RotationAt(from, slot))),
          kMostTurn);
    }
    for (const int part : {kPosition, kScale, kOwnScale}) {
      const auto bytes = [&](const PoseBlock* pose) {
        return reinterpret_cast<const std::byte*>(&pose[first / kBlockBones][part]);
      };
      // Most blocks only turn.
      if (std::memcmp(bytes(from), bytes(to), 3 * sizeof(BlockFloats)) == 0) continue;
      for (int slot = first; slot < end; ++slot) {
        const auto& [offset, scale] = assets.extents[slot];
        const double usual = part == kOwnScale ? 1 : scale;
        const Vec3 value = VectorAt(to, slot, part);
        put(slot, part, value - VectorAt(from, slot, part),
            kMostShare * std::max(part == kPosition ? offset : usual, LargestMagnitude(value)));
      }
    }
  }
  Seal(assets, velocity);
  return fastest > 0 ? interval / std::sqrt(fastest) : std::numeric_limits<double>::infinity();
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
  content_bytes_ -= ContentBytes(*capture);
  capture->pose = assets.rest;
  capture->origin.Clear();
  capture->curves.assign(assets.curve_count, std::numeric_limits<float>::quiet_NaN());
  content_bytes_ += ContentBytes(*capture);
  return capture;
}

void CapturePool::ReleaseIdle() {
  std::erase_if(captures_, [](const auto& capture) { return capture.use_count() == 1; });
  content_bytes_ = 0;
  for (const auto& capture : captures_) content_bytes_ += ContentBytes(*capture);
}

}  // namespace posewire
