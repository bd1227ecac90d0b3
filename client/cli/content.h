// A rig and a graph for it, read from the FILE arguments.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "client/cli/inputs.h"

namespace posewire::cli {

struct Content {
  // The graph file's, or else the first asset's, without its extension.
  std::string name;
  v1::Rig rig;
  // Of a scenario, the main graph. Absent if only assets were given.
  std::optional<v1::Graph> graph;
  // What any server says of that graph, such as its id.
  v1::GraphInfo graph_info;
};

// Compiles the graph in this process, so that a faulty one is refused before anything is written
// or uploaded. Tells of warnings.
absl::StatusOr<Content> ReadContent(std::span<const std::filesystem::path> files,
                                    const ImportFlags& import);

}  // namespace posewire::cli
