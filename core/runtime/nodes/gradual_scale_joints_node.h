// Scales a limb along a curve.
#pragma once

#include <algorithm>
#include <vector>

#include "core/runtime/fields.h"
#include "core/runtime/nodes/skeletal_control.h"

namespace posewire {

// Arguments: alpha, maximum depth.
struct GradualScaleJointsNode final : SkeletalControl {
  void Apply(const ControlArguments& arguments, PoseEditor& pose) const override {
    ForEachDepth(arguments, [&](int depth, double factor) {
      for (const int bone : bones_by_depth[depth]) {
        if (pose.Has(bone)) pose.Multiply(bone, kOwnScale, kUnitScale + axes * (factor - 1));
      }
    });
  }

  BoundsInflation Inflation(const ControlArguments& arguments) const override {
    BoundsInflation inflation;
    ForEachDepth(arguments, [&](int /*depth*/, double factor) {
      inflation.own_scale = std::max(inflation.own_scale, std::abs(factor));
    });
    return inflation;
  }

  Curve curve;
  Vec3 axes;  // 1 where it scales.
  bool continuous = false;
  std::vector<std::vector<int>> bones_by_depth;

  POSEWIRE_FIELDS(static_cast<SkeletalControl&>(*this), curve, axes, continuous, bones_by_depth)

 private:
  // A depth that lands on a key gets that key's very time, or rounding could leave it in a constant
  // segment before the key.
  double TimeOfDepth(int depth, int end) const {
    if (depth == 0) return 0;
    const double time = curve.keys.back().time * depth / end;
    const double rounding = std::abs(time) * 0x1p-50;
    const auto key = std::ranges::lower_bound(curve.keys, time - rounding, {}, &Curve::Key::time);
    return key != curve.keys.end() && key->time <= time + rounding ? key->time : time;
  }

  // Calls `visit(depth, factor)` for each depth that is scaled.
  template <typename Visit>
  void ForEachDepth(const ControlArguments& arguments, Visit visit) const {
    const int deepest = static_cast<int>(bones_by_depth.size()) - 1;
    const int end =
        arguments[1] < 0 ? deepest : static_cast<int>(std::min<double>(arguments[1], deepest));
    double factor = 1;
    for (int depth = 0; depth <= (continuous ? deepest : end); ++depth) {
      if (depth <= end) factor = curve.At(TimeOfDepth(depth, end));
      visit(depth, 1 + arguments[0] * (factor - 1));
    }
  }
};

}  // namespace posewire
