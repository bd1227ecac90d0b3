#include "core/runtime/clip/packed_clip.h"

#include <algorithm>

namespace posewire {
namespace {

// The rigid motion from the clip's start to `time`.
RootMotion TravelUntil(const PackedClip& clip, Time time) {
  const FramePoint at = clip.timeline.Locate(time);
  return Blend(clip.ground[at.frame], clip.ground[at.frame + 1], at.share) *
         RootMotion{.x = -clip.ground[0].x, .z = -clip.ground[0].z};
}

}  // namespace

ScaleKind ScaleKindOf(const Vec3& scale, bool is_leaf) {
  if (scale == kUnitScale) return ScaleKind::kNone;
  const bool uniform = scale.x == scale.y && scale.y == scale.z;
  return (uniform || is_leaf) && scale.y >= 0 && scale.z >= 0 ? ScaleKind::kUniform
                                                              : ScaleKind::kGeneral;
}

RootMotion PackedClip::RootMotionOver(Time time, Time advance, bool loop) const {
  if (length == 0 || advance == 0) return {};
  const Time end = loop ? InLoop(time + advance) : std::clamp<Time>(time + advance, 0, length);
  RootMotion travel = Inverse(TravelUntil(*this, time));
  if (loop && end != time + advance) {
    const int64_t wraps = (time + advance - end) / (length - loop_start);
    const RootMotion lap = TravelUntil(*this, length);
    travel = travel * (wraps > 0 ? Repeated(lap, wraps) : Repeated(Inverse(lap), -wraps));
  }
  return travel * TravelUntil(*this, end);
}

size_t PackedClip::MemoryBytes() const {
  return timeline.MemoryBytes() + keys.capacity() + blocks.capacity() * sizeof(PackedBlock) +
         ground.capacity() * sizeof(RootMotion);
}

}  // namespace posewire
