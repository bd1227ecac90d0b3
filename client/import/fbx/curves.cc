// A file states the slopes of tangents that the animator has set. For the others it holds only
// settings, and the slopes follow from the neighbouring keys.
#include "client/import/fbx/curves.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "client/import/common/scene.h"

namespace posewire {
namespace {

// A key's flags.
constexpr uint32_t kStepped = 0x2;
constexpr uint32_t kCubic = 0x8;
// With kStepped.
constexpr uint32_t kStepsAtOnce = 0x100;
constexpr uint32_t kTcbTangents = 0x200;
constexpr uint32_t kUserTangents = 0x400;
// Automatic tangents: flat beside a key of the same value, a plain chord, and without overshoot.
constexpr uint32_t kFlatWhenLevel = 0x1000;
constexpr uint32_t kTimeIndependent = 0x2000;
constexpr uint32_t kNoOvershoot = 0x4000;
constexpr uint32_t kWeightedOut = 0x1000000;
constexpr uint32_t kWeightedNextIn = 0x2000000;

// What a run of keys shares.
struct KeyAttributes {
  bool Has(uint32_t flag) const { return (flags & flag) != 0; }
  bool cubic() const { return Has(kCubic) && !Has(kStepped); }

  // The shares of the next segment's time that its two handles span. The file packs both into the
  // bits of one float, in ten-thousandths.
  double WeightOut() const { return Has(kWeightedOut) ? (Weights() & 0xFFFFU) / 1e4 : 1.0 / 3; }
  double WeightNextIn() const { return Has(kWeightedNextIn) ? (Weights() >> 16U) / 1e4 : 1.0 / 3; }
  uint32_t Weights() const { return std::bit_cast<uint32_t>(static_cast<float>(data[2])); }

  uint32_t flags = 0;
  // The slope out of the key and into the next, or their biases if they are automatic. For TCB
  // tangents: tension, continuity and bias.
  std::array<double, 3> data{};
};

// The straight line from a key to one of its neighbours.
struct Chord {
  double seconds = 0;
  double slope = 0;
  // The share of it that the key's handle spans.
  double weight = 0;
};

struct Slopes {
  double in = 0;
  double out = 0;
};

// Kochanek and Bartels' tangents. At a curve's end the one chord counts twice.
Slopes TcbSlopes(const KeyAttributes& key, std::optional<Chord> in, std::optional<Chord> out) {
  const auto [tension, continuity, bias] = key.data;
  const double share = (1 - tension) / (in && out ? 2 : 1);
  const double earlier = in ? share * (1 + bias) * in->slope : 0;
  const double later = out ? share * (1 - bias) * out->slope : 0;
  const double corner = continuity * (later - earlier);
  return {earlier + later + corner, earlier + later - corner};
}

// What a bias beyond 500 percent adds to a slope.
double ExtremeBias(double percent) {
  const double excess = std::max(std::abs(percent) / 100 - 5, 0.0);
  return 40 * excess * excess;
}

double AutomaticEndSlope(const KeyAttributes& key, const Chord& chord, double bias) {
  if (key.Has(kNoOvershoot) || (key.Has(kFlatWhenLevel) && chord.slope == 0)) return 0;
  return chord.slope + (key.Has(kTimeIndependent) ? 0 : std::copysign(ExtremeBias(bias), bias));
}

double AutomaticSlope(const KeyAttributes& key, const Chord& in, const Chord& out, double bias) {
  if (key.Has(kFlatWhenLevel) && (in.slope == 0 || out.slope == 0)) return 0;
  double slope = Lerp(out.slope, in.slope, in.seconds / (in.seconds + out.seconds));
  if (!key.Has(kTimeIndependent)) {
    // Both chords count alike, and a bias pulls toward one of them.
    slope = (in.slope + out.slope) / 2;
    const double pull = (bias > 0 ? out.slope : in.slope) - slope;
    slope += pull * std::abs(bias) / 100 +
             std::copysign(ExtremeBias(bias), std::abs(pull) > 1e-5 ? pull : bias);
  }
  if (!key.Has(kNoOvershoot)) return slope;
  for (const Chord& chord : {in, out}) {
    // At this slope the handle reaches the neighbour's value.
    const double steepest = chord.weight > 0 ? chord.slope / chord.weight : 0;
    slope = std::clamp(slope, std::min(steepest, 0.0), std::max(steepest, 0.0));
  }
  return slope;
}

Slopes SlopesOf(const KeyAttributes& previous, const KeyAttributes& key, std::optional<Chord> in,
                std::optional<Chord> out) {
  Slopes stated{.out = key.data[0]};
  if (previous.cubic()) {
    stated.in = previous.Has(kTcbTangents) ? 0 : previous.data[1];
  } else if (in && !previous.Has(kStepped)) {
    stated.in = in->slope;
  }
  if (!key.cubic()) return stated;
  if (key.Has(kTcbTangents)) return TcbSlopes(key, in, out);
  if (key.Has(kUserTangents)) return stated;
  if (in && out) {
    return {AutomaticSlope(key, *in, *out, -stated.in), AutomaticSlope(key, *in, *out, stated.out)};
  }
  return {in ? AutomaticEndSlope(key, *in, -stated.in) : 0,
          out ? AutomaticEndSlope(key, *out, stated.out) : 0};
}

std::optional<Chord> ChordBetween(const SplineKey& from, const SplineKey& to, double weight) {
  const double seconds = to.time - from.time;
  if (!(seconds > 0)) return std::nullopt;
  return Chord{seconds, (to.value - from.value) / seconds, weight};
}

SplineKey::Handle HandleAlong(std::optional<Chord> chord, double slope) {
  const double seconds = chord ? chord->seconds * chord->weight : 0;
  return {seconds, seconds * slope};
}

SplineKey::Segment SegmentOf(const KeyAttributes& key) {
  if (!key.Has(kStepped)) {
    return key.Has(kCubic) ? SplineKey::Segment::kBezier : SplineKey::Segment::kLine;
  }
  return key.Has(kStepsAtOnce) ? SplineKey::Segment::kHoldNext : SplineKey::Segment::kHold;
}

// Keys without attributes are joined by lines. Fails if the attributes are damaged.
bool ShapeKeys(const FbxRecord& record, std::vector<SplineKey>& keys) {
  const std::vector<double>& lengths = record.Child("KeyAttrRefCount").numbers;
  const std::vector<double>& flags = record.Child("KeyAttrFlags").numbers;
  const std::vector<double>& data = record.Child("KeyAttrDataFloat").numbers;
  if (flags.size() != lengths.size() || data.size() != 4 * lengths.size()) return false;
  KeyAttributes previous;
  size_t i = 0;
  for (size_t run = 0; run < lengths.size(); ++run) {
    if (!(std::abs(flags[run]) <= UINT32_MAX) || !(lengths[run] >= 0)) return false;
    const KeyAttributes key{static_cast<uint32_t>(static_cast<int64_t>(flags[run])),
                            {data[4 * run], data[4 * run + 1], data[4 * run + 2]}};
    for (int n = 0; n < lengths[run] && i < keys.size(); ++n, ++i) {
      std::optional<Chord> in;
      std::optional<Chord> out;
      if (i > 0) in = ChordBetween(keys[i - 1], keys[i], previous.WeightNextIn());
      if (i + 1 < keys.size()) out = ChordBetween(keys[i], keys[i + 1], key.WeightOut());
      const Slopes slopes = SlopesOf(previous, key, in, out);
      keys[i].segment = SegmentOf(key);
      keys[i].in = HandleAlong(in, slopes.in);
      keys[i].out = HandleAlong(out, slopes.out);
      previous = key;
    }
  }
  return lengths.empty() || i == keys.size();
}

Extrapolation ExtrapolationOf(const FbxRecord& record) {
  Extrapolation rule;
  const double type = record.Child("Type").Number(0);
  if (type == 'K') rule.mode = Extrapolation::Mode::kSlope;
  if (type == 'R') rule.mode = Extrapolation::Mode::kRepeat;
  if (type == 'M') rule.mode = Extrapolation::Mode::kMirror;
  if (type == 'A') rule.mode = Extrapolation::Mode::kAccumulate;
  // -1 is for ever.
  const FbxRecord& repeats = record.Child("Repetition");
  if (!repeats.ids.empty() && repeats.Id(0) >= 0) rule.repeats = static_cast<double>(repeats.Id(0));
  return rule;
}

}  // namespace

absl::StatusOr<Spline> ReadFbxCurve(const FbxRecord& record, double ticks_per_second) {
  const std::vector<double>& times = record.Child("KeyTime").numbers;
  const std::vector<double>& values = record.Child("KeyValueFloat").numbers;
  if (times.size() != values.size()) return BadAsset("has times and values that do not match");
  std::vector<SplineKey> keys(times.size());
  for (size_t i = 0; i < keys.size(); ++i) {
    keys[i] = {.time = times[i] / ticks_per_second, .value = values[i]};
  }
  if (!ShapeKeys(record, keys)) return BadAsset("has keys and tangents that do not match");
  return Spline::Make(std::move(keys), ExtrapolationOf(record.Child("Pre-Extrapolation")),
                      ExtrapolationOf(record.Child("Post-Extrapolation")));
}

}  // namespace posewire
