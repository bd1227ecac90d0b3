// Builds the node `aim_offset`.
#include <algorithm>

#include "core/compiler/nodes/nodes.h"
#include "core/compiler/nodes/sample_points.h"

namespace posewire {
namespace {

// A bone that no sample turns against its parent keeps its local rotation, so it needs no work.
void AddDifferences(const std::vector<StillFrame>& frames, StillFrame centre, NodeBuilder& builder,
                    AimOffsetNode& node) {
  const std::vector<Transform> reference = builder.PoseAt(centre);
  std::vector<bool> turned(reference.size());
  for (const StillFrame& frame : frames) {
    node.clips.push_back(builder.AddModelSpaceDifference(frame, centre));
    const std::vector<Transform> pose = builder.PoseAt(frame);
    for (size_t bone = 0; bone < pose.size(); ++bone) {
      constexpr double kSameRotation = 1 - 1e-11;
      if (std::abs(Dot(pose[bone].rotation, reference[bone].rotation)) < kSameRotation) {
        turned[bone] = true;
      }
    }
  }
  node.mask = builder.AddMask(std::vector<double>(reference.size(), 1), std::move(turned));
}

}  // namespace

void BuildNode(const v1::AimOffsetNode& message, NodeBuilder& builder, AimOffsetNode& node) {
  node.yaw_value = builder.Number("yaw", message.yaw(), 0);
  node.pitch_value = builder.Number("pitch", message.pitch(), 0);
  node.weight_value = builder.Number("weight", message.weight(), 1);
  node.yaw = builder.AddField<double>("yaw", kAnyNumber);
  node.pitch = builder.AddField<double>("pitch", kAnyNumber);
  node.weight = builder.AddField<double>("aim_weight", {});
  builder.AddInput("source", "source", message.source(), PoseNeed::kWhole);
  std::vector<Point2> points;
  std::vector<StillFrame> frames;
  for (const v1::AimOffsetNode::Sample& sample : message.samples()) {
    const auto frame =
        builder.Frame(ItemPath("samples", points.size()), sample.clip(), sample.time());
    if (frame) frames.push_back(*frame);
    points.push_back({sample.yaw(), sample.pitch()});
  }
  const std::optional<BlendField> field = BuildBlendField(points, "yaw", "pitch", builder);
  if (!field) return;
  node.field = *field;
  const size_t centre = std::ranges::find(points, Point2{}) - points.begin();
  if (centre == points.size()) {
    builder.Fail("samples", "needs a centre pose: a sample at yaw 0 and pitch 0");
  } else if (frames.size() == points.size()) {
    AddDifferences(frames, frames[centre], builder, node);
  }
}

}  // namespace posewire
