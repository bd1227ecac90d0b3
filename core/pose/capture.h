// Poses that outlive their tick: frozen copies, snapshots, and the offsets of inertial blends.
#pragma once

#include <memory>
#include <vector>

#include "core/pose/pose_assets.h"

namespace posewire {

// Immutable once it is shared. It is either a whole local pose, or an offset: per bone, differences
// of position and scales, and a rotation in the parent's space as modified Rodrigues parameters.
struct Capture {
  LocalPose pose;
  std::vector<float> curves;  // By the graph's curve id; NaN for one that the pose lacks.

  // Derived by Seal().
  Growth growth;         // Of the capture as a pose.
  Growth offset_growth;  // Of the capture as an offset at weight 1; the scales are relative sums.
};

// Bounds its numbers, and works out the derived fields.
void Seal(const PoseAssets& assets, Capture& capture);

// A source and a target, each seen at two moments an `interval` of seconds apart.
struct InertialSamples {
  const Capture& source_before;
  const Capture& source;
  const Capture& target;
  const Capture& target_after;
  double interval;
};

// Fills the offset that turns the target into the source, and that offset's change per second.
void MeasureInertia(const PoseAssets& assets, const InertialSamples& samples, Capture& offset,
                    Capture& velocity);

// Hands out captures, and reuses those that nothing refers to any more.
class CapturePool {
 public:
  // Sized for `assets`, and holding its rest pose.
  std::shared_ptr<Capture> Acquire(const PoseAssets& assets);

  size_t MemoryBytes() const;

 private:
  std::vector<std::shared_ptr<Capture>> captures_;
  size_t cursor_ = 0;
};

}  // namespace posewire
