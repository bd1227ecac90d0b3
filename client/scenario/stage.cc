#include "client/scenario/stage.h"

#include <algorithm>
#include <map>

#include "core/base/status.h"

namespace posewire {
namespace {

bool IsAtOrBelow(std::string_view path, std::string_view parent) {
  if (!path.starts_with(parent)) return false;
  path.remove_prefix(parent.size());
  return parent.empty() || path.empty() || path[0] == '.' || path[0] == '[';
}

// Whether the compiler may be complaining only of a hole left by text that could not be read.
bool FollowsFromText(const text::Diagnostic& problem, std::span<const text::Diagnostic> errors) {
  return std::ranges::any_of(errors, [&](const text::Diagnostic& error) {
    // A field that is written bare, such as a vector, has one label for all the paths inside it.
    return error.file == problem.file &&
           (IsAtOrBelow(problem.path, error.path) ||
            (IsAtOrBelow(error.path, problem.path) && error.label == problem.label));
  });
}

class Stager {
 public:
  Stager(const ScenarioFile& file, TemporaryResources* resources, const StageObserver& observer)
      : file_(file),
        resources_(*resources),
        observer_(observer),
        staged_{.errors = file.errors, .warnings = file.warnings} {}

  absl::StatusOr<Staged> Run() && {
    for (const GraphFile& graph : file_.graphs) {
      POSEWIRE_ASSIGN_OR_RETURN(const std::string rig, RigOf(graph));
      if (!rig.empty()) POSEWIRE_RETURN_IF_ERROR(Compile(graph, rig));
    }
    text::SortDiagnostics(&staged_.errors);
    return std::move(staged_);
  }

 private:
  // The rig's id; empty if the assets are at fault.
  absl::StatusOr<std::string> RigOf(const GraphFile& graph) {
    const std::vector<std::filesystem::path>& assets = graph.assets;
    const auto [known, added] = rigs_.try_emplace({assets, graph.import_path});
    if (!added || assets.empty()) return known->second;
    absl::StatusOr<ImportedRig> imported = ImportAssets(assets, ImportOptionsOf(file_, graph));
    if (!imported.ok()) {
      NoteImportFailure(graph, imported.status());
      return "";
    }
    if (observer_.on_import) observer_.on_import(*imported);
    const absl::StatusOr<v1::RigInfo> rig =
        resources_.UploadRig(std::move(imported->rig), observer_.on_upload);
    if (IsFilesFault(rig.status())) {
      staged_.errors.push_back(
          {.file = assets[0].string(), .message = std::string(rig.status().message())});
      return "";
    }
    POSEWIRE_RETURN_IF_ERROR(rig.status());
    return known->second = rig->id();
  }

  void NoteImportFailure(const GraphFile& graph, const absl::Status& failure) {
    // The scenario's reader has reported a missing file already, with its line.
    if (absl::IsNotFound(failure) && !file_.errors.empty()) return;
    const v1::Error error = ToError(failure);
    // A cut may also come from the command line.
    const std::string cut = error.field().substr(0, error.field().find('.'));
    if (cut.empty() || !file_.source->Has(JoinPath(graph.import_path, cut))) {
      staged_.errors.push_back({.message = std::string(failure.message())});
      return;
    }
    text::Diagnostic problem =
        file_.source->Locate(JoinPath(graph.import_path, error.field()), error.message());
    if (!FollowsFromText(problem, file_.errors)) staged_.errors.push_back(std::move(problem));
  }

  absl::Status Compile(const GraphFile& graph, const std::string& rig) {
    absl::StatusOr<v1::GraphInfo> compiled = resources_.UploadGraph(rig, graph.graph);
    if (compiled.ok()) {
      const std::vector<text::Diagnostic> warnings = LocateWarnings(graph, *compiled);
      staged_.warnings.insert(staged_.warnings.end(), warnings.begin(), warnings.end());
      staged_.graphs.push_back(*std::move(compiled));
      return absl::OkStatus();
    }
    if (!IsFilesFault(compiled.status())) return compiled.status();
    for (text::Diagnostic& problem :
         graph.source->Locate(ToError(compiled.status()), graph.parent)) {
      if (!FollowsFromText(problem, file_.errors)) staged_.errors.push_back(std::move(problem));
    }
    return absl::OkStatus();
  }

  const ScenarioFile& file_;
  TemporaryResources& resources_;
  const StageObserver& observer_;
  Staged staged_;
  // By their assets and the path of their import.
  std::map<std::pair<std::vector<std::filesystem::path>, std::string>, std::string> rigs_;
};

}  // namespace

absl::StatusOr<Staged> Stage(const ScenarioFile& file, TemporaryResources* resources,
                             const StageObserver& observer) {
  return Stager(file, resources, observer).Run();
}

bool IsFilesFault(const absl::Status& status) {
  if (!absl::IsResourceExhausted(status)) return absl::IsInvalidArgument(status);
  const v1::Error error = ToError(status);
  return !error.limit().empty() && !error.field().empty();
}

std::vector<text::Diagnostic> LocateWarnings(const GraphFile& graph,
                                             const v1::GraphInfo& compiled) {
  std::vector<text::Diagnostic> warnings;
  for (const v1::Problem& problem : compiled.warnings()) {
    warnings.push_back(
        graph.source->Locate(JoinPath(graph.parent, problem.field()), problem.message()));
    warnings.back().warning = true;
  }
  return warnings;
}

}  // namespace posewire
