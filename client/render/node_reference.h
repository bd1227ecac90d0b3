// The node reference, for a terminal, for the manual and for programs.
#pragma once

#include <span>
#include <string>

#include "client/render/node_kinds.h"
#include "client/text/json.h"

namespace posewire {

std::string NodeReferenceText(std::span<const NodeKind> kinds);
std::string NodeReferenceMarkdown(std::span<const NodeKind> kinds);
text::Json NodeReferenceJson(std::span<const NodeKind> kinds);

}  // namespace posewire
