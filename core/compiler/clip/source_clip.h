// A clip with its keys as the asset gives them, sampled exactly as glTF specifies.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/runtime/clip/curve.h"
#include "core/runtime/clip/skeleton.h"
#include "core/runtime/math/time.h"

namespace posewire {

enum class Property : uint8_t { kPosition, kRotation, kScale };

struct Track {
  int bone = 0;
  Property property = Property::kPosition;
  Interpolation interpolation = Interpolation::kLinear;
  std::vector<Time> times;  // At least one; never decreasing.
  // Three or four components a key. A cubic key is in-tangent, value, out-tangent.
  std::vector<float> values;
};

struct SourceCurve {
  std::string name;
  Curve curve;
};

struct SourceClip {
  // The local pose at `time`, with the rest transform wherever there is no track.
  void Sample(const Skeleton& skeleton, Time time, std::span<Transform> pose) const;

  // The times between which the motion is smooth, in rising order: both ends, every key, and the
  // instant before every jump.
  std::vector<Time> Breaks() const;

  // Where a loop of the cut that lasts `span` from `start` begins, counted from `start`: at the
  // first key, unless that leaves under 1 ms to play.
  Time LoopStart(Time start, Time span) const;

  Time length = 0;
  std::vector<Track> tracks;
  std::vector<SourceCurve> curves;
};

}  // namespace posewire
