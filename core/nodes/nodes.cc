#include "core/nodes/nodes.h"

namespace posewire {

std::unique_ptr<Node> BuildAnyNode(const v1::Node& message, NodeBuilder& builder) {
#define POSEWIRE_BUILD_NODE(field) \
  if (message.has_##field()) return BuildNode(message.field(), builder);
  POSEWIRE_NODE_KINDS(POSEWIRE_BUILD_NODE)
#undef POSEWIRE_BUILD_NODE
  return nullptr;
}

}  // namespace posewire
