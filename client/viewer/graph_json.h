// A graph for the page, with what only the engine's rules can say of it.
#pragma once

#include <string>
#include <string_view>

#include "client/text/json.h"
#include "core/runtime/graph/compiled_graph.h"
#include "posewire/client.h"

namespace posewire::viewer {

struct KnownGraph {
  // With its source.
  v1::GraphInfo info;
  GraphHandle compiled;
};

// Also asks the engine for the bundle, unless that is given.
absl::StatusOr<KnownGraph> FetchGraph(Client& engine, const std::string& id,
                                      std::string_view bundle = {});

absl::Status UnknownGraph(const std::string& id);

// `GraphReply` in page/protocol.ts.
text::Json GraphJson(const KnownGraph& graph);

}  // namespace posewire::viewer
