// Builds the node `clip`.
#include "core/base/messages.h"
#include "core/compiler/nodes/nodes.h"

namespace posewire {

void BuildNode(const v1::ClipNode& message, NodeBuilder& builder, ClipNode& node) {
  node.rate = builder.Number("rate", message.rate(), 1);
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

}  // namespace posewire
