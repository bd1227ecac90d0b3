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

// Null without the flag. It is opened first so that a bad path does not waste a long run.
absl::StatusOr<std::unique_ptr<OutputFile>> OpenIfAsked(const Arguments& arguments,
                                                        const std::string& flag) {
  if (!arguments.Has(flag)) return nullptr;
  DeferInterrupts();
  return OutputFile::Open(arguments.Text(flag));
}

// The last step is always shown, for its hash.
void PrintIfEventful(const Playback& playback) {
  const std::string happenings = HappeningsText(playback.reply());
  if (happenings.empty() && !playback.finished()) return;
  Print("tick " + std::to_string(playback.reply().tick()) + "  " + Fixed(playback.seconds(), 3) +
        " s  hash " + playback.reply().hash() + "\n" + happenings);
}

absl::Status RunScenario(const Arguments& arguments) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::unique_ptr<Client> client, OpenEngine(arguments));
  POSEWIRE_ASSIGN_OR_RETURN(const auto recording, OpenIfAsked(arguments, "--record"));
  POSEWIRE_ASSIGN_OR_RETURN(const auto snapshot, OpenIfAsked(arguments, "--snapshot"));
  ScenarioFile file = ReadScenario(arguments.Text("SCENARIO"));
  file.import = WithImportFlags(arguments, file.import);

  TemporaryResources resources(client.get(), "run");
  POSEWIRE_ASSIGN_OR_RETURN(Playback playback,
                            StartPlaying(file, &resources, recording != nullptr));
  while (!playback.finished()) {
    POSEWIRE_RETURN_IF_ERROR(PlayStep(&playback));
    if (arguments.json()) {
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

Command RunCommand() {
  return {.name = "run",
          .summary = "Play a scenario, and print each step's events and results",
          .details =
              "The output is the same in this process and on a server. With --json it is "
              "one line a step; without, steps in which nothing happens are left out.",
          .flags = {{"SCENARIO", "", "A scenario file, in YAML or JSON", Flag::Count::kOne},
                    {"--record", "FILE", "Also write a recording, for `replay` and `diff`"},
                    {"--snapshot", "FILE", "Also write a snapshot of the session as it ends"},
                    UnitFlag(),
                    UpAxisFlag(),
                    ImportClipFlag(),
                    OptionalServerFlag(),
                    SimdFlag(),
                    JsonFlag()},
          .examples = {"run duel.yaml", "run duel.yaml --server localhost:50051 --json",
                       "run duel.yaml --record duel.pwrec"},
          .run = RunScenario};
}

}  // namespace posewire::cli
