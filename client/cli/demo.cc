#include "client/demo/demo.h"

#include <cstdlib>

#include "absl/cleanup/cleanup.h"
#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/cli/demo_story.h"
#include "client/cli/inputs.h"
#include "client/cli/output_file.h"
#include "client/render/table.h"
#include "client/text/source_text.h"

namespace posewire::cli {
namespace {

struct DemoFlags {
  std::string dir;
  bool write_only = false;
  ConnectionFlags connection;
  std::string simd;
};

// A file that someone has edited stays as it is.
absl::Status WriteFiles(const std::vector<DemoFile>& files, const std::filesystem::path& folder) {
  POSEWIRE_RETURN_IF_ERROR(MakeFolder(folder));
  for (const DemoFile& file : files) {
    const std::filesystem::path path = folder / file.name;
    const absl::StatusOr<std::string> present = text::ReadBytes(path);
    if (absl::IsNotFound(present.status())) {
      POSEWIRE_RETURN_IF_ERROR(WriteWholeFile(path, file.contents));
    } else if (!present.ok()) {
      return present.status();
    } else if (*present != file.contents) {
      Tell("note: " + path.string() + " differs from the demo's own, and is kept");
    }
  }
  return absl::OkStatus();
}

absl::Status PlayDemo(const DemoFlags& flags, const std::filesystem::path& folder) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::unique_ptr<Client> client,
                            OpenEngine(flags.connection, flags.simd));
  const ScenarioFile file = ReadScenario(folder / kDemoScenarioName);
  TemporaryResources resources(client.get(), "demo");
  POSEWIRE_ASSIGN_OR_RETURN(Playback playback, StartPlaying(file, &resources));
  PrintLine("A duel, played " + (!flags.connection.server.empty()
                                     ? "over gRPC by the server at " + flags.connection.server + "."
                                     : "in this process."));
  return TellStory(file, *client, &playback);
}

absl::Status PlayDemoInScratchFolder(const DemoFlags& flags) {
  DeferInterrupts();
  std::error_code error;
  std::string folder = std::filesystem::temp_directory_path(error) / "posewire-demo-XXXXXX";
  if (error || mkdtemp(folder.data()) == nullptr) {
    return absl::FailedPreconditionError("cannot make a temporary folder; name one for the demo");
  }
  const absl::Cleanup remove = [&] { std::filesystem::remove_all(folder, error); };
  POSEWIRE_RETURN_IF_ERROR(WriteFiles(DemoFiles(), folder));
  POSEWIRE_RETURN_IF_ERROR(PlayDemo(flags, folder));
  PrintLine("To keep the character, graph and scenario, and change them: posewire demo my-demo");
  return absl::OkStatus();
}

absl::Status RunDemo(const DemoFlags& flags) {
  if (flags.dir.empty()) {
    if (flags.write_only) return WrongUsage("--write-only needs a folder");
    return PlayDemoInScratchFolder(flags);
  }
  const std::filesystem::path folder = flags.dir;
  POSEWIRE_RETURN_IF_ERROR(WriteFiles(DemoFiles(), folder));
  POSEWIRE_RETURN_IF_ERROR(WriteFiles(TourFiles(), folder / "tour"));
  if (!flags.write_only) POSEWIRE_RETURN_IF_ERROR(PlayDemo(flags, folder));

  const auto path = [&](std::string_view name) { return (folder / name).string(); };
  Table next;
  next.Add({"posewire info " + path(kDemoAssetName), "its bones and clips"});
  next.Add({"posewire run " + path(kDemoScenarioName), "every step's events and results"});
  next.Add({"posewire inspect " + path(kDemoScenarioName) + " --tick 108", "inside the graph"});
  next.Add({"posewire view " + path("tour/tour.yaml"), "stairs, a vault, a shield and more"});
  Print("The graph is " + path(kDemoGraphName) + ". Change it, or try:\n" + next.ToString(2));
  return absl::OkStatus();
}

}  // namespace

void AddDemoCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(
      parent,
      {.name = "demo",
       .summary = "Write a character, a graph and a scenario, and play them",
       .details = "Files that are already in the folder are kept, so you can edit them and play "
                  "again.",
       .examples = {"demo", "demo my-demo --server localhost:50051"}});
  const auto flags = std::make_shared<DemoFlags>();
  AddArgument(command, "DIR", flags->dir, "The folder for them. Default: a temporary one");
  AddFlag(command, "--write-only", flags->write_only, "Do not play");
  AddOptionalServerOptions(command, flags->connection);
  AddSimdOption(command, flags->simd);
  SetAction(command, [flags] { return RunDemo(*flags); });
}

}  // namespace posewire::cli
