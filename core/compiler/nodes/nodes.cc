#include "core/compiler/nodes/nodes.h"

namespace posewire {
namespace {

template <typename Type, typename Message>
std::unique_ptr<Node> Build(const Message& message, NodeBuilder& builder) {
  auto node = std::make_unique<Type>();
  BuildNode(message, builder, *node);
  return node;
}

}  // namespace

std::unique_ptr<Node> BuildAnyNode(const v1::Node& message, NodeBuilder& builder) {
#define POSEWIRE_BUILD_NODE(kind, Type) \
  if (message.has_##kind()) return Build<Type>(message.kind(), builder);
  POSEWIRE_NODE_KINDS(POSEWIRE_BUILD_NODE)
#undef POSEWIRE_BUILD_NODE
  return nullptr;
}

}  // namespace posewire
