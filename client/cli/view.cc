#include <thread>

#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/cli/inputs.h"
#include "client/viewer/file_backend.h"
#include "client/viewer/match_backend.h"
#include "client/viewer/recording_backend.h"
#include "client/viewer/routes.h"

namespace posewire::cli {
namespace {

using ViewBackend = absl::StatusOr<std::unique_ptr<viewer::Backend>>;

struct ViewFlags {
  std::vector<std::filesystem::path> files;
  std::string session;
  ConnectionFlags connection;
  std::optional<uint64_t> port;
  ImportFlags import;
};

// Each asset is a character of its own, whose meshes are all that is used.
absl::StatusOr<std::vector<ImportedRig>> ImportSkins(const ViewFlags& flags,
                                                     const GivenFiles& given) {
  std::vector<ImportedRig> skins;
  for (const std::filesystem::path& asset : given.assets) {
    POSEWIRE_ASSIGN_OR_RETURN(
        skins.emplace_back(),
        ImportAndTell({&asset, 1}, WithImportFlags(flags.import, {.meshes = true})));
  }
  return skins;
}

ViewBackend ViewMatch(const ViewFlags& flags, const GivenFiles& given) {
  if (given.text) {
    return WrongUsage("a match has its own graphs, so give only assets, for their meshes; " +
                      given.text->string() + " is not one");
  }
  POSEWIRE_ASSIGN_OR_RETURN(const RemoteOptions options, ConnectionOptions(flags.connection));
  POSEWIRE_ASSIGN_OR_RETURN(const std::vector<ImportedRig> skins, ImportSkins(flags, given));
  return viewer::OpenMatchBackend(ServerAddress(flags.connection), options, flags.session, skins);
}

ViewBackend ViewRecording(const ViewFlags& flags, const GivenFiles& given) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::vector<ImportedRig> skins, ImportSkins(flags, given));
  POSEWIRE_ASSIGN_OR_RETURN(
      std::unique_ptr<viewer::Backend> backend,
      viewer::OpenRecordingBackend(*given.text, skins, [](uint64_t done, uint64_t total) {
        ShowProgress("Replaying", done, total);
      }));
  for (const std::string& note : backend->Describe().notes) Tell(note);
  return backend;
}

ViewBackend ViewFiles(const ViewFlags& flags, const GivenFiles& given) {
  if (!flags.connection.server.empty()) {
    return WrongUsage("name the match to watch with --session; `posewire sessions list` has them");
  }
  if (!given.text && given.assets.empty()) {
    return WrongUsage(
        "give a graph, a scenario or assets; a recording or a snapshot; or --session, to watch a "
        "match");
  }
  if (given.text && viewer::ArchiveKindOf(*given.text)) return ViewRecording(flags, given);
  std::unique_ptr<viewer::Backend> backend =
      viewer::OpenFileBackend({.text = given.text,
                               .assets = given.assets,
                               .adjust_import =
                                   [&flags](ImportOptions options) {
                                     return WithImportFlags(flags.import, std::move(options));
                                   },
                               .tell = [](const std::string& line) { Tell(line); }});
  if (backend == nullptr) return AlreadyReported();
  return backend;
}

absl::Status RunView(const ViewFlags& flags) {
  const uint64_t port = flags.port.value_or(0);
  if (port > UINT16_MAX) return WrongUsage("--port: must be from 0 to 65535");
  POSEWIRE_ASSIGN_OR_RETURN(const GivenFiles given, SortFiles(flags.files));
  POSEWIRE_ASSIGN_OR_RETURN(
      const std::unique_ptr<viewer::Backend> backend,
      !flags.session.empty() ? ViewMatch(flags, given) : ViewFiles(flags, given));
  DeferInterrupts();
  POSEWIRE_ASSIGN_OR_RETURN(
      const std::unique_ptr<viewer::HttpServer> server,
      viewer::HttpServer::Start(static_cast<uint16_t>(port),
                                [&backend](const viewer::HttpRequest& request) {
                                  return viewer::Route(*backend, request);
                                }));
  PrintLine("Viewing " + backend->Describe().title + " at " + server->url());
  Tell("Open that in a browser, and keep it to yourself. Ctrl-C stops it.");
  while (KeepGoing().ok()) {
    backend->Poll();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return FlushOutput();
}

}  // namespace

void AddViewCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(
      parent,
      {.name = "view",
       .summary = "Show a graph, clips, a recording or a live match in the browser",
       .details = "It serves a page on loopback until you interrupt it. Files reload when you save "
                  "them. A graph that is named alone takes its assets from its folder. A match is "
                  "only ever read.",
       .examples = {"view hero.yaml", "view knight.glb", "view duel.yaml --port 8080",
                    "view match.pwrec hero.glb",
                    "view --server localhost:50051 --session match hero.glb"}});
  const auto flags = std::make_shared<ViewFlags>();
  AddArgument(command, "FILE", flags->files,
              "A graph and its assets, a scenario, or assets alone. With a recording, a snapshot "
              "or a match, the assets "
              "whose meshes its characters wear");
  AddOption(command, "--session", "NAME", flags->session, "Watch this session of a server");
  AddServerOptions(command, flags->connection);
  AddOption(command, "--port", "PORT", flags->port,
            "The page's port on 127.0.0.1. Default: any free one");
  AddUnitAndAxisOptions(command, flags->import);
  AddImportClipOption(command, flags->import);
  SetAction(command, [flags] { return RunView(*flags); });
}

}  // namespace posewire::cli
