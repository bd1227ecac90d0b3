// Reading a scenario, with the graph files that it names.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/import/import.h"
#include "client/text/source_map.h"
#include "posewire/scenario/v1/scenario.pb.h"

namespace posewire {

// What a scenario's commands call its own graph.
inline constexpr std::string_view kMainGraphName = "main";

struct GraphFile {
  std::string name;
  v1::Graph graph;
  // The assets of its rig.
  std::vector<std::filesystem::path> assets;
  // The file that holds it, and its path in that file's message.
  std::shared_ptr<const text::SourceMap> source;
  std::string parent;
  // Replaces the scenario's.
  std::optional<ImportOptions> import;
  // Where the import that applies stands in the scenario.
  std::string import_path = "import";
};

struct ScenarioFile {
  // Every step has its `dt` and `repeat` filled in.
  scenario::v1::Scenario message;
  std::shared_ptr<const text::SourceMap> source;
  ImportOptions import;
  // The main graph first. Empty only if there are errors.
  std::vector<GraphFile> graphs;
  // All that is wrong with the text. What could be read is kept, so that it can be checked too.
  std::vector<text::Diagnostic> errors;
  // What is allowed, but probably not meant.
  std::vector<text::Diagnostic> warnings;
};

// How the assets of one of the file's graphs are read.
ImportOptions ImportOptionsOf(const ScenarioFile& file, const GraphFile& graph);

ScenarioFile ReadScenario(const std::filesystem::path& path);

// Also takes a graph file, as a scenario of the given assets with no steps. Assets given with a
// scenario take the place of its own.
ScenarioFile ReadScenarioOrGraph(const std::filesystem::path& path,
                                 std::span<const std::filesystem::path> assets);

}  // namespace posewire
