// Finding the assets of a graph that was named alone.
#pragma once

#include <filesystem>
#include <vector>

#include "client/import/import.h"

namespace posewire::viewer {

struct GraphAssets {
  // Empty if none was found.
  std::vector<std::filesystem::path> assets;
  ImportOptions import;
  // The scenario that said so, if one did.
  std::filesystem::path scenario;
};

// Looks in the graph's folder: for a scenario that names it, then for an asset of the same stem,
// then for a lone asset.
GraphAssets FindAssetsOf(const std::filesystem::path& graph);

}  // namespace posewire::viewer
