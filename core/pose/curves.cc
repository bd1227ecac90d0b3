#include "core/pose/curves.h"

#include <algorithm>
#include <cmath>

#include "core/pose/capture.h"

namespace posewire {
namespace {

std::optional<double> SampledCurve(const PoseAssets& assets, const Op& op, int id) {
  const std::vector<ClipCurve>& curves = assets.clip_curves[op.subject()];
  const auto found = std::lower_bound(curves.begin(), curves.end(), id,
                                      [](const ClipCurve& curve, int i) { return curve.id < i; });
  if (found == curves.end() || found->id != id) return std::nullopt;
  return found->At(ToSeconds(SampleTime(op, assets.clips[op.subject()].length)));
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
  const std::optional<double> a = op.inputs() >= 1 ? values_[op.a()] : std::nullopt;
  std::optional<double> b = op.inputs() == 2 ? values_[op.b()] : std::nullopt;
  switch (op.kind()) {
    case OpKind::kSample:
      return SampledCurve(assets, op, id);
    case OpKind::kCapture:
      return CapturedCurve(recipe, op, id);
    case OpKind::kBlend:
      return a || b ? Lerp(a.value_or(0), b.value_or(0), op.weight()) : a;
    case OpKind::kMask:
      return b ? Lerp(a.value_or(0), *b, op.weight()) : a;
    case OpKind::kOffset:
      b = CapturedCurve(recipe, op, id);
      [[fallthrough]];
    case OpKind::kAdd:
    case OpKind::kAddInModelSpace:
      return b ? a.value_or(0) + *b * op.weight() : a;
    default:
      return a;
  }
}

}  // namespace posewire
