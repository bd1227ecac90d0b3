// Builds the node `aim_offset`.
#include <algorithm>

#include <map>
#include "core/compiler/nodes/nodes.h"
#include "core/compiler/nodes/sample_points.h"

namespace posewire {
namespace {

// Adds a variant. A bone that no sample turns against its parent keeps its local rotation, so it
// needs no work; this marks the others in `turned`.
void AddDifferences(const std::vector<StillFrame>& frames, size_t centre, NodeBuilder& builder,
                    AimOffsetNode& node, std::vector<bool>& turned) {
  const std::vector<Transform> reference = builder.PoseAt(frames[centre]);
  std::vector<int>& clips = node.clips.emplace_back();
  for (const StillFrame& frame : frames) {
    clips.push_back(builder.AddModelSpaceDifference(frame, frames[centre]));
    const std::vector<Transform> pose = builder.PoseAt(frame);
    for (size_t bone = 0; bone < pose.size(); ++bone) {
      constexpr double kSameRotation = 1 - 1e-11;
      if (std::abs(Dot(pose[bone].rotation, reference[bone].rotation)) < kSameRotation) {
        turned[bone] = true;
      }
    }
  }
}

// Adds the samples' own frames, and then those of each clip set that replaces any.
void AddVariants(const v1::AimOffsetNode& message, const std::vector<StillFrame>& frames,
                 size_t centre, NodeBuilder& builder, AimOffsetNode& node) {
  std::map<int, std::vector<StillFrame>, std::greater<>> by_set;
  for (int i = 0; i < message.samples_size(); ++i) {
    for (const ClipReplacement& other : builder.Replacements(message.samples(i).clip())) {
      const auto frame =
          builder.Frame(ItemPath("samples", i), other.clip, message.samples(i).time());
      by_set.try_emplace(other.set, frames).first->second[i] = frame.value_or(frames[i]);
    }
  }
  std::vector<bool> turned(builder.rig().skeleton().size());
  AddDifferences(frames, centre, builder, node, turned);
  for (const auto& [set, replaced] : by_set) {
    node.variants.push_back(
        {static_cast<int>(node.clips.size()), builder.graph().clip_sets[set].weight});
    AddDifferences(replaced, centre, builder, node, turned);
  }
  std::vector<double> weights(turned.size(), 1);
  node.mask = builder.AddMask(std::move(weights), std::move(turned));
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
    AddVariants(message, frames, centre, builder, node);
  }
}

}  // namespace posewire
