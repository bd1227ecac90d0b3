#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/cli/holdings.h"
#include "client/cli/report.h"
#include "client/cli/transfers.h"
#include "client/render/table.h"
#include "client/text/print.h"
#include "core/base/names.h"

namespace posewire::cli {
namespace {

absl::Status PrintRecording(const absl::StatusOr<v1::RecordingInfo>& recording, bool json) {
  if (!recording.ok()) return recording.status();
  if (json) {
    PrintJson(text::ToJson(*recording));
  } else if (recording->session().empty()) {
    PrintLine("Finished " + Quoted(recording->name()) + " (" + ByteSize(recording->size()) + ").");
  } else {
    PrintLine("Recording " + Quoted(recording->session()) + " as " + Quoted(recording->name()) +
              ".");
  }
  return absl::OkStatus();
}

struct RecordingsStartFlags {
  std::string session;
  std::string name;
  bool json = false;
};

absl::Status RunRecordingsStart(const RecordingsStartFlags& flags, Client& client) {
  v1::StartRecordingRequest request;
  request.set_session(flags.session);
  request.set_recording(flags.name);
  return PrintRecording(client.StartRecording(request), flags.json);
}

absl::Status RunRecordingsStop(const SessionFlags& flags, Client& client) {
  v1::StopRecordingRequest request;
  request.set_session(flags.session);
  return PrintRecording(client.StopRecording(request), flags.json);
}

std::vector<std::string> RecordingRow(const v1::RecordingInfo& recording) {
  return {recording.name(), ByteSize(recording.size()), recording.session()};
}

absl::Status RunRecordingsList(const ListFlags& flags, Client& client) {
  return ListEach(flags, client, "recordings", &Client::ListRecordings,
                  &v1::ListRecordingsResponse::recordings, Table({"NAME", "SIZE", "RECORDING"}),
                  RecordingRow);
}

struct RecordingsDownloadFlags {
  std::string name;
  std::string file;
  bool json = false;
};

absl::Status RunRecordingsDownload(const RecordingsDownloadFlags& flags, Client& client) {
  DeferInterrupts();
  POSEWIRE_ASSIGN_OR_RETURN(const auto file, OutputFile::Open(flags.file));
  POSEWIRE_ASSIGN_OR_RETURN(const uint64_t size,
                            DownloadRecordingTo(client, flags.name, file.get()));
  PrintWritten(flags.file, size, flags.json);
  return absl::OkStatus();
}

absl::Status RunRecordingsDelete(const DeleteFlags& flags, Client& client) {
  return DeleteEach(flags, "recording", [&client](const std::string& name) {
    v1::DeleteRecordingRequest request;
    request.set_recording(name);
    return client.DeleteRecording(request);
  });
}

void AddRecordingsStartCommand(CLI::App& parent) {
  CLI::App& command =
      AddCommand(parent, {.name = "start",
                          .summary = "Record a session from now on, in the server's data directory",
                          .examples = {"recordings start match final"}});
  const auto flags = std::make_shared<RecordingsStartFlags>();
  AddSessionArgument(command, flags->session);
  AddArgument(command, "NAME", flags->name,
              "The recording's name. Default: the server makes one up");
  SetServerAction(command, flags, RunRecordingsStart);
}

void AddRecordingsStopCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(parent, {.name = "stop",
                                          .summary = "Finish a session's recording",
                                          .examples = {"recordings stop match"}});
  const auto flags = std::make_shared<SessionFlags>();
  AddSessionArgument(command, flags->session);
  SetServerAction(command, flags, RunRecordingsStop);
}

void AddRecordingsDownloadCommand(CLI::App& parent) {
  CLI::App& command =
      AddCommand(parent, {.name = "download",
                          .summary = "Copy a recording to a file, for `replay` and `diff`",
                          .examples = {"recordings download final final.pwrec"}});
  const auto flags = std::make_shared<RecordingsDownloadFlags>();
  AddArgument(command, "NAME", flags->name, "The recording's name")->required();
  AddArgument(command, "FILE", flags->file, "The file to write")->required();
  SetServerAction(command, flags, RunRecordingsDownload);
}

}  // namespace

void AddRecordingsCommand(CLI::App& parent) {
  CLI::App& group =
      AddCommandGroup(parent, {.name = "recordings",
                               .summary = "Record a server's sessions, and fetch the recordings",
                               .examples = {"recordings start match final", "recordings stop match",
                                            "recordings download final final.pwrec"}});
  AddRecordingsStartCommand(group);
  AddRecordingsStopCommand(group);
  SetServerAction(AddCommand(group, {.name = "list",
                                     .summary = "List the recordings",
                                     .examples = {"recordings list"}}),
                  std::make_shared<ListFlags>(), RunRecordingsList);
  AddRecordingsDownloadCommand(group);
  AddDeleteCommand(group,
                   {.name = "delete",
                    .summary = "Delete finished recordings",
                    .examples = {"recordings delete final"}},
                   "A recording's name", RunRecordingsDelete);
}

}  // namespace posewire::cli
