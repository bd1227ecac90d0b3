// Turns a pose toward a direction, with still aim poses added in model space.

#include <algorithm>

#include "core/base/messages.h"
#include "core/graph/update_context.h"
#include "core/nodes/nodes.h"
#include "core/nodes/sample_points.h"

namespace posewire {
namespace {

class AimOffset final : public Node {
 public:
  AimOffset(const v1::AimOffsetNode& message, NodeBuilder& builder)
      : yaw_value_(builder.Number("yaw", message.yaw(), 0)),
        pitch_value_(builder.Number("pitch", message.pitch(), 0)),
        weight_value_(builder.Number("weight", message.weight(), 1)),
        yaw_(builder.AddField<double>("yaw", kAnyNumber)),
        pitch_(builder.AddField<double>("pitch", kAnyNumber)),
        weight_(builder.AddField<double>("aim_weight", {})) {
    builder.AddInput("source", "source", message.source(), PoseNeed::kWhole);
    std::vector<Point2> points;
    std::vector<StillFrame> frames;
    for (const v1::AimOffsetNode::Sample& sample : message.samples()) {
      const auto frame =
          builder.Frame(ItemPath("samples", points.size()), sample.clip(), sample.time());
      if (frame) frames.push_back(*frame);
      points.push_back({sample.yaw(), sample.pitch()});
    }
    field_ = BuildBlendField(points, "yaw", "pitch", builder);
    const size_t centre = std::find(points.begin(), points.end(), Point2{}) - points.begin();
    if (field_ && centre == points.size()) {
      builder.Fail("samples", "needs a centre pose: a sample at yaw 0 and pitch 0");
    } else if (field_ && frames.size() == points.size()) {
      AddDifferences(frames, frames[centre], builder);
    }
  }

  void Weigh(UpdateContext& context) const override {
    context.SetChildWeight(0, 1);
    context.character().Set(yaw_, context.Number(yaw_value_));
    context.character().Set(pitch_, context.Number(pitch_value_));
    context.character().Set(weight_, context.Weight(weight_value_));
  }

  PoseId Emit(Emitter& emitter) const override {
    const Character& character = emitter.character();
    const PoseId source = emitter.Child(0);
    if (!IsRelevant(character.Get(weight_))) return source;
    WeightedMix mix(emitter);
    for (const auto& [sample, weight] :
         OrderedWeights(*field_, character.Get(yaw_), character.Get(pitch_))) {
      if (IsRelevant(weight)) mix.Add(emitter.Still(clips_[sample]), weight);
    }
    return emitter.Layer(OpKind::kAddInModelSpace, mask_, source, mix.pose(),
                         character.Get(weight_));
  }

  void Describe(const Character& character, Description& description) const override {
    description.Add("yaw", NumberText(character.Get(yaw_)));
    description.Add("pitch", NumberText(character.Get(pitch_)));
    description.Add("weight", NumberText(character.Get(weight_)));
  }

 private:
  // A bone that no sample turns against its parent keeps its local rotation, so it needs no work.
  void AddDifferences(const std::vector<StillFrame>& frames, StillFrame centre,
                      NodeBuilder& builder) {
    const std::vector<Transform> reference = builder.PoseAt(centre);
    std::vector<bool> turned(reference.size());
    for (const StillFrame& frame : frames) {
      clips_.push_back(builder.AddModelSpaceDifference(frame, centre));
      const std::vector<Transform> pose = builder.PoseAt(frame);
      for (size_t bone = 0; bone < pose.size(); ++bone) {
        constexpr double kSameRotation = 1 - 1e-11;
        if (std::abs(Dot(pose[bone].rotation, reference[bone].rotation)) < kSameRotation) {
          turned[bone] = true;
        }
      }
    }
    mask_ = builder.AddMask(std::vector<double>(reference.size(), 1), std::move(turned));
  }

  Expression yaw_value_;
  Expression pitch_value_;
  Expression weight_value_;
  Field<double> yaw_;
  Field<double> pitch_;
  Field<double> weight_;
  std::optional<BlendField> field_;
  std::vector<int> clips_;  // By sample.
  int mask_ = 0;
};

}  // namespace

std::unique_ptr<Node> BuildNode(const v1::AimOffsetNode& message, NodeBuilder& builder) {
  return std::make_unique<AimOffset>(message, builder);
}

}  // namespace posewire
