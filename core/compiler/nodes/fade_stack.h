// Builds the state that a node needs in order to fade between its children.
#pragma once

#include <span>
#include <string>

#include "core/compiler/nodes/node_builder.h"
#include "core/runtime/nodes/fade_stack.h"

namespace posewire {

// `names` are the children's, under which their state is stored.
FadeStack BuildFadeStack(std::span<const std::string> names, NodeBuilder& builder);

inline Easing ToEasing(v1::Easing easing) {
  static_assert(static_cast<int>(Easing::kEaseInOut) == v1::Easing_MAX);
  return static_cast<Easing>(easing);
}

}  // namespace posewire
