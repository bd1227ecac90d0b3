// Shows a pose that the game stored by command.

#include "core/graph/update_context.h"
#include "core/nodes/nodes.h"

namespace posewire {
namespace {

class PoseSnapshot final : public Node {
 public:
  PoseSnapshot(const v1::PoseSnapshotNode& message, NodeBuilder& builder)
      : name_(message.name()), slot_(builder.Snapshot(message.name())) {
    if (name_.empty()) builder.Fail("name", "is required");
  }

  void Weigh(UpdateContext& /*context*/) const override {}

  PoseId Emit(Emitter& emitter) const override {
    const PoseId pose = emitter.Captured(slot_);
    return pose != kNoPose ? pose : emitter.Rest();
  }

  void Describe(const Character& character, Description& description) const override {
    const bool taken = character.captures[slot_.index] != nullptr;
    description.Add("snapshot", taken ? name_ : name_ + " (not taken yet)");
  }

 private:
  std::string name_;
  CaptureSlot slot_;
};

}  // namespace

std::unique_ptr<Node> BuildNode(const v1::PoseSnapshotNode& message, NodeBuilder& builder) {
  return std::make_unique<PoseSnapshot>(message, builder);
}

}  // namespace posewire
