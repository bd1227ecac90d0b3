#include <thread>

#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/cli/inputs.h"
#include "client/viewer/file_backend.h"
#include "client/viewer/match_backend.h"
#include "client/viewer/routes.h"

namespace posewire::cli {
namespace {

using ViewBackend = absl::StatusOr<std::unique_ptr<viewer::Backend>>;

ViewBackend ViewMatch(const Arguments& arguments, const GivenFiles& given) {
  if (given.text) {
    return WrongUsage("a match has its own graphs, so give only assets, for their meshes; " +
                      given.text->string() + " is not one");
  }
  std::vector<ImportedRig> skins;
  for (const std::filesystem::path& asset : given.assets) {
    POSEWIRE_ASSIGN_OR_RETURN(
        skins.emplace_back(),
        ImportAndTell({&asset, 1}, WithImportFlags(arguments, {.meshes = true})));
  }
  return viewer::OpenMatchBackend(OpenServer(arguments), ServerAddress(arguments),
                                  arguments.Text("--session"), skins);
}

ViewBackend ViewFiles(const Arguments& arguments, const GivenFiles& given) {
  if (arguments.Has("--server")) {
    return WrongUsage("name the match to watch with --session; `posewire sessions list` has them");
  }
  if (!given.text && given.assets.empty()) {
    return WrongUsage("give a graph, a scenario or assets; or --session, to watch a match");
  }
  std::unique_ptr<viewer::Backend> backend =
      viewer::OpenFileBackend({.text = given.text,
                               .assets = given.assets,
                               .adjust_import =
                                   [&arguments](ImportOptions options) {
                                     return WithImportFlags(arguments, std::move(options));
                                   },
                               .tell = [](const std::string& line) { Tell(line); }});
  if (backend == nullptr) return AlreadyReported();
  return backend;
}

absl::Status RunView(const Arguments& arguments) {
  const uint64_t port = arguments.Whole("--port").value_or(0);
  if (port > UINT16_MAX) return WrongUsage("--port: must be from 0 to 65535");
  POSEWIRE_ASSIGN_OR_RETURN(const GivenFiles given, SortFiles(arguments));
  POSEWIRE_ASSIGN_OR_RETURN(
      const std::unique_ptr<viewer::Backend> backend,
      arguments.Has("--session") ? ViewMatch(arguments, given) : ViewFiles(arguments, given));
  DeferInterrupts();
  POSEWIRE_ASSIGN_OR_RETURN(
      const std::unique_ptr<viewer::HttpServer> server,
      viewer::HttpServer::Start(static_cast<uint16_t>(port),
                                [&backend](const viewer::HttpRequest& request) {
                                  return viewer::Route(*backend, request);
                                }));
  PrintLine("Viewing " + backend->Describe().title + " at " + server->url());
  Tell("Open that in a browser. Ctrl-C stops it.");
  while (KeepGoing().ok()) {
    backend->Poll();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return FlushOutput();
}

}  // namespace

Command ViewCommand() {
  return {
      .name = "view",
      .summary = "Show a graph, a character or a live match in the browser",
      .details =
          "It serves a page on loopback until you interrupt it. Files reload when you save "
          "them. A graph that is named alone takes its assets from its folder. A match is "
          "only ever read.",
      .flags = {{"FILE", "",
                 "A graph and its assets, a scenario, or assets alone. For a match, the assets "
                 "whose meshes its characters wear",
                 Flag::Count::kAny},
                {"--session", "NAME", "Watch this session of a server"},
                ServerFlag([](const Arguments& arguments) { return arguments.Has("--session"); }),
                {"--port", "PORT", "The page's port on 127.0.0.1. Default: any free one",
                 Flag::Count::kAtMostOne, Flag::Type::kWhole},
                UnitFlag(),
                UpAxisFlag(),
                ImportClipFlag()},
      .examples = {"view hero.yaml", "view knight.glb", "view duel.yaml --port 8080",
                   "view --server localhost:50051 --session match hero.glb"},
      .run = RunView};
}

}  // namespace posewire::cli
