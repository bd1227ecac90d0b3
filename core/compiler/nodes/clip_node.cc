// Builds the node `clip`.
#include "core/base/messages.h"
#include "core/compiler/nodes/nodes.h"

namespace posewire {
namespace {

// For a clip whose time a value sets.
void BuildDriver(const v1::ClipNode& message, NodeBuilder& builder, ClipNode& node,
                 PlayerSpec& spec) {
  const auto refuse = [&](bool given, const char* field) {
    const char* const driver = message.has_time() ? "`time`" : "`match`";
    if (given) builder.Fail(field, std::string("cannot be given together with ") + driver);
  };
  refuse(!message.sync_group().empty(), "sync_group");
  refuse(message.start_time() != 0, "start_time");
  if (message.has_time()) {
    refuse(message.has_rate(), "rate");
    refuse(message.has_match(), "match");
    node.driver_value = builder.Number("time", message.time(), std::nullopt);
  } else {
    refuse(message.loop(), "loop");
    node.driver_value = builder.Number("match.value", message.match().value(), std::nullopt);
    spec.matched_curve = message.match().curve();
  }
  spec.loop = message.loop();
  spec.driver = node.driver = builder.AddField<double>(
      "driver", {.least = -kLargestCoordinate, .most = kLargestCoordinate});
}

}  // namespace

void BuildNode(const v1::ClipNode& message, NodeBuilder& builder, ClipNode& node) {
  node.rate = builder.Number("rate", message.rate(), 1);
  const std::optional<int> clip = builder.Clip("name", message.name());
  if (!clip) return;
  PlayerSpec spec{*clip, !message.has_loop() || message.loop(), 0, message.sync_group()};
  if (message.has_time() || message.has_match()) {
    BuildDriver(message, builder, node, spec);
  } else if (!spec.loop && !message.sync_group().empty()) {
    builder.Fail("sync_group", "only a looping clip can keep in step");
  }
  if (builder.Check(
          CheckRange("start_time", message.start_time(), -kLongestSeconds, kLongestSeconds))) {
    spec.start = FromSeconds(message.start_time());
  }
  builder.AddPlayer("name", spec);
}

}  // namespace posewire
