// Turns motion that splines drive into the linear keys of a clip.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/common/budget.h"
#include "client/import/common/scene.h"
#include "client/import/common/spline.h"

namespace posewire {

// The stretch of a file's time that makes a clip, in seconds.
struct Timeline {
  // Whether two keys this far apart are neighbours in a take that was baked at every frame.
  bool IsOneFrame(double gap) const { return gap < 1.5 * frame; }

  double start = 0;
  double end = 0;
  // The clip's time 0, at or before `start`.
  double origin = 0;
  double frame = 1.0 / 30;
};

struct SplineMotion {
  // A node's local transform at a time of the file's.
  std::function<Transform(double)> at;
  // All those that `at` reads.
  std::vector<const Spline*> splines;
  // The work of one call of `at`, apart from the splines.
  double cost = 0;
};

struct TransformKey {
  // Seconds into the clip.
  double time = 0;
  Transform value;
};

// Adds a clip that lasts from the timeline's origin to its end. Fails if that is too long.
absl::StatusOr<v1::Clip*> AddClip(const std::string& name, const Timeline& timeline, Scene& scene);

// For each node, how far baked positions may stray in its parent's space: a ten-thousandth of the
// scene's size. Parents must come first.
std::vector<double> PositionTolerances(const Scene& scene);

// Samples the motion at its splines' keys, and on both sides of each step. Between keys that are
// further apart than a frame it adds samples, down to a quarter of a frame, until lines and
// shortest arcs stay within `tolerance` and 0.03 degrees. Between frames they are the right path
// anyway, since a baked Euler angle may wrap there.
absl::StatusOr<std::vector<TransformKey>> Bake(const SplineMotion& motion, const Timeline& timeline,
                                               double tolerance, WorkBudget& budget);

// Adds the node's three tracks, from at least one key. One that never changes keeps one key.
void AddTracks(int node, std::span<const TransformKey> keys, v1::Clip& clip);

// Adds a curve whose values are the keys' X positions.
void AddCurve(const std::string& name, std::span<const TransformKey> keys, v1::Clip& clip);

}  // namespace posewire
