// The builders of nodes. Each kind has a message in node.proto, a struct in the runtime, and a file
// in this folder.
#pragma once

#include <memory>

#include "core/compiler/nodes/node_builder.h"
#include "node_kinds.h"

namespace posewire {

// Each kind's file defines the overload for its message.
// NOLINTBEGIN(bugprone-macro-parentheses): `Type` is a name.
#define POSEWIRE_DECLARE_NODE(kind, Type) \
  void BuildNode(const v1::Type& message, NodeBuilder& builder, Type& node);
POSEWIRE_NODE_KINDS(POSEWIRE_DECLARE_NODE)
#undef POSEWIRE_DECLARE_NODE
// NOLINTEND(bugprone-macro-parentheses)

// Builds whichever kind the message holds; null if it holds none.
std::unique_ptr<Node> BuildAnyNode(const v1::Node& message, NodeBuilder& builder);

}  // namespace posewire
