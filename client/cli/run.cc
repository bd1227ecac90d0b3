#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/cli/inputs.h"
#include "client/cli/output_file.h"
#include "client/cli/report.h"
#include "client/cli/transfers.h"
#include "client/render/table.h"

namespace posewire::cli {
namespace {

struct RunFlags {
  std::string scenario;
  std::string record;
  std::string snapshot;
  ImportFlags import;
  ConnectionFlags connection;
  std::string simd;
  bool json = false;
};

// Null without the flag. It is opened first so that a bad path does not waste a long run.
absl::StatusOr<std::unique_ptr<OutputFile>> OpenIfAsked(const std::string& path) {
  if (path.empty()) return nullptr;
  DeferInterrupts();
  return OutputFile::Open(path);
}

// The last step is always shown, for its hash.
void PrintIfEventful(const Playback& playback) {
  const std::string happenings = HappeningsText(playback.reply());
  if (happenings.empty() && !playback.finished()) return;
  Print("tick " + std::to_string(playback.reply().tick()) + "  " + Fixed(playback.seconds(), 3) +
        " s  hash " + playback.reply().hash() + "\n" + happenings);
}

absl::Status RunScenario(const RunFlags& flags) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::unique_ptr<Client> client,
                            OpenEngine(flags.connection, flags.simd));
  POSEWIRE_ASSIGN_OR_RETURN(const auto recording, OpenIfAsked(flags.record));
  POSEWIRE_ASSIGN_OR_RETURN(const auto snapshot, OpenIfAsked(flags.snapshot));
  ScenarioFile file = ReadScenario(flags.scenario);
  file.import = WithImportFlags(flags.import, file.import);

  TemporaryResources resources(client.get(), "run");
  POSEWIRE_ASSIGN_OR_RETURN(Playback playback,
                            StartPlaying(file, &resources, recording != nullptr));
  while (!playback.finished()) {
    POSEWIRE_RETURN_IF_ERROR(PlayStep(&playback));
    if (flags.json) {
      PrintStep(playback.reply(), true);
    } else {
      PrintIfEventful(playback);
    }
  }

  const v1::SessionInfo& session = playback.session();
  if (snapshot != nullptr) {
    POSEWIRE_RETURN_IF_ERROR(SaveSnapshotTo(*client, session.name(), snapshot.get()).status());
  }
  if (recording == nullptr) return absl::OkStatus();
  v1::StopRecordingRequest stop;
  stop.set_session(session.name());
  POSEWIRE_ASSIGN_OR_RETURN(const v1::RecordingInfo recorded, client->StopRecording(stop));
  return DownloadRecordingTo(*client, recorded.name(), recording.get()).status();
}

}  // namespace

void AddRunCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(
      parent,
      {.name = "run",
       .summary = "Play a scenario, and print each step's events and results",
       .details = "The output is the same in this process and on a server. With --json it is "
                  "one line a step; without, steps in which nothing happens are left out.",
       .examples = {"run duel.yaml", "run duel.yaml --server localhost:50051 --json",
                    "run duel.yaml --record duel.pwrec"}});
  const auto flags = std::make_shared<RunFlags>();
  AddArgument(command, "SCENARIO", flags->scenario, "A scenario file, in YAML or JSON")->required();
  AddOption(command, "--record", "FILE", flags->record,
            "Also write a recording, for `replay` and `diff`");
  AddOption(command, "--snapshot", "FILE", flags->snapshot,
            "Also write a snapshot of the session as it ends");
  AddUnitAndAxisOptions(command, flags->import);
  AddImportClipOption(command, flags->import);
  AddOptionalServerOptions(command, flags->connection);
  AddSimdOption(command, flags->simd);
  AddJsonFlag(command, flags->json);
  SetAction(command, [flags] { return RunScenario(*flags); });
}

}  // namespace posewire::cli
