#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/cli/report.h"
#include "client/cli/transfers.h"

namespace posewire::cli {
namespace {

struct SnapshotsSaveFlags {
  std::string session;
  std::string file;
  bool json = false;
};

absl::Status RunSnapshotsSave(const SnapshotsSaveFlags& flags, Client& client) {
  DeferInterrupts();
  POSEWIRE_ASSIGN_OR_RETURN(const auto file, OutputFile::Open(flags.file));
  POSEWIRE_ASSIGN_OR_RETURN(const uint64_t size, SaveSnapshotTo(client, flags.session, file.get()));
  PrintWritten(flags.file, size, flags.json);
  return absl::OkStatus();
}

struct SnapshotsRestoreFlags {
  std::string file;
  std::string session;
  bool replace = false;
  std::optional<double> tick_rate;
  bool json = false;
};

absl::Status RunSnapshotsRestore(const SnapshotsRestoreFlags& flags, Client& client) {
  v1::RestoreSnapshotRequest request;
  request.set_session(flags.session);
  request.set_replace(flags.replace);
  if (flags.tick_rate) request.set_tick_rate(*flags.tick_rate);
  return PrintSession(RestoreSnapshotFrom(client, request, flags.file), flags.json);
}

void AddSnapshotsSaveCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(parent, {.name = "save",
                                          .summary = "Write a session to a file",
                                          .examples = {"snapshots save match match.pwsnap"}});
  const auto flags = std::make_shared<SnapshotsSaveFlags>();
  AddSessionArgument(command, flags->session);
  AddArgument(command, "FILE", flags->file, "The file to write")->required();
  SetServerAction(command, flags, RunSnapshotsSave);
}

void AddSnapshotsRestoreCommand(CLI::App& parent) {
  CLI::App& command =
      AddCommand(parent, {.name = "restore",
                          .summary = "Make a session from a file",
                          .details = "A damaged file is refused, and no session changes.",
                          .examples = {"snapshots restore match.pwsnap rematch",
                                       "snapshots restore match.pwsnap --replace"}});
  const auto flags = std::make_shared<SnapshotsRestoreFlags>();
  AddArgument(command, "FILE", flags->file, "A snapshot")->required();
  AddArgument(command, "SESSION", flags->session,
              "The session's name. Default: the one it was saved from");
  AddFlag(command, "--replace", flags->replace, "Take the place of a session of that name");
  AddOption(command, "--tick-rate", "HZ", flags->tick_rate,
            "Of the server's clock; 0 for none. Default: as saved");
  SetServerAction(command, flags, RunSnapshotsRestore);
}

}  // namespace

void AddSnapshotsCommand(CLI::App& parent) {
  CLI::App& group = AddCommandGroup(
      parent, {.name = "snapshots",
               .summary = "Save a server's session to a file, and restore it",
               .details = "A snapshot holds the whole session, with its history, rigs and graphs.",
               .examples = {"snapshots save match match.pwsnap",
                            "snapshots restore match.pwsnap --server standby:50051"}});
  AddSnapshotsSaveCommand(group);
  AddSnapshotsRestoreCommand(group);
}

}  // namespace posewire::cli
