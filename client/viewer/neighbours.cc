#include "client/viewer/neighbours.h"

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "client/scenario/file/scenario_file.h"

namespace posewire::viewer {
namespace {

namespace fs = std::filesystem;

// Larger text files are other tools' data, and slow to parse.
constexpr uintmax_t kLargestScenario = 1U << 20U;

bool MayBeScenario(const fs::path& path) {
  const std::string extension = absl::AsciiStrToLower(path.extension().string());
  std::error_code ignored;
  return (extension == ".yaml" || extension == ".yml" || extension == ".json") &&
         fs::file_size(path, ignored) <= kLargestScenario;
}

std::set<fs::path> FilesBeside(const fs::path& file) {
  std::error_code error;
  std::set<fs::path> files;
  for (fs::directory_iterator entry(file.has_parent_path() ? file.parent_path() : ".", error);
       !error && entry != fs::directory_iterator(); entry.increment(error)) {
    files.insert(file.parent_path() / entry->path().filename());
  }
  return files;
}

}  // namespace

GraphAssets FindAssetsOf(const fs::path& graph, const fs::path& earlier) {
  std::error_code error;
  std::vector<fs::path> assets;
  GraphAssets broken;
  for (const fs::path& path : FilesBeside(graph)) {
    if (IsAssetPath(path)) assets.push_back(path);
    if (!MayBeScenario(path) || fs::equivalent(path, graph, error)) continue;
    const ScenarioFile scenario = ReadScenario(path);
    if (scenario.source == nullptr) continue;
    GraphAssets found{.scenario = path, .errors = scenario.errors, .source = scenario.source};
    std::erase_if(found.errors, [&](const text::Diagnostic& fault) {
      return fault.file != scenario.source->file();
    });
    if (!found.errors.empty()) {
      if (path == earlier) return found;
      if (scenario.source->files().front().text.find(graph.filename().string()) !=
          std::string::npos)
        broken = found;
      continue;
    }
    for (const GraphFile& named : scenario.graphs) {
      if (!named.assets.empty() && fs::equivalent(named.source->file(), graph, error)) {
        return {named.assets, ImportOptionsOf(scenario, named), path};
      }
    }
  }
  if (!broken.errors.empty()) return broken;
  for (const fs::path& asset : assets) {
    if (asset.stem() == graph.stem() || assets.size() == 1) return {{asset}};
  }
  return {};
}

}  // namespace posewire::viewer
