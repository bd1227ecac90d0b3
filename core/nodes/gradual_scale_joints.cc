// Scales a limb along a curve.

#include <algorithm>
#include <utility>

#include "core/nodes/nodes.h"
#include "core/nodes/skeletal_control.h"
#include "core/rig/keys.h"

namespace posewire {
namespace {

// Arguments: alpha, maximum depth.
class GradualScale final : public PoseControl {
 public:
  GradualScale(const v1::GradualScaleJointsNode& message, const std::vector<int>& depths,
               Curve curve)
      : curve_(std::move(curve)),
        axes_{message.mask_x() ? 0.0 : 1.0, message.mask_y() ? 0.0 : 1.0,
              message.mask_z() ? 0.0 : 1.0},
        continuous_(message.continuous_scale()) {
    bones_by_depth_.resize(*std::max_element(depths.begin(), depths.end()) + 1);
    for (int bone = 0; bone < static_cast<int>(depths.size()); ++bone) {
      if (depths[bone] >= 0) bones_by_depth_[depths[bone]].push_back(bone);
    }
  }

  void Apply(const ControlArguments& arguments, PoseEditor& pose) const override {
    ForEachDepth(arguments, [&](int depth, double factor) {
      for (const int bone : bones_by_depth_[depth]) {
        if (pose.Has(bone)) pose.Multiply(bone, kOwnScale, kUnitScale + axes_ * (factor - 1));
      }
    });
  }

  Growth Grow(const ControlArguments& arguments) const override {
    Growth growth;
    ForEachDepth(arguments, [&](int /*depth*/, double factor) {
      growth.own_scale = std::max(growth.own_scale, std::abs(factor));
    });
    return growth;
  }

 private:
  // A depth that lands on a key gets that key's very time, or rounding could leave it in a constant
  // segment before the key.
  double TimeOfDepth(int depth, int end) const {
    if (depth == 0) return 0;
    const double time = curve_.keys.back().time * depth / end;
    const double rounding = std::abs(time) * 0x1p-50;
    const auto key = std::ranges::lower_bound(curve_.keys, time - rounding, {}, &Curve::Key::time);
    return key != curve_.keys.end() && key->time <= time + rounding ? key->time : time;
  }

  // Calls `visit(depth, factor)` for each depth that is scaled.
  template <typename Visit>
  void ForEachDepth(const ControlArguments& arguments, Visit visit) const {
    const int deepest = static_cast<int>(bones_by_depth_.size()) - 1;
    const int end =
        arguments[1] < 0 ? deepest : static_cast<int>(std::min<double>(arguments[1], deepest));
    double factor = 1;
    for (int depth = 0; depth <= (continuous_ ? deepest : end); ++depth) {
      if (depth <= end) factor = curve_.At(TimeOfDepth(depth, end));
      visit(depth, 1 + arguments[0] * (factor - 1));
    }
  }

  Curve curve_;
  Vec3 axes_;  // 1 where it scales.
  bool continuous_;
  std::vector<std::vector<int>> bones_by_depth_;
};

}  // namespace

std::unique_ptr<Node> BuildNode(const v1::GradualScaleJointsNode& message, NodeBuilder& builder) {
  auto node = std::make_unique<SkeletalControl>(message, builder);
  node->AddNumber("maximum_depth", builder.Number("maximum_depth", message.maximum_depth(), -1),
                  builder);
  const std::optional<int> start = builder.Bone("chain_start", message.chain_start());
  absl::StatusOr<Curve> curve = LoadCurve(message.curve().keys());
  if (builder.Check(curve.status(), "curve") && start) {
    const std::vector<int> depths = DepthsBelow(builder.graph().rig().skeleton(), *start);
    node->Bind(std::make_unique<GradualScale>(message, depths, *std::move(curve)), *start,
               {.own_scale = true}, builder);
  }
  return node;
}

}  // namespace posewire
