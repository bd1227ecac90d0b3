#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "client/cli/commands.h"
#include "client/cli/console.h"
#include "client/cli/inputs.h"
#include "client/cli/output_file.h"
#include "client/import/folders.h"
#include "client/render/file_schema.h"
#include "client/render/table.h"
#include "client/starter/clip_choice.h"
#include "client/starter/starter.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "core/base/utf8.h"

namespace posewire::cli {
namespace {

struct InitFlags {
  std::vector<std::filesystem::path> files;
  std::string out;
  std::string name;
  bool force = false;
  ImportFlags import;
  bool json = false;
};

struct StarterFile {
  std::filesystem::path path;
  std::string contents;
};

absl::StatusOr<std::vector<std::filesystem::path>> AssetsAndFolders(const InitFlags& flags) {
  std::vector<std::filesystem::path> assets;
  for (const std::filesystem::path& given : flags.files) {
    std::vector<std::filesystem::path> found = {given};
    if (std::error_code ignored; std::filesystem::is_directory(given, ignored)) {
      POSEWIRE_ASSIGN_OR_RETURN(found, AssetsInFolder(given));
    }
    for (const std::filesystem::path& file : found) {
      const auto is_file = [&](const std::filesystem::path& other) {
        std::error_code ignored;
        return std::filesystem::equivalent(file, other, ignored);
      };
      if (std::ranges::none_of(assets, is_file)) assets.push_back(file);
    }
  }
  return assets;
}

// Relative, so that a project can be moved, unless the two share no folder but the root. The file
// keeps its own name even if it is a link, since clips may be named after it.
std::string PathFrom(const std::filesystem::path& folder, const std::filesystem::path& file) {
  const auto real = [](const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path / ".", ignored),
                                             ignored);
  };
  const std::filesystem::path from = real(folder);
  const std::filesystem::path to = real(file.parent_path()) / file.filename();
  const auto shared = std::ranges::mismatch(from, to).in1;
  return std::distance(from.begin(), shared) > 1 ? to.lexically_relative(from) : to;
}

absl::Status NotUtf8(const std::filesystem::path& path) {
  return absl::InvalidArgumentError(path.string() +
                                    ": a scenario can name only paths that are UTF-8; rename it");
}

bool IsTaken(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
}

// None takes its place until all have been written.
absl::Status WriteTogether(const std::filesystem::path& folder,
                           std::span<const StarterFile> files) {
  POSEWIRE_RETURN_IF_ERROR(MakeFolder(folder));
  DeferInterrupts();
  std::vector<std::unique_ptr<OutputFile>> drafts;
  for (const StarterFile& file : files) {
    POSEWIRE_ASSIGN_OR_RETURN(drafts.emplace_back(), OutputFile::Open(file.path));
    POSEWIRE_RETURN_IF_ERROR(drafts.back()->Write(file.contents));
  }
  for (const auto& draft : drafts) POSEWIRE_RETURN_IF_ERROR(draft->Commit());
  return absl::OkStatus();
}

std::string ShellWord(const std::filesystem::path& path) {
  std::string word = (path.string().starts_with('-') ? "./" : "") + path.string();
  const bool plain = std::ranges::all_of(word, [](unsigned char c) {
    return absl::ascii_isalnum(c) || c > 0x7F ||
           std::string_view("_-./").find(static_cast<char>(c)) != std::string_view::npos;
  });
  return plain ? word : "'" + absl::StrReplaceAll(word, {{"'", R"('\'')"}}) + "'";
}

void PrintStarter(const StarterPlan& plan, const std::filesystem::path& graph,
                  const std::filesystem::path& scenario) {
  Table made;
  if (!plan.idle.empty()) made.Add({"at rest", plan.idle});
  for (const Gait& gait : plan.gaits) {
    made.Add({absl::StrCat("at ", gait.speed, " m/s"),
              gait.clip + (gait.measured ? "" : " (its speed is a guess)")});
  }
  made.Add({"on command", Counted(plan.montages.size(), "montage")});
  made.Add({"hitboxes", absl::StrCat(plan.proposal.hitboxes.size(), ", fitted to the ",
                                     plan.proposal.fitted_to_mesh ? "mesh" : "bones")});
  Table next;
  next.Add({"posewire run " + ShellWord(scenario), "plays it, and fires a rewound shot"});
  next.Add({"posewire view " + ShellWord(scenario), "shows it in your browser"});
  Print("Wrote the graph " + graph.string() + ":\n" + made.ToString(2) + "and the scenario " +
        scenario.string() + ". Next:\n" + next.ToString(2));
}

absl::Status RunInit(const InitFlags& flags) {
  if (flags.name.find('/') != std::string::npos) {
    return WrongUsage("--name is a file's name; give its folder with --out");
  }
  POSEWIRE_ASSIGN_OR_RETURN(const std::vector<std::filesystem::path> assets,
                            AssetsAndFolders(flags));
  const std::string name = !flags.name.empty() ? flags.name : assets[0].stem().string();
  const std::filesystem::path folder = flags.out;
  const std::filesystem::path graph = folder / (name + ".yaml");
  const std::filesystem::path scenario = folder / (name + ".scenario.yaml");
  for (const std::filesystem::path& path : {graph, scenario}) {
    if (!IsTaken(path) || flags.force) continue;
    return absl::AlreadyExistsError(path.string() + " exists already, so nothing was written; " +
                                    "give another --name or --out, or --force to replace it");
  }

  StarterSources sources{.graph = graph.filename().string(),
                         .import = WithImportFlags(flags.import, {.meshes = true})};
  for (const std::filesystem::path& asset : assets) {
    sources.assets.push_back(PathFrom(folder, asset));
    if (!IsUtf8(sources.assets.back()) || !IsUtf8(name)) return NotUtf8(asset);
  }
  POSEWIRE_ASSIGN_OR_RETURN(ImportedRig imported, ImportAssets(assets, sources.import));
  PrepareRawClips(sources.assets, sources.import, imported);
  TellOfImport(imported);
  for (std::filesystem::path& map : sources.import.role_maps) {
    if (!IsUtf8(PathFrom(folder, map))) return NotUtf8(map);
    map = PathFrom(folder, map);
  }
  POSEWIRE_ASSIGN_OR_RETURN(const Starter starter, MakeStarter(imported, sources));

  std::vector<StarterFile> files = {{graph, starter.graph}, {scenario, starter.scenario}};
  for (StarterFile schema : {StarterFile{folder / kGraphSchemaName, GraphSchema()},
                             StarterFile{folder / kScenarioSchemaName, ScenarioSchema()}}) {
    if (!IsTaken(schema.path) || flags.force) {
      files.push_back(std::move(schema));
    } else if (text::ReadBytes(schema.path).value_or("") != schema.contents) {
      Tell("note: " + schema.path.string() + " is not this version's schema, and is kept");
    }
  }
  POSEWIRE_RETURN_IF_ERROR(WriteTogether(folder, files));
  if (flags.json) {
    PrintJson({{"graph", graph.string()}, {"scenario", scenario.string()}});
  } else {
    PrintStarter(starter.plan, graph, scenario);
  }
  return absl::OkStatus();
}

}  // namespace

void AddInitCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(
      parent,
      {.name = "init",
       .summary = "Write a working graph and scenario for your character",
       .details =
           "It writes NAME.yaml, NAME.scenario.yaml and the schemas that give editors "
           "completion. Clips named like an idle, a walk and a run are blended by speed, and "
           "the others become montages. Raw motion capture is moved to the origin and looped.",
       .examples = {"init knight.glb", "init mixamo-downloads --name soldier --out animation",
                    "init body.glb takes",
                    "init mocap.bvh --unit 0.0254 --import-clip walk=mocap@1.2:2.35"}});
  const auto flags = std::make_shared<InitFlags>();
  AddArgument(command, "FILE", flags->files,
              "Assets, the first of which gives the skeleton; or a folder of them, in which "
              "the skinned character does")
      ->required();
  AddOption(command, "--out", "DIR", flags->out,
            "The folder to write to. Default: the current one");
  AddOption(command, "--name", "NAME", flags->name,
            "Default: the first asset's, without its extension");
  AddFlag(command, "--force", flags->force, "Replace files that exist");
  AddUnitAndAxisOptions(command, flags->import);
  AddImportClipOption(command, flags->import);
  AddJsonFlag(command, flags->json);
  SetAction(command, [flags] { return RunInit(*flags); });
}

}  // namespace posewire::cli
