#include "client/scenario/file/scenario_file.h"

#include <algorithm>

#include "client/scenario/file/steps.h"
#include "client/text/parse.h"
#include "client/text/syntax_tree.h"
#include "core/base/names.h"
#include "core/base/status.h"

namespace posewire {
namespace {

namespace fs = std::filesystem;

// Whether more of the top-level keys are a scenario's than a graph's.
bool LooksLikeScenario(std::string_view bytes) {
  const auto syntax = text::ReadDocument(bytes).syntax;
  const auto* root = std::get_if<text::SyntaxRef>(&syntax);
  if (root == nullptr) return true;
  const auto keys_of = [root](const google::protobuf::Descriptor* type) {
    return std::ranges::count_if((*root)->members, [type](const auto& member) {
      return type->FindFieldByName(member.key->scalar) != nullptr;
    });
  };
  if ((*root)->Find("include") || (*root)->Find("subgraphs"))
    return (*root)->Find("steps") != nullptr;
  return keys_of(scenario::v1::Scenario::descriptor()) >= keys_of(v1::Graph::descriptor());
}

class ScenarioReader {
 public:
  explicit ScenarioReader(const fs::path& path) : path_(path) {}

  ScenarioFile Read(bool graph_will_do, std::span<const fs::path> assets) && {
    const absl::StatusOr<std::string> bytes = text::ReadBytes(path_);
    if (!bytes.ok()) return {.errors = {{.message = std::string(bytes.status().message())}}};
    if (LooksLikeScenario(*bytes)) {
      ReadWhole(*bytes, assets);
    } else if (graph_will_do) {
      GraphFile graph{.name = std::string(kMainGraphName),
                      .assets = {assets.begin(), assets.end()}};
      file_.source = graph.source =
          Keep(text::ParseInto(*bytes, path_.string(), &graph.graph, text::Includes::kRead));
      file_.graphs.push_back(std::move(graph));
    } else {
      file_.errors.push_back({.file = path_.string(),
                              .message =
                                  "this is a graph, not a scenario; a scenario has `assets`, "
                                  "`graph` and `steps`"});
    }
    text::SortDiagnostics(&file_.errors);
    return std::move(file_);
  }

 private:
  void ReadWhole(std::string_view bytes, std::span<const fs::path> given_assets) {
    file_.source =
        Keep(text::ParseInto(bytes, path_.string(), &file_.message, text::Includes::kRead));
    const scenario::v1::Scenario& message = file_.message;
    // A part that is missing may only be misspelled, which has been said already.
    complete_ = file_.errors.empty();

    const std::vector<fs::path> assets =
        given_assets.empty() ? Assets(message.assets(), "assets")
                             : std::vector(given_assets.begin(), given_assets.end());
    if (assets.empty() && complete_) Fail("assets", "name at least one asset file");
    file_.import = ReadImport(message.import(), "import");
    AddGraph({.name = std::string(kMainGraphName), .assets = assets}, message.graph(), "graph");
    for (int i = 0; i < message.graphs_size(); ++i) {
      const scenario::v1::NamedGraph& named = message.graphs(i);
      const std::string path = ItemPath("graphs", i);
      // These are not read, since aliases can repeat one many thousands of times.
      if (named.name().empty()) {
        if (complete_) Fail(path, "needs a name");
        continue;
      }
      if (names_.Find(named.name())) {
        Fail(path + ".name", "there is already a graph " + Quoted(named.name()));
        continue;
      }
      GraphFile graph{.name = named.name(), .assets = assets};
      if (!named.assets().empty()) graph.assets = Assets(named.assets(), path + ".assets");
      if (named.has_import()) {
        graph.import_path = path + ".import";
        graph.import = ReadImport(named.import(), graph.import_path);
      }
      AddGraph(std::move(graph), named.graph(), path + ".graph");
    }
    ReadSteps(names_, &file_);
  }

  ImportOptions ReadImport(const scenario::v1::Import& import, const std::string& path) {
    ImportOptions options;
    if (import.has_unit() && import.unit() <= 0) Fail(path + ".unit", "must be above 0");
    if (import.unit() > 0) options.metres_per_unit = import.unit();
    if (import.up_axis() == scenario::v1::AXIS_X) options.up_axis = UpAxis::kX;
    if (import.up_axis() == scenario::v1::AXIS_Y) options.up_axis = UpAxis::kY;
    if (import.up_axis() == scenario::v1::AXIS_Z) options.up_axis = UpAxis::kZ;
    for (const scenario::v1::ImportedClip& clip : import.clips()) {
      options.clips.push_back({clip.name(), clip.source(), clip.start()});
      if (clip.has_end()) options.clips.back().end = clip.end();
    }
    options.role_maps = Assets(import.roles(), path + ".roles");
    for (const scenario::v1::Capture& capture : import.captures()) {
      options.captures.push_back({capture.clip(), capture.loop()});
    }
    return options;
  }

  std::vector<fs::path> Assets(const google::protobuf::RepeatedPtrField<std::string>& written,
                               const std::string& path) {
    std::vector<fs::path> assets;
    for (int i = 0; i < written.size(); ++i) {
      assets.push_back(text::ResolvePath(path_, written[i]));
      if (std::error_code ignored; !fs::exists(assets.back(), ignored)) {
        Fail(ItemPath(path, i), "there is no file " + assets.back().string());
      }
    }
    return assets;
  }

  void AddGraph(GraphFile graph, const scenario::v1::GraphSource& source, const std::string& path) {
    names_.Add(graph.name);
    if (source.has_definition()) {
      graph.graph = source.definition();
      graph.source = file_.source;
      graph.parent = path + ".definition";
    } else if (source.has_path()) {
      const fs::path graph_path = text::ResolvePath(path_, source.path());
      const absl::StatusOr<std::string> bytes = text::ReadBytes(graph_path);
      if (!bytes.ok()) {
        Fail(path, std::string(bytes.status().message()));
        return;
      }
      graph.source =
          Keep(text::ParseInto(*bytes, graph_path.string(), &graph.graph, text::Includes::kRead));
    } else {
      if (complete_) Fail(path, "give the path of a graph file, or the graph itself");
      return;
    }
    file_.graphs.push_back(std::move(graph));
  }

  std::shared_ptr<const text::SourceMap> Keep(text::Parsed parsed) {
    file_.errors.insert(file_.errors.end(), parsed.errors.begin(), parsed.errors.end());
    return std::make_shared<const text::SourceMap>(std::move(parsed.source));
  }

  void Fail(std::string_view path, std::string_view message) {
    text::AddError(file_.source->Locate(path, message), &file_.errors);
  }

  const fs::path& path_;
  ScenarioFile file_;
  NameTable names_;
  bool complete_ = false;
};

}  // namespace

ImportOptions ImportOptionsOf(const ScenarioFile& file, const GraphFile& graph) {
  ImportOptions options = graph.import.value_or(file.import);
  options.meshes = file.import.meshes;
  options.progress = file.import.progress;
  options.retarget_progress = file.import.retarget_progress;
  const bool other_assets = graph.assets != file.graphs.front().assets;
  if (!graph.import && other_assets) {
    options.clips.clear();
    options.role_maps.clear();
    options.captures.clear();
  }
  return options;
}

ScenarioFile ReadScenario(const fs::path& path) { return ScenarioReader(path).Read(false, {}); }

ScenarioFile ReadScenarioOrGraph(const fs::path& path, std::span<const fs::path> assets) {
  return ScenarioReader(path).Read(true, assets);
}

}  // namespace posewire
