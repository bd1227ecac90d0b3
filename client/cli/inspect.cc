#include <algorithm>
#include <array>

#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/cli/inputs.h"
#include "client/cli/transfers.h"
#include "client/render/inspection.h"
#include "client/text/print.h"

namespace posewire::cli {
namespace {

struct InspectFlags {
  std::string scenario;
  std::optional<uint64_t> tick;
  std::string session;
  std::string snapshot;
  std::optional<uint64_t> character;
  bool cost = false;
  ImportFlags import;
  ConnectionFlags connection;
  bool json = false;
};

absl::Status PrintInspection(const InspectFlags& flags, Client& client,
                             const std::string& session) {
  v1::InspectRequest request;
  request.set_session(session);
  request.set_want_costs(flags.cost);
  if (flags.character) {
    request.set_character(*flags.character);
  } else {
    v1::GetSessionRequest get;
    get.set_session(session);
    POSEWIRE_ASSIGN_OR_RETURN(const v1::SessionInfo info, client.GetSession(get));
    if (info.characters().empty()) {
      return absl::FailedPreconditionError("there is no character at tick " +
                                           std::to_string(info.tick()));
    }
    request.set_character(info.characters(0));
  }
  POSEWIRE_ASSIGN_OR_RETURN(const v1::Inspection inspection, client.Inspect(request));
  Print(flags.json ? text::JsonText(text::ToJson(inspection)) + "\n" : InspectionText(inspection));
  return absl::OkStatus();
}

absl::Status InspectScenario(const InspectFlags& flags) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::unique_ptr<Client> client,
                            OpenEngine(flags.connection, /*simd=*/""));
  ScenarioFile file = ReadScenario(flags.scenario);
  file.import = WithImportFlags(flags.import, file.import);
  TemporaryResources resources(client.get(), "inspect");
  POSEWIRE_ASSIGN_OR_RETURN(Playback playback, StartPlaying(file, &resources));

  const std::optional<uint64_t> tick = flags.tick;
  while (playback.reply().tick() != tick && !playback.finished()) {
    POSEWIRE_RETURN_IF_ERROR(PlayStep(&playback));
  }
  if (tick && playback.reply().tick() != *tick) {
    return InvalidField("--tick",
                        "the scenario ends at tick " + std::to_string(playback.reply().tick()));
  }
  return PrintInspection(flags, *client, playback.session().name());
}

absl::Status InspectSnapshot(const InspectFlags& flags) {
  const std::unique_ptr<Client> client = NewInProcessClient();
  v1::RestoreSnapshotRequest request;
  request.set_tick_rate(0);
  POSEWIRE_ASSIGN_OR_RETURN(const v1::SessionInfo session,
                            RestoreSnapshotFrom(*client, request, flags.snapshot));
  return PrintInspection(flags, *client, session.name());
}

absl::Status RunInspect(const InspectFlags& flags) {
  const std::array given = {!flags.scenario.empty(), !flags.session.empty(),
                            !flags.snapshot.empty()};
  if (std::ranges::count(given, true) != 1)
    return WrongUsage("give one of a scenario, --session and --snapshot");
  if (!flags.scenario.empty()) return InspectScenario(flags);
  if (flags.tick.has_value()) {
    return WrongUsage("--tick is for a scenario; a session is shown as of its latest tick");
  }
  if (!flags.session.empty()) {
    POSEWIRE_ASSIGN_OR_RETURN(const auto client, OpenServer(flags.connection));
    return PrintInspection(flags, *client, flags.session);
  }
  if (!flags.connection.server.empty()) return WrongUsage("--snapshot takes no --server");
  return InspectSnapshot(flags);
}

}  // namespace

void AddInspectCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(
      parent,
      {.name = "inspect",
       .summary = "Show a character's graph as a tree of weights, times and states",
       .details =
           "It also shows parameters, variables, montages, pending blends, why a mask is off, "
           "and the operations that make the pose.",
       .examples = {"inspect duel.yaml --tick 45",
                    "inspect --session match --character 2 --cost"}});
  const auto flags = std::make_shared<InspectFlags>();
  AddArgument(command, "SCENARIO", flags->scenario, "A scenario to play");
  AddOption(command, "--tick", "TICK", flags->tick, "Where to stop it. Default: at its end");
  AddOption(command, "--session", "NAME", flags->session, "Instead, a live session on a server");
  AddOption(command, "--snapshot", "FILE", flags->snapshot, "Instead, a saved session");
  AddOption(command, "--character", "ID", flags->character, "Default: the one with the lowest id");
  AddFlag(command, "--cost", flags->cost, "Also measure the time that each node takes");
  AddUnitAndAxisOptions(command, flags->import);
  AddImportClipOption(command, flags->import);
  AddServerOptions(
      command, flags->connection,
      "Default: this process for a scenario; for a session, as for `posewire sessions`");
  AddJsonFlag(command, flags->json);
  SetAction(command, [flags] { return RunInspect(*flags); });
}

}  // namespace posewire::cli
