// Finding the assets of a graph that was named alone.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "client/import/import.h"
#include "client/text/source_map.h"

namespace posewire::viewer {

struct GraphAssets {
  // Empty if none was found.
  std::vector<std::filesystem::path> assets;
  ImportOptions import;
  // The scenario that said so, if one did.
  std::filesystem::path scenario;
  // What is wrong with that file, which then says nothing.
  std::vector<text::Diagnostic> errors;
  std::shared_ptr<const text::SourceMap> source;
};

// Looks in the graph's folder: for a scenario that names it, then for an asset of the same stem,
// then for a lone asset. A scenario with errors counts if its text has the graph's file name, or if
// it is `earlier`, the one that was found last time.
GraphAssets FindAssetsOf(const std::filesystem::path& graph, const std::filesystem::path& earlier);

}  // namespace posewire::viewer
