// A graph for the page, with what only the engine's rules can say of it.
#pragma once

#include "client/text/json.h"
#include "posewire/v1/library.pb.h"

namespace posewire::viewer {

// `GraphReply` in page/protocol.ts.
text::Json GraphJson(const v1::GraphInfo& graph);

}  // namespace posewire::viewer
