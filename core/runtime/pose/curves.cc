#include "core/runtime/pose/curves.h"

#include <algorithm>
#include <cmath>

#include "core/runtime/pose/capture.h"

namespace posewire {
namespace {

std::optional<double> SampledCurve(const PoseAssets& assets, const Op& op, int id) {
  const std::vector<ClipCurve>& curves = assets.clip_curves[op.subject()];
  const auto found = std::lower_bound(curves.begin(), curves.end(), id,
                                      [](const ClipCurve& curve, int i) { return curve.id < i; });
  if (found == curves.end() || found->id != id) return std::nullopt;
  return found->At(ToSeconds(SampleTime(op, assets.clips[op.subject()])));
}

std::optional<double> CapturedCurve(const Recipe& recipe, const Op& op, int id) {
  const float value = recipe.captures[op.subject()]->curves[id];
  return std::isnan(value) ? std::nullopt : std::optional<double>(value);
}

}  // namespace

std::optional<double> CurveEvaluator::Evaluate(const PoseAssets& assets, const Recipe& recipe,
                                               int id) {
  values_.clear();
  for (const Op& op : recipe.ops) values_.push_back(ValueOf(assets, recipe, op, id));
  return values_.back();
}

std::optional<double> CurveEvaluator::ValueOf(const PoseAssets& assets, const Recipe& recipe,
                                              const Op& op, int id) const {
  switch (op.kind()) {
    case OpKind::kSample:
      return SampledCurve(assets, op, id);
    case OpKind::kCapture:
      return CapturedCurve(recipe, op, id);
    default:
      break;
  }
  if (op.inputs() == 0) return std::nullopt;
  const std::optional<double>& a = values_[op.a()];
  if (op.inputs() == 1 && op.kind() != OpKind::kOffset) return a;
  const std::optional<double> b =
      op.kind() == OpKind::kOffset ? CapturedCurve(recipe, op, id) : values_[op.b()];
  if (!b && (!a || op.kind() != OpKind::kBlend)) return a;
  if (op.kind() == OpKind::kBlend || op.kind() == OpKind::kMask) {
    return Lerp(a.value_or(0), b.value_or(0), op.weight());
  }
  return a.value_or(0) + b.value_or(0) * op.weight();
}

}  // namespace posewire
