#include "client/viewer/sources.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "client/hitboxes/fit.h"
#include "client/viewer/encode.h"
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

v1::Graph RestPoseGraph(const ImportedRig& imported) {
  v1::Graph graph;
  for (v1::Hitbox& hitbox : FitHitboxes(imported.rig, imported.meshes).hitboxes) {
    *graph.add_hitboxes() = std::move(hitbox);
  }
  graph.set_output("rest_pose");
  v1::Node& rest = *graph.add_nodes();
  rest.set_id(graph.output());
  rest.mutable_clip()->set_name("rest_pose");
  return graph;
}

Problem WithLines(const text::Diagnostic& diagnostic, const ScenarioFile& file,
                  const text::SourceMap* neighbour) {
  Problem problem{diagnostic};
  const std::string* text = nullptr;
  const auto search = [&](const text::SourceMap* source) {
    if (source == nullptr) return;
    for (const text::SourceMap::File& one : source->files()) {
      if (one.name == diagnostic.file) text = &one.text;
    }
  };
  search(file.source.get());
  search(neighbour);
  for (const GraphFile& graph : file.graphs) search(graph.source.get());
  const int line = diagnostic.position.line;
  if (line == 0 || text == nullptr) return problem;
  const std::vector<std::string> lines = absl::StrSplit(*text, '\n');
  problem.first_line = std::max(line - kLinesAround, 1);
  for (int i = problem.first_line; i <= line + kLinesAround && i <= std::ssize(lines); ++i) {
    problem.lines.push_back(lines[i - 1]);
  }
  return problem;
}

}  // namespace

const GraphHandle& CompiledFiles::Graph(const std::string& name) const {
  for (size_t i = 0; i < file.graphs.size(); ++i) {
    if (file.graphs[i].name == name) return graphs[i].compiled;
  }
  return graphs.front().compiled;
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
  sources_.clear();

  auto files = std::make_shared<CompiledFiles>();
  files->rigs = std::make_shared<TemporaryResources>(&engine_, "view");
  absl::StatusOr<Staged> staged = Compile(*files);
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
  overview_.graphs.clear();
  for (const KnownGraph& graph : files->graphs) overview_.graphs.push_back(graph.info.id());
  good_stamps_ = read_;
  return good_ = files;
}

absl::StatusOr<Staged> Sources::Compile(CompiledFiles& files) {
  TemporaryResources recompiled(&engine_, "view");
  POSEWIRE_ASSIGN_OR_RETURN(Staged staged,
                            options_.text ? StageText(files, recompiled) : StageAssets(files));
  if (files.sources == nullptr)
    files.sources = std::make_shared<std::vector<ClipSource>>(std::move(sources_));
  for (const v1::GraphInfo& graph : staged.graphs) {
    POSEWIRE_ASSIGN_OR_RETURN(files.graphs.emplace_back(), FetchGraph(engine_, graph.id()));
  }
  return staged;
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
    neighbours_ = FindAssetsOf(path, neighbours_.scenario);
    main.assets = neighbours_.assets;
    file.import = neighbours_.import;
    if (!neighbours_.scenario.empty()) Watch(neighbours_.scenario);
    file.errors.insert(file.errors.end(), neighbours_.errors.begin(), neighbours_.errors.end());
    if (main.assets.empty() && neighbours_.errors.empty()) {
      file.errors.push_back({.file = path.string(),
                             .message = "a graph is shown on its rig; name its asset files too"});
    }
  }
  overview_.subtitle = FileNames(main.assets);
  for (const GraphFile& graph : file.graphs) {
    for (const text::SourceMap::File& part : graph.source->files()) Watch(part.name);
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

absl::StatusOr<Staged> Sources::StageText(CompiledFiles& files, TemporaryResources& recompiled) {
  ScenarioFile& file = files.file = ReadText();
  if (OnlyGraphsChanged(file)) return Recompile(files, recompiled);
  file.import = options_.adjust_import(file.import);
  file.import.meshes = true;
  for (GraphFile& graph : file.graphs) {
    if (graph.import) graph.import->meshes = true;
  }
  return Stage(file, files.rigs.get(),
               {.on_import = [this](const ImportedRig& imported) { NoteImport(imported); }});
}

absl::StatusOr<Staged> Sources::Recompile(CompiledFiles& files, TemporaryResources& resources) {
  files.rigs = good_->rigs;
  files.sources = good_->sources;
  Staged staged{.warnings = files.file.warnings};
  for (size_t i = 0; i < files.file.graphs.size(); ++i) {
    const GraphFile& graph = files.file.graphs[i];
    const absl::StatusOr<v1::GraphInfo> compiled =
        resources.UploadGraph(good_->graphs[i].info.rig().id(), graph.graph);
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
  const v1::Graph graph = RestPoseGraph(imported);
  files.file.graphs.push_back({.assets = options_.assets});
  POSEWIRE_ASSIGN_OR_RETURN(const v1::RigInfo rig, files.rigs->UploadRig(std::move(imported.rig)));
  POSEWIRE_ASSIGN_OR_RETURN(v1::GraphInfo compiled, files.rigs->UploadGraph(rig.id(), graph));
  return Staged{.graphs = {std::move(compiled)}};
}

void Sources::NoteImport(const ImportedRig& imported) {
  skins_.push_back(SkinJson(imported));
  sources_.insert(sources_.end(), imported.sources.begin(), imported.sources.end());
  for (const fs::path& file : imported.side_files) Watch(file);
  for (const std::string& note : imported.notes) notes_.push_back("note: " + note);
  for (const std::string& warning : imported.warnings) notes_.push_back("warning: " + warning);
}

void Sources::Report(const ScenarioFile& file, const Staged& staged) {
  overview_.problems.clear();
  for (const auto* list : {&staged.errors, &staged.warnings}) {
    for (const text::Diagnostic& diagnostic : *list) {
      overview_.problems.push_back(WithLines(diagnostic, file, neighbours_.source.get()));
      options_.tell(diagnostic.ToString());
    }
  }
}

}  // namespace posewire::viewer
