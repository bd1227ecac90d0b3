#include "core/runtime/pose/bounds.h"

#include <algorithm>
#include <limits>
#include <numbers>

#include "core/runtime/math/portable.h"
#include "core/runtime/pose/capture.h"

namespace posewire {
namespace {

BoundsInflation OffsetInflation(const BoundsInflation& unit, double weight) {
  // A product of terms 1 + x is at most e to the sum of x.
  return {unit.offset * weight,
          unit.scale == 0 ? 1 : Exp2(unit.scale * weight * std::numbers::log2e),
          1 + unit.own_scale * weight};
}

BoundsInflation InflationOfOp(const PoseAssets& assets, const Recipe& recipe, size_t index) {
  const Op& op = recipe.ops[index];
  switch (op.kind()) {
    case OpKind::kCapture:
      return recipe.captures[op.subject()]->inflation;
    case OpKind::kOffset:
      return OffsetInflation(recipe.captures[op.subject()]->offset_inflation,
                             std::abs(op.weight()));
    case OpKind::kControl:
      return assets.controls[op.subject()]->Inflation(ArgumentsOf(recipe.ops, index));
    case OpKind::kAdd:
    case OpKind::kAddInModelSpace:
      return assets.additive_inflation;
    default:
      return {};  // A mix of poses stays within them.
  }
}

}  // namespace

BoundsInflation InflationOf(const PoseAssets& assets, const Recipe& recipe) {
  BoundsInflation total{.scale = recipe.scale()};
  for (size_t i = 0; i < recipe.ops.size(); ++i) {
    const OpKind kind = recipe.ops[i].kind();
    if (kind == OpKind::kSample || kind == OpKind::kBlend || kind == OpKind::kMask) continue;
    const BoundsInflation inflation = InflationOfOp(assets, recipe, i);
    total.offset += inflation.offset;
    total.scale *= inflation.scale;
    total.own_scale *= inflation.own_scale;
  }
  return total;
}

void Reach::Include(const PoseAssets& assets, int slot, double radius) {
  double distance = 0;
  double magnified = 0;
  for (; slot != kNoBone; slot = assets.layout.parents[slot]) {
    const BoneExtent& extent = assets.extents[slot];
    distance = extent.offset + extent.scale * distance;
    radius *= extent.scale;
    magnified = std::max(1.0, extent.scale * magnified);
  }
  bones_ = std::max(bones_, distance);
  spheres_ = std::max(spheres_, radius);
  scale_ = std::max(scale_, magnified);
}

double Reach::Radius(const BoundsInflation& inflation) const {
  const double radius =
      inflation.scale * (bones_ + inflation.offset * scale_ + spheres_ * inflation.own_scale);
  return std::isnan(radius) ? std::numeric_limits<double>::infinity() : radius * kReachMargin;
}

}  // namespace posewire
