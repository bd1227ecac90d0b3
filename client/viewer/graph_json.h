// A graph for the page, with what only the engine's rules can say of it.
#pragma once

#include <string>

#include "posewire/v1/library.pb.h"

namespace posewire::viewer {

// `GraphReply` in page/protocol.ts.
std::string GraphJson(const v1::GraphInfo& graph);

}  // namespace posewire::viewer
