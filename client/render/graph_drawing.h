// A graph as a diagram. Poses flow along solid arrows to the output. Each state is a box around its
// nodes, and transitions are dashed arrows between states.
#pragma once

#include <string>

#include "posewire/v1/inspection.pb.h"

namespace posewire {

std::string DrawMermaid(const v1::GraphOutline& outline);

// For Graphviz.
std::string DrawDot(const v1::GraphOutline& outline);

}  // namespace posewire
