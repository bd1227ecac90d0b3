// Loading the files that the viewer shows, and loading them again when they are saved.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "client/scenario/stage.h"
#include "client/viewer/backend.h"
#include "client/viewer/neighbours.h"

namespace posewire::viewer {

struct SourceOptions {
  // A graph or a scenario. Without one, the assets' clips are shown.
  std::optional<std::filesystem::path> text;
  // A graph that is given none looks for its own in its folder.
  std::vector<std::filesystem::path> assets;
  // Lays the user's overrides over what a scenario says of importing.
  std::function<ImportOptions(ImportOptions)> adjust_import;
  // Takes a line for the terminal.
  std::function<void(const std::string&)> tell;
};

// Files that compiled. Their rigs stay in the engine's library while this lives.
struct CompiledFiles {
  // For assets alone, it has one graph: their rest pose, with proposed hitboxes.
  ScenarioFile file;
  // In the order of `file.graphs`.
  std::vector<KnownGraph> graphs;
  std::shared_ptr<TemporaryResources> rigs;
  std::shared_ptr<const std::vector<ClipSource>> sources;

  // The one that the scenario calls `name`, or else the main one.
  const GraphHandle& Graph(const std::string& name) const;
};

// Not thread-safe.
class Sources {
 public:
  Sources(Client* engine, SourceOptions options);

  // Whether a file differs from when it was last read, and has not changed since the last call.
  bool Saved();

  // Null if there are errors. Assets are imported again only if more than graph files changed.
  std::shared_ptr<const CompiledFiles> Load();

  const Overview& overview() const { return overview_; }

 private:
  // A text that changes whenever the file does.
  using Stamps = std::map<std::filesystem::path, std::string>;

  void Watch(const std::filesystem::path& path);
  ScenarioFile ReadText();
  bool OnlyGraphsChanged(const ScenarioFile& file) const;
  absl::StatusOr<Staged> Recompile(CompiledFiles& files, TemporaryResources& resources);
  absl::StatusOr<Staged> StageText(CompiledFiles& files, TemporaryResources& recompiled);
  absl::StatusOr<Staged> StageAssets(CompiledFiles& files);
  absl::StatusOr<Staged> Compile(CompiledFiles& files);
  void NoteImport(const ImportedRig& imported);
  void Report(const ScenarioFile& file, const Staged& staged);

  Client& engine_;
  SourceOptions options_;
  Overview overview_;
  Stamps read_;
  Stamps polled_;
  // The last load without errors.
  std::shared_ptr<const CompiledFiles> good_;
  Stamps good_stamps_;
  // For a graph that was named alone.
  GraphAssets neighbours_;
  // Of the load under way.
  std::vector<ClipSource> sources_;
  std::vector<text::Json> skins_;
  std::vector<std::string> notes_;
};

}  // namespace posewire::viewer
