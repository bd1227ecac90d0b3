// Shares a pose between lists of nodes. A use is an ordinary consumer of its save, so the update
// already runs the saved pose once for all of them.

#include "core/graph/update_context.h"
#include "core/nodes/nodes.h"

namespace posewire {
namespace {

class PassThrough final : public Node {
 public:
  void Weigh(UpdateContext& context) const override { context.SetChildWeight(0, 1); }
  PoseId Emit(Emitter& emitter) const override { return emitter.Child(0); }
};

}  // namespace

std::unique_ptr<Node> BuildNode(const v1::SaveCachedPoseNode& message, NodeBuilder& builder) {
  builder.DeclareSave("name", message.name());
  builder.AddInput("input", "input", message.input(), PoseNeed::kAlike);
  return std::make_unique<PassThrough>();
}

std::unique_ptr<Node> BuildNode(const v1::UseCachedPoseNode& message, NodeBuilder& builder) {
  builder.AddSavedPose("name", message.name());
  return std::make_unique<PassThrough>();
}

}  // namespace posewire
