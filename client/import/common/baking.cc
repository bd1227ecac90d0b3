#include "client/import/common/baking.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/messages.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "core/runtime/math/portable.h"
#include "core/runtime/math/time.h"

namespace posewire {
namespace {

// Seconds within which two keys are at the same time.
constexpr double kSameInstant = 1e-6;
// A clip's step has its later value at its own time, so one that must have the earlier is delayed.
constexpr double kStepDelay = 1e-4;
// The work of keeping one sample.
constexpr double kSampleCost = 8;

// A time at which the motion may change course.
struct Knot {
  double time = 0;
  bool may_step = false;
};

bool Holds(const SplineKey& key) {
  return key.segment == SplineKey::Segment::kHold || key.segment == SplineKey::Segment::kHoldNext;
}

// Adds the keys of one lap of the spline that fall within the timeline. Lap 0 is its own keys.
void AddLap(const Spline& spline, double lap, bool reflected, const Timeline& timeline,
            std::vector<Knot>& knots) {
  const std::vector<SplineKey>& keys = spline.keys();
  const double shift = lap * (spline.end() - spline.start());
  for (size_t i = 0; i < keys.size(); ++i) {
    const double time =
        shift + (reflected ? spline.start() + spline.end() - keys[i].time : keys[i].time);
    if (time < timeline.start - kSameInstant || time > timeline.end + kSameInstant) continue;
    const bool edge = i == 0 || i + 1 == keys.size();
    knots.push_back(
        {std::clamp(time, timeline.start, timeline.end),
         edge || Holds(keys[i]) || Holds(keys[i - 1]) || keys[i].time == keys[i - 1].time});
  }
}

absl::Status AddKnots(const Spline& spline, const Timeline& timeline, WorkBudget& budget,
                      std::vector<Knot>& knots) {
  const auto lap_at = [&](double time) {
    return std::floor((time - spline.start()) / (spline.end() - spline.start()));
  };
  const Extrapolation& before = spline.before();
  const Extrapolation& after = spline.after();
  const double least = before.cycles() ? -before.repeats : 0;
  const double most = after.cycles() ? after.repeats : 0;
  const double first = least == most ? 0 : std::clamp(lap_at(timeline.start), least, most);
  const double last = least == most ? 0 : std::clamp(lap_at(timeline.end), least, most);
  const auto keys = static_cast<double>(spline.keys().size());
  POSEWIRE_RETURN_IF_ERROR(budget.Require(keys * (1 + (last - first) * kSampleCost)));
  for (int64_t i = 0; i <= static_cast<int64_t>(last - first); ++i) {
    const double lap = first + static_cast<double>(i);
    const bool mirrors = (lap < 0 ? before : after).mode == Extrapolation::Mode::kMirror;
    AddLap(spline, lap, mirrors && std::fmod(lap, 2) != 0, timeline, knots);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Knot>> KnotsOf(const SplineMotion& motion, const Timeline& timeline,
                                          WorkBudget& budget) {
  std::vector<Knot> all = {{timeline.start}, {timeline.end}};
  for (const Spline* spline : motion.splines) {
    if (!spline->constant()) POSEWIRE_RETURN_IF_ERROR(AddKnots(*spline, timeline, budget, all));
  }
  std::sort(all.data(), all.data() + all.size(),
            [](const Knot& a, const Knot& b) { return a.time < b.time; });
  std::vector<Knot> knots;
  for (const Knot& knot : all) {
    if (knots.empty() || knot.time - knots.back().time > kSameInstant) knots.push_back(knot);
    knots.back().may_step |= knot.may_step;
  }
  return knots;
}

class Baker {
 public:
  Baker(const SplineMotion& motion, const Timeline& timeline, double tolerance, WorkBudget& budget)
      : motion_(motion),
        timeline_(timeline),
        tolerance_(tolerance),
        cost_(kSampleCost + motion.cost + static_cast<double>(motion.splines.size())),
        budget_(budget) {}

  absl::StatusOr<std::vector<TransformKey>> Bake(std::span<const Knot> knots) && {
    const bool moves = !std::ranges::all_of(motion_.splines, &Spline::constant);
    for (size_t i = 0; i < (moves ? knots.size() : 1) && budget_.Spend(0); ++i) {
      const TransformKey key = Sample(knots[i].time);
      if (i > 0) Approach(key, knots[i].may_step, IsBakedGap(knots, i));
      keys_.push_back(key);
      if (knots[i].may_step && i + 1 < knots.size()) Leave(key, knots[i + 1].time);
    }
    POSEWIRE_RETURN_IF_ERROR(budget_.Require(0));
    for (TransformKey& key : keys_) key.time -= timeline_.origin;
    return std::move(keys_);
  }

 private:
  TransformKey Sample(double time) {
    budget_.Spend(cost_);
    return {time, motion_.at(time)};
  }

  bool Differ(const Transform& a, const Transform& b) const {
    constexpr double kChord = 0.03 * kRadiansPerDegree / 2;
    const Quat chord = a.rotation + AlignedWith(b.rotation, a.rotation) * -1;
    return Length(a.position - b.position) > tolerance_ || Dot(chord, chord) > kChord * kChord ||
           LargestMagnitude(a.scale - b.scale) > 2e-4 * LargestMagnitude(a.scale);
  }

  bool IsOffPath(const TransformKey& from, const TransformKey& key, const TransformKey& to) const {
    const double share = (key.time - from.time) / (to.time - from.time);
    return Differ(key.value, {Lerp(from.value.position, to.value.position, share),
                              Slerp(from.value.rotation, to.value.rotation, share),
                              Lerp(from.value.scale, to.value.scale, share)});
  }

  // Whether a knot follows the one before as a baked take's frames do. A take may have been baked
  // at a lower rate than its file states, but then its gaps come in a row.
  bool IsBakedGap(std::span<const Knot> knots, size_t index) const {
    const auto is_short = [&](size_t i) {
      return i > 0 && i < knots.size() && timeline_.IsOneFrame(knots[i].time - knots[i - 1].time);
    };
    return knots[index].time - knots[index - 1].time < 1.01 * timeline_.frame ||
           (is_short(index) && (is_short(index - 1) || is_short(index + 1)));
  }

  // Adds the keys that lead from the last one up to `key`.
  void Approach(const TransformKey& key, bool may_step, bool baked) {
    const TransformKey before{key.time,
                              may_step ? Sample(key.time - 2 * kSameInstant).value : key.value};
    const bool steps = Differ(before.value, key.value);
    if (!baked) Subdivide(keys_.back(), steps ? before : key);
    if (steps) keys_.push_back(before);
  }

  void Leave(const TransformKey& key, double next_time) {
    const Transform after = Sample(key.time + 2 * kSameInstant).value;
    if (!Differ(after, key.value)) return;
    const double time = std::min(key.time + kStepDelay, next_time);
    keys_.push_back({time, key.value});
    keys_.push_back({time, after});
  }

  // Adds the keys that are needed between the two. `from` is a copy, since `keys_` grows.
  void Subdivide(TransformKey from, const TransformKey& to) {
    const double gap = to.time - from.time;
    const double frame = timeline_.frame;
    if (gap < 0.3 * frame || !budget_.Spend(0)) return;
    // Splitting at frames makes the poses that the animator saw exact.
    const double half_way = from.time + gap / 2;
    const double at_frame = std::round(half_way / frame) * frame;
    const TransformKey middle =
        Sample(std::abs(at_frame - half_way) < 0.45 * gap ? at_frame : half_way);
    // An S-curve, or two whole turns, are on the path half way. The shares are no simple fractions.
    if (!IsOffPath(from, middle, to) && !IsOffPath(from, Sample(from.time + 0.2113 * gap), to) &&
        !IsOffPath(from, Sample(from.time + 0.8271 * gap), to)) {
      return;
    }
    Subdivide(from, middle);
    keys_.push_back(middle);
    Subdivide(middle, to);
  }

  const SplineMotion& motion_;
  const Timeline& timeline_;
  double tolerance_;
  double cost_;
  WorkBudget& budget_;
  std::vector<TransformKey> keys_;
};

void AppendKey(double time, std::initializer_list<double> values, v1::Keys& keys) {
  keys.add_times(static_cast<float>(time));
  for (const double value : values) keys.add_values(static_cast<float>(value));
}

void FinishKeys(int width, v1::Keys& keys) {
  keys.set_interpolation(v1::INTERPOLATION_LINEAR);
  if (std::equal(keys.values().begin() + width, keys.values().end(), keys.values().begin())) {
    keys.mutable_times()->Truncate(1);
    keys.mutable_values()->Truncate(width);
  }
}

}  // namespace

absl::StatusOr<v1::Clip*> AddClip(const std::string& name, const Timeline& timeline, Scene& scene) {
  const double seconds = timeline.end - timeline.origin;
  if (!(seconds <= kLongestSeconds)) {
    return BadAsset(absl::StrCat("clip ", Quoted(name), ": it lasts ", NumberText(seconds),
                                 " s; a clip may last up to 3600 s"));
  }
  v1::Clip& clip = scene.clips.emplace_back();
  clip.set_name(name);
  clip.set_duration(static_cast<float>(seconds));
  return &clip;
}

std::vector<double> PositionTolerances(const Scene& scene) {
  std::vector<Affine> rests;
  std::vector<double> parent_scales;
  double metres = 0;
  const double unit = scene.metres_per_unit.value_or(1);
  for (const SceneNode& node : scene.nodes) {
    const Affine parent = node.parent == kNoNode ? Affine{} : rests[node.parent];
    rests.push_back(parent * ToAffine(node.rest));
    parent_scales.push_back(std::max({Length(parent.x), Length(parent.y), Length(parent.z), 1e-6}));
    metres = std::max(metres, unit * Length(rests.back().position - rests.front().position));
  }
  // A lone node has no size, and a distant camera is no reason to be careless.
  for (double& scale : parent_scales) scale = 1e-4 * std::clamp(metres, 0.1, 2.0) / unit / scale;
  return parent_scales;
}

absl::StatusOr<std::vector<TransformKey>> Bake(const SplineMotion& motion, const Timeline& timeline,
                                               double tolerance, WorkBudget& budget) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::vector<Knot> knots, KnotsOf(motion, timeline, budget));
  return Baker(motion, timeline, tolerance, budget).Bake(knots);
}

void AddTracks(int node, std::span<const TransformKey> keys, v1::Clip& clip) {
  const auto add_track = [&](v1::Property property) -> v1::Keys& {
    v1::Track& track = *clip.add_tracks();
    track.set_bone(node);
    track.set_property(property);
    return *track.mutable_keys();
  };
  v1::Keys& positions = add_track(v1::PROPERTY_POSITION);
  v1::Keys& rotations = add_track(v1::PROPERTY_ROTATION);
  v1::Keys& scales = add_track(v1::PROPERTY_SCALE);
  Quat q;
  for (const auto& [time, value] : keys) {
    q = AlignedWith(value.rotation, q);
    AppendKey(time, {value.position.x, value.position.y, value.position.z}, positions);
    AppendKey(time, {q.x, q.y, q.z, q.w}, rotations);
    AppendKey(time, {value.scale.x, value.scale.y, value.scale.z}, scales);
  }
  FinishKeys(3, positions);
  FinishKeys(4, rotations);
  FinishKeys(3, scales);
}

void AddCurve(const std::string& name, std::span<const TransformKey> keys, v1::Clip& clip) {
  v1::CurveTrack& curve = *clip.add_curves();
  curve.set_name(name);
  for (const auto& [time, value] : keys) AppendKey(time, {value.position.x}, *curve.mutable_keys());
  FinishKeys(1, *curve.mutable_keys());
}

}  // namespace posewire
