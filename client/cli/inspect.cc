#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/cli/inputs.h"
#include "client/cli/transfers.h"
#include "client/render/inspection.h"
#include "client/text/print.h"

namespace posewire::cli {
namespace {

absl::Status PrintInspection(const Arguments& arguments, Client& client,
                             const std::string& session) {
  v1::InspectRequest request;
  request.set_session(session);
  request.set_want_costs(arguments.Has("--cost"));
  if (const auto character = arguments.Whole("--character")) {
    request.set_character(*character);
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
  Print(arguments.json() ? text::JsonText(text::ToJson(inspection)) + "\n"
                         : InspectionText(inspection));
  return absl::OkStatus();
}

absl::Status InspectScenario(const Arguments& arguments) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::unique_ptr<Client> client, OpenEngine(arguments));
  ScenarioFile file = ReadScenario(arguments.Text("SCENARIO"));
  file.import = WithImportFlags(arguments, file.import);
  TemporaryResources resources(client.get(), "inspect");
  POSEWIRE_ASSIGN_OR_RETURN(Playback playback, StartPlaying(file, &resources));

  const std::optional<uint64_t> tick = arguments.Whole("--tick");
  while (playback.reply().tick() != tick && !playback.finished()) {
    POSEWIRE_RETURN_IF_ERROR(PlayStep(&playback));
  }
  if (tick && playback.reply().tick() != *tick) {
    return InvalidField("--tick",
                        "the scenario ends at tick " + std::to_string(playback.reply().tick()));
  }
  return PrintInspection(arguments, *client, playback.session().name());
}

absl::Status InspectSnapshot(const Arguments& arguments) {
  const std::unique_ptr<Client> client = NewInProcessClient();
  v1::RestoreSnapshotRequest request;
  request.set_tick_rate(0);
  POSEWIRE_ASSIGN_OR_RETURN(const v1::SessionInfo session,
                            RestoreSnapshotFrom(*client, request, arguments.Text("--snapshot")));
  return PrintInspection(arguments, *client, session.name());
}

bool InspectsOnServer(const Arguments& arguments) {
  return arguments.Has("--server") || arguments.Has("--session");
}

absl::Status RunInspect(const Arguments& arguments) {
  int subjects = 0;
  for (const char* flag : {"SCENARIO", "--session", "--snapshot"})
    subjects += arguments.Has(flag) ? 1 : 0;
  if (subjects != 1) return WrongUsage("give one of a scenario, --session and --snapshot");
  if (arguments.Has("SCENARIO")) return InspectScenario(arguments);
  if (arguments.Has("--tick")) {
    return WrongUsage("--tick is for a scenario; a session is shown as of its latest tick");
  }
  if (arguments.Has("--session")) {
    return PrintInspection(arguments, *OpenServer(arguments), arguments.Text("--session"));
  }
  if (arguments.Has("--server")) return WrongUsage("--snapshot takes no --server");
  return InspectSnapshot(arguments);
}

}  // namespace

Command InspectCommand() {
  return {
      .name = "inspect",
      .summary = "Show a character's graph as a tree of weights, times and states",
      .details =
          "It also shows parameters, variables, montages, pending blends, why a mask is off, "
          "and the operations that make the pose.",
      .flags =
          {{"SCENARIO", "", "A scenario to play"},
           {"--tick", "TICK", "Where to stop it. Default: at its end", Flag::Count::kAtMostOne,
            Flag::Type::kWhole},
           {"--session", "NAME", "Instead, a live session on a server"},
           {"--snapshot", "FILE", "Instead, a saved session"},
           {"--character", "ID", "Default: the one with the lowest id", Flag::Count::kAtMostOne,
            Flag::Type::kWhole},
           {"--cost", "", "Also measure the time that each node takes"},
           UnitFlag(),
           UpAxisFlag(),
           ImportClipFlag(),
           {.name = "--server",
            .value = "HOST:PORT",
            .help =
                "Default: this process for a scenario; for a session, as for `posewire sessions`",
            .calls_server = InspectsOnServer},
           JsonFlag()},
      .examples = {"inspect duel.yaml --tick 45", "inspect --session match --character 2 --cost"},
      .run = RunInspect};
}

}  // namespace posewire::cli
