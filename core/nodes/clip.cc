// Plays one clip.

#include "core/base/messages.h"
#include "core/graph/update_context.h"
#include "core/nodes/nodes.h"

namespace posewire {
namespace {

class ClipPlayer final : public Node {
 public:
  ClipPlayer(const v1::ClipNode& message, NodeBuilder& builder)
      : rate_(builder.Number("rate", message.rate(), 1)) {
    const std::optional<int> clip = builder.Clip("name", message.name());
    if (!clip) return;
    const bool loop = !message.has_loop() || message.loop();
    if (!loop && !message.sync_group().empty()) {
      builder.Fail("sync_group", "only a looping clip can keep in step");
    }
    Time start = 0;
    if (builder.Check(
            CheckRange("start_time", message.start_time(), -kLongestSeconds, kLongestSeconds))) {
      start = FromSeconds(message.start_time());
    }
    builder.AddPlayer("name", {*clip, loop, start, message.sync_group()});
  }

  void Weigh(UpdateContext& context) const override {
    context.SetChildWeight(0, 1);
    context.SetRate(0, context.Number(rate_));
  }

  PoseId Emit(Emitter& emitter) const override { return emitter.Child(0); }

 private:
  Expression rate_;
};

}  // namespace

std::unique_ptr<Node> BuildNode(const v1::ClipNode& message, NodeBuilder& builder) {
  return std::make_unique<ClipPlayer>(message, builder);
}

}  // namespace posewire
