#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/cli/report.h"
#include "client/cli/transfers.h"

namespace posewire::cli {
namespace {

absl::Status RunSnapshotsSave(const Arguments& arguments) {
  DeferInterrupts();
  POSEWIRE_ASSIGN_OR_RETURN(const auto file, OutputFile::Open(arguments.Text("FILE")));
  POSEWIRE_ASSIGN_OR_RETURN(
      const uint64_t size,
      SaveSnapshotTo(*OpenServer(arguments), arguments.Text("SESSION"), file.get()));
  PrintWritten(arguments.Text("FILE"), size, arguments.json());
  return absl::OkStatus();
}

absl::Status RunSnapshotsRestore(const Arguments& arguments) {
  v1::RestoreSnapshotRequest request;
  request.set_session(arguments.Text("SESSION"));
  request.set_replace(arguments.Has("--replace"));
  if (const auto rate = arguments.Number("--tick-rate")) request.set_tick_rate(*rate);
  return PrintSession(RestoreSnapshotFrom(*OpenServer(arguments), request, arguments.Text("FILE")),
                      arguments.json());
}

}  // namespace

Command SnapshotsCommand() {
  return {
      .name = "snapshots",
      .summary = "Save a server's session to a file, and restore it",
      .details = "A snapshot holds the whole session, with its history, rigs and graphs.",
      .examples = {"snapshots save match match.pwsnap",
                   "snapshots restore match.pwsnap --server standby:50051"},
      .subcommands = {
          {.name = "save",
           .summary = "Write a session to a file",
           .flags = {SessionArgument(),
                     {"FILE", "", "The file to write", Flag::Count::kOne},
                     ServerFlag(),
                     JsonFlag()},
           .examples = {"snapshots save match match.pwsnap"},
           .run = RunSnapshotsSave},
          {.name = "restore",
           .summary = "Make a session from a file",
           .details = "A damaged file is refused, and no session changes.",
           .flags = {{"FILE", "", "A snapshot", Flag::Count::kOne},
                     {"SESSION", "", "The session's name. Default: the one it was saved from"},
                     {"--replace", "", "Take the place of a session of that name"},
                     {"--tick-rate", "HZ", "Of the server's clock; 0 for none. Default: as saved",
                      Flag::Count::kAtMostOne, Flag::Type::kNumber},
                     ServerFlag(),
                     JsonFlag()},
           .examples = {"snapshots restore match.pwsnap rematch",
                        "snapshots restore match.pwsnap --replace"},
           .run = RunSnapshotsRestore},
      }};
}

}  // namespace posewire::cli
