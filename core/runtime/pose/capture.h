// Poses that outlive their tick: frozen copies, snapshots, and the velocities of inertial blends.
#pragma once

#include <memory>
#include <vector>

#include "core/runtime/pose/capture_origin.h"
#include "core/runtime/pose/pose_assets.h"

namespace posewire {

// Immutable once it is shared. It is either a whole local pose, or an offset: per bone, differences
// of position and scales, and a rotation in the parent's space as modified Rodrigues parameters.
struct Capture {
  LocalPose pose;
  std::vector<float> curves;  // By the graph's curve id; NaN for one that the pose lacks.
  CaptureOrigin origin;

  // Derived by Seal().
  BoundsInflation inflation;  // Of the capture as a pose.
  BoundsInflation
      offset_inflation;  // Of the capture as an offset at weight 1; the scales are relative sums.
};

// Bounds its numbers, and works out the derived fields.
void Seal(const PoseAssets& assets, Capture& capture);

// Fills `velocity` with the offset by which a pose changes in a second, from how it stood
// `interval` seconds before. Returns the seconds in which, at that velocity, the first bone turns
// by 10 degrees, or changes a position or a scale by 5% of the largest that it has; infinity if
// none moves.
double MeasureVelocity(const PoseAssets& assets, const Capture& before, const Capture& now,
                       double interval, Capture& velocity);

// Hands out captures, and reuses those that nothing refers to any more.
class CapturePool {
 public:
  // Sized for `assets`, and holding its rest pose.
  std::shared_ptr<Capture> Acquire(const PoseAssets& assets);

  // Frees those that nothing refers to.
  void ReleaseIdle();

  size_t MemoryBytes() const { return captures_.size() * sizeof(Capture) + content_bytes_; }

 private:
  std::vector<std::shared_ptr<Capture>> captures_;
  size_t cursor_ = 0;
  size_t content_bytes_ = 0;  // Of their poses and curves.
};

}  // namespace posewire
