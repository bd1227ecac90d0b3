#include "client/import/fbx/losses.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>
#include <span>

#include "absl/strings/substitute.h"
#include "client/import/common/scene.h"

namespace posewire {
namespace {

constexpr std::string_view kFbxRotation = "Lcl Rotation";
constexpr std::string_view kFbxScaling = "Lcl Scaling";
constexpr double kSphericOrder = 6;
// Degrees that go unremarked.
constexpr double kSlightTurn = 0.5;
// As assimp allows around a take's ends, in seconds.
constexpr double kEndSlack = 2.2e-7;

// $0 lists the takes or the bones.
constexpr const char* kSparseKeys =
    "clips $0 have keys several frames apart, and any curve or step between them is read as a "
    "straight line; export with the animation baked or resampled at every frame";
constexpr const char* kKeysOutside =
    "clips $0 depend on keys before their start or after their end, which are not read; export "
    "with the animation baked";
constexpr const char* kUnkeyedValues =
    "clips $0 leave axes without keys, whose values are lost; export with the animation baked, and "
    "with keys on all axes";
constexpr const char* kExtrapolation =
    "clips $0 have curves that go on outside their keys, and they hold instead; export with the "
    "animation baked";
constexpr const char* kLayers =
    "clips $0 have animation layers, which are not blended; export with the animation baked";
constexpr const char* kMovingPivots =
    "clips $0 animate pivots or joint orientations, which stay still instead; export as glTF";
constexpr const char* kInactiveRotation =
    "bones $0 have joint orientations or rotation orders that RotationActive does not switch on, "
    "and they are applied anyway; export as glTF";
constexpr const char* kSphericRotation =
    "bones $0 have the spheric rotation order, and are not turned; give them another, or export as "
    "glTF";
constexpr const char* kSeveralParents =
    "bones $0 have several parents, and are read once under each; give each one parent";
constexpr const char* kNoParent =
    "bones $0 are attached to nothing in the scene, and are left out with all that is below them; "
    "if you need them, give them a parent";
constexpr const char* kContradictory =
    "bones $0 state their transform twice, and the first is read; export it again";

bool IsSet(const FbxTriple& numbers, double usual = 0) {
  return std::ranges::any_of(numbers, [&](double x) { return std::abs(x - usual) > 1e-3; });
}

bool IsOwnTransform(std::string_view property) { return property.starts_with("Lcl "); }

bool IsPivotOrOrientation(std::string_view property) {
  return property.ends_with("Pivot") || property == "RotationOffset" ||
         property == "ScalingOffset" || property == "PreRotation" || property == "PostRotation";
}

// For such a node, assimp gives each property a channel of its own, and forgets its resting value.
bool HasPivots(const FbxModel& model) {
  return IsSet(model.Property("GeometricScaling", 1), 1) ||
         std::ranges::any_of(
             std::array{"RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot",
                        "GeometricTranslation", "GeometricRotation"},
             [&](const char* name) { return IsSet(model.Property(name)); });
}

// On straight lines between at least one key.
double LinearAt(std::span<const FbxKey> keys, double seconds) {
  const auto next = std::ranges::upper_bound(keys, seconds, {}, &FbxKey::seconds);
  if (next == keys.begin()) return next->value;
  const FbxKey& last = *(next - 1);
  if (next == keys.end()) return last.value;
  return Lerp(last.value, next->value, (seconds - last.seconds) / (next->seconds - last.seconds));
}

// Asks how one channel of a take fares.
class ChannelCheck {
 public:
  ChannelCheck(const FbxChannel& channel, const FbxModel& model, const FbxTake& take, double frame)
      : channel_(channel),
        model_(model),
        usual_(channel.property == kFbxScaling ? 1 : 0),
        rest_(model.Property(channel.property, usual_)),
        longest_gap_(1.5 * frame) {
    if (take.start == 0 && take.stop == 0) return;
    start_ = take.start;
    stop_ = take.stop;
  }

  bool CurvesBetweenDistantKeys() const {
    for (const FbxCurve& curve : channel_.curves) {
      for (size_t i = 1; i < curve.keys.size(); ++i) {
        const FbxKey& from = curve.keys[i - 1];
        const FbxKey& to = curve.keys[i];
        if (from.straight || !IsLongGap(from.seconds, to.seconds)) continue;
        // A slope bulges a flat stretch by up to a quarter of what it would rise over it.
        const double bulge = from.slope * (to.seconds - from.seconds) / 4;
        if (Differ(from.value, to.value) || Differ(from.value, from.value + bulge)) return true;
      }
    }
    return channel_.property == kFbxRotation && TurnsOnSeveralAxesAtOnce();
  }

  bool NeedsKeysOutside() const {
    for (size_t axis = 0; axis < 3; ++axis) {
      const std::vector<FbxKey>& keys = channel_.curves[axis].keys;
      if (keys.empty() || !std::isfinite(start_)) continue;
      std::vector<FbxKey> kept;
      std::ranges::copy_if(keys, std::back_inserter(kept), [&](const FbxKey& key) {
        // Of a rotation that has no pivots, assimp keeps the first key wherever it is.
        return (key.seconds >= start_ - kEndSlack && key.seconds <= stop_ + kEndSlack) ||
               (&key == keys.data() && channel_.property == kFbxRotation && !HasPivots(model_));
      });
      for (const double end : {start_, stop_}) {
        if (Differ(LinearAt(keys, end), kept.empty() ? Assumed(axis) : LinearAt(kept, end))) {
          return true;
        }
      }
    }
    return false;
  }

  bool LosesUnkeyedValues() const {
    for (size_t axis = 0; axis < 3; ++axis) {
      if (channel_.curves[axis].keys.empty() &&
          Differ(channel_.values[axis].value_or(rest_[axis]), Assumed(axis))) {
        return true;
      }
    }
    return false;
  }

  bool Extrapolates() const {
    return std::ranges::any_of(channel_.curves, [&](const FbxCurve& curve) {
      return curve.extrapolates && curve.keys.size() > 1 &&
             (!std::isfinite(start_) || curve.keys.front().seconds > start_ + kEndSlack ||
              curve.keys.back().seconds < stop_ - kEndSlack);
    });
  }

  bool LeavesRest() const {
    for (size_t axis = 0; axis < 3; ++axis) {
      for (const FbxKey& key : channel_.curves[axis].keys) {
        if (Differ(key.value, rest_[axis])) return true;
      }
    }
    return false;
  }

 private:
  bool Differ(double a, double b) const {
    if (channel_.property.ends_with("Rotation")) return std::abs(a - b) > kSlightTurn;
    return std::abs(a - b) > 1e-3 * (1 + std::abs(a));
  }

  bool IsLongGap(double from, double to) const {
    return to - from > longest_gap_ && to > start_ + kEndSlack && from < stop_ - kEndSlack;
  }

  // What assimp gives an axis for which it has no keys.
  double Assumed(size_t axis) const {
    const bool keyed = std::ranges::any_of(
        channel_.curves, [](const FbxCurve& curve) { return !curve.keys.empty(); });
    return keyed && HasPivots(model_) ? usual_ : rest_[axis];
  }

  // Angles that change evenly make a turn that is not the shortest arc. Half way, the two are about
  // an eighth of the product of the changes apart, in radians.
  bool TurnsOnSeveralAxesAtOnce() const {
    std::set<double> times;
    for (const FbxCurve& curve : channel_.curves) {
      for (const FbxKey& key : curve.keys) times.insert(key.seconds);
    }
    double from = INFINITY;
    for (const double to : times) {
      FbxTriple change{};
      for (size_t axis = 0; axis < 3 && IsLongGap(from, to); ++axis) {
        const std::vector<FbxKey>& keys = channel_.curves[axis].keys;
        if (!keys.empty()) change[axis] = std::abs(LinearAt(keys, to) - LinearAt(keys, from));
      }
      std::ranges::sort(change);
      if (change[1] * change[2] * std::numbers::pi / 180 / 8 > 2 * kSlightTurn) return true;
      from = to;
    }
    return false;
  }

  const FbxChannel& channel_;
  const FbxModel& model_;
  double usual_;
  FbxTriple rest_;
  double longest_gap_;
  double start_ = -INFINITY;
  double stop_ = INFINITY;
};

// Warnings in the order first met, each with the names that it is about.
class Findings {
 public:
  void AddIf(bool found, const char* warning, const std::string& name) {
    if (!found) return;
    auto known = std::ranges::find(findings_, warning, &Finding::first);
    if (known == findings_.end()) known = findings_.insert(known, {warning, {}});
    if (known->second.empty() || known->second.back() != name) known->second.push_back(name);
  }

  std::vector<std::string> Warnings() const {
    std::vector<std::string> warnings;
    warnings.reserve(findings_.size());
    for (const auto& [warning, names] : findings_) {
      warnings.push_back(absl::Substitute(warning, SomeNames(names)));
    }
    return warnings;
  }

 private:
  using Finding = std::pair<const char*, std::vector<std::string>>;

  std::vector<Finding> findings_;
};

}  // namespace

std::vector<std::string> FbxLosses(const FbxOutline& outline, double frame) {
  Findings findings;
  std::set<const FbxModel*> moved;
  for (const FbxTake& take : outline.takes) {
    findings.AddIf(take.layered, kLayers, take.name);
    for (const FbxChannel& channel : take.channels) {
      const ChannelCheck check(channel, outline.models[channel.model], take, frame);
      findings.AddIf(IsPivotOrOrientation(channel.property) && check.LeavesRest(), kMovingPivots,
                     take.name);
      if (!IsOwnTransform(channel.property) || take.layered) continue;
      if (check.LeavesRest()) moved.insert(&outline.models[channel.model]);
      findings.AddIf(check.CurvesBetweenDistantKeys(), kSparseKeys, take.name);
      findings.AddIf(check.NeedsKeysOutside(), kKeysOutside, take.name);
      findings.AddIf(check.LosesUnkeyedValues(), kUnkeyedValues, take.name);
      findings.AddIf(check.Extrapolates(), kExtrapolation, take.name);
    }
  }
  for (const FbxModel& model : outline.models) {
    const double order = model.Property("RotationOrder")[0];
    const bool oriented =
        order != 0 || IsSet(model.Property("PreRotation")) || IsSet(model.Property("PostRotation"));
    findings.AddIf(oriented && model.Property("RotationActive")[0] == 0, kInactiveRotation,
                   model.name);
    findings.AddIf(order == kSphericOrder, kSphericRotation, model.name);
    findings.AddIf(model.parents > 1, kSeveralParents, model.name);
    findings.AddIf(model.parents == 0 && (model.joint || moved.contains(&model)), kNoParent,
                   model.name);
    findings.AddIf(model.contradictory, kContradictory, model.name);
  }
  std::vector<std::string> warnings = findings.Warnings();
  if (outline.constraints) {
    warnings.emplace_back(
        "it has constraints, which are not applied; export with the animation baked");
  }
  return warnings;
}

}  // namespace posewire
