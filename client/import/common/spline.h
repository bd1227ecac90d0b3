// An animation curve as FBX and Collada have them: one number, over time in seconds.
#pragma once

#include <cmath>
#include <vector>

#include "absl/status/statusor.h"

namespace posewire {

struct SplineKey {
  // How the value gets to the next key's.
  enum class Segment { kLine, kBezier, kHold, kHoldNext };

  // A Bezier control point, as its distance from the key. Both handles point forward in time.
  struct Handle {
    double seconds = 0;
    double rise = 0;
  };

  double time = 0;
  double value = 0;
  Segment segment = Segment::kLine;
  Handle in;
  Handle out;
};

// What a curve does beyond its keys, on one side.
struct Extrapolation {
  enum class Mode { kHold, kSlope, kRepeat, kMirror, kAccumulate };

  bool cycles() const { return mode != Mode::kHold && mode != Mode::kSlope && repeats >= 1; }

  Mode mode = Mode::kHold;
  // Cycles, after which it holds.
  double repeats = INFINITY;
};

class Spline {
 public:
  // Fails unless there are keys, in order and with finite numbers. Sets the handles of segments
  // that are not Bezier curves.
  static absl::StatusOr<Spline> Make(std::vector<SplineKey> keys, Extrapolation before = {},
                                     Extrapolation after = {});

  double At(double time) const;

  // The last key at or before the time, or else the first.
  size_t KeyAt(double time) const;

  const std::vector<SplineKey>& keys() const { return keys_; }
  const Extrapolation& before() const { return before_; }
  const Extrapolation& after() const { return after_; }
  double start() const { return keys_.front().time; }
  double end() const { return keys_.back().time; }
  bool constant() const { return constant_; }

 private:
  Spline() = default;

  double Interpolate(double time) const;
  double Extrapolate(double time) const;

  std::vector<SplineKey> keys_;
  Extrapolation before_;
  Extrapolation after_;
  bool constant_ = true;
};

}  // namespace posewire
