#include "client/viewer/sources.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "client/viewer/clip_graph.h"
#include "client/viewer/encode.h"
#include "client/viewer/neighbours.h"
#include "core/base/status.h"

namespace posewire::viewer {
namespace {

namespace fs = std::filesystem;

constexpr int kLinesAround = 2;

std::string StampOf(const fs::path& path) {
  std::error_code ignored;
  return absl::StrCat(fs::last_write_time(path, ignored).time_since_epoch().count(), " ",
                      fs::file_size(path, ignored));
}

std::string FileNames(std::span<const fs::path> paths) {
  return absl::StrJoin(paths, ", ", [](std::string* out, const fs::path& path) {
    *out += path.filename().string();
  });
}

Problem WithLines(const text::Diagnostic& diagnostic, const ScenarioFile& file) {
  Problem problem{diagnostic};
  const text::SourceMap* source = file.source.get();
  for (const GraphFile& graph : file.graphs) {
    if (graph.source->file() == diagnostic.file) source = graph.source.get();
  }
  const int line = diagnostic.position.line;
  if (line == 0 || source == nullptr || source->file() != diagnostic.file) return problem;
  const std::vector<std::string> lines = absl::StrSplit(source->text(), '\n');
  problem.first_line = std::max(line - kLinesAround, 1);
  for (int i = problem.first_line; i <= line + kLinesAround && i <= std::ssize(lines); ++i) {
    problem.lines.push_back(lines[i - 1]);
  }
  return problem;
}

}  // namespace

const std::string& CompiledFiles::GraphId(const std::string& name) const {
  for (size_t i = 0; i < file.graphs.size(); ++i) {
    if (file.graphs[i].name == name) return graphs[i].id();
  }
  return graphs.front().id();
}

Sources::Sources(Client* engine, SourceOptions options)
    : engine_(*engine), options_(std::move(options)) {
  overview_.kind = options_.text ? "graph" : "asset";
  overview_.title = (options_.text ? *options_.text : options_.assets.front()).filename().string();
}

bool Sources::Saved() {
  Stamps now;
  for (const auto& [path, stamp] : read_) now[path] = StampOf(path);
  return std::exchange(polled_, now) == now && now != read_;
}

// A file that is known keeps the stamp that it had before it was read, so no save goes unseen.
void Sources::Watch(const fs::path& path) { read_.try_emplace(path, StampOf(path)); }

std::shared_ptr<const CompiledFiles> Sources::Load() {
  for (auto& [path, stamp] : read_) stamp = StampOf(path);
  for (const fs::path& asset : options_.assets) Watch(asset);
  skins_.clear();
  notes_.clear();

  auto files = std::make_shared<CompiledFiles>();
  files->rigs = std::make_shared<TemporaryResources>(&engine_, "view");
  absl::StatusOr<Staged> staged = options_.text ? StageText(*files) : StageAssets(*files);
  if (!staged.ok())
    staged = Staged{.errors = {{.message = std::string(staged.status().message())}}};
  Report(files->file, *staged);
  if (!staged->errors.empty()) return nullptr;

  if (!skins_.empty()) {
    overview_.skins =
        std::make_shared<const std::string>(text::JsonText(std::exchange(skins_, {})));
    ++overview_.skins_revision;
    overview_.notes = notes_;
    for (const std::string& note : notes_) options_.tell(note);
  }
  files->graphs = std::move(staged->graphs);
  good_stamps_ = read_;
  return good_ = files;
}

ScenarioFile Sources::ReadText() {
  const fs::path path = options_.text.value_or("");
  Watch(path);
  ScenarioFile file = ReadScenarioOrGraph(path, options_.assets);
  if (file.graphs.empty()) return file;
  GraphFile& main = file.graphs.front();
  const bool lone_graph = main.source == file.source && main.parent.empty();
  overview_.kind = lone_graph ? "graph" : "scenario";
  if (lone_graph && main.assets.empty()) {
    GraphAssets found = FindAssetsOf(path);
    main.assets = std::move(found.assets);
    file.import = std::move(found.import);
    if (!found.scenario.empty()) Watch(found.scenario);
    if (main.assets.empty()) {
      file.errors.push_back({.file = path.string(),
                             .message = "a graph is shown on its rig; name its asset files too"});
    }
  }
  overview_.subtitle = FileNames(main.assets);
  for (const GraphFile& graph : file.graphs) {
    Watch(graph.source->file());
    for (const fs::path& asset : graph.assets) Watch(asset);
    for (const fs::path& map : ImportOptionsOf(file, graph).role_maps) Watch(map);
  }
  return file;
}

bool Sources::OnlyGraphsChanged(const ScenarioFile& file) const {
  if (good_ == nullptr || !file.errors.empty() ||
      !std::ranges::equal(file.graphs, good_->file.graphs, {}, &GraphFile::assets,
                          &GraphFile::assets)) {
    return false;
  }
  return std::ranges::all_of(read_, [&](const auto& entry) {
    const auto before = good_stamps_.find(entry.first);
    return (before != good_stamps_.end() && before->second == entry.second) ||
           std::ranges::any_of(file.graphs, [&](const GraphFile& graph) {
             return graph.parent.empty() && graph.source->file() == entry.first;
           });
  });
}

absl::StatusOr<Staged> Sources::StageText(CompiledFiles& files) {
  ScenarioFile& file = files.file = ReadText();
  if (OnlyGraphsChanged(file)) return Recompile(files);
  file.import = options_.adjust_import(file.import);
  file.import.meshes = true;
  for (GraphFile& graph : file.graphs) {
    if (graph.import) graph.import->meshes = true;
  }
  return Stage(file, files.rigs.get(),
               {.on_import = [this](const ImportedRig& imported) { NoteImport(imported); }});
}

absl::StatusOr<Staged> Sources::Recompile(CompiledFiles& files) {
  files.rigs = good_->rigs;
  files.recompiled = std::make_shared<TemporaryResources>(&engine_, "view");
  Staged staged{.warnings = files.file.warnings};
  for (size_t i = 0; i < files.file.graphs.size(); ++i) {
    const GraphFile& graph = files.file.graphs[i];
    const absl::StatusOr<v1::GraphInfo> compiled =
        files.recompiled->UploadGraph(good_->graphs[i].rig().id(), graph.graph);
    if (compiled.ok()) {
      std::ranges::move(LocateWarnings(graph, *compiled), std::back_inserter(staged.warnings));
      staged.graphs.push_back(*compiled);
    } else {
      std::ranges::move(graph.source->Locate(ToError(compiled.status()), graph.parent),
                        std::back_inserter(staged.errors));
    }
  }
  text::SortDiagnostics(&staged.errors);
  return staged;
}

absl::StatusOr<Staged> Sources::StageAssets(CompiledFiles& files) {
  overview_.subtitle = FileNames(std::span(options_.assets).subspan(1));
  POSEWIRE_ASSIGN_OR_RETURN(
      ImportedRig imported,
      ImportAssets(options_.assets, options_.adjust_import({.meshes = true})));
  NoteImport(imported);
  const v1::Graph graph = ClipGraph(imported);
  POSEWIRE_ASSIGN_OR_RETURN(const v1::RigInfo rig, files.rigs->UploadRig(std::move(imported.rig)));
  POSEWIRE_ASSIGN_OR_RETURN(v1::GraphInfo compiled, files.rigs->UploadGraph(rig.id(), graph));
  return Staged{.graphs = {std::move(compiled)}};
}

void Sources::NoteImport(const ImportedRig& imported) {
  skins_.push_back(SkinJson(imported));
  for (const std::string& note : imported.notes) notes_.push_back("note: " + note);
  for (const std::string& warning : imported.warnings) notes_.push_back("warning: " + warning);
}

void Sources::Report(const ScenarioFile& file, const Staged& staged) {
  overview_.problems.clear();
  for (const auto* list : {&staged.errors, &staged.warnings}) {
    for (const text::Diagnostic& diagnostic : *list) {
      overview_.problems.push_back(WithLines(diagnostic, file));
      options_.tell(diagnostic.ToString());
    }
  }
}

}  // namespace posewire::viewer
