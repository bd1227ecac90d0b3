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

absl::Status RunRecordingsStart(const Arguments& arguments) {
  v1::StartRecordingRequest request;
  request.set_session(arguments.Text("SESSION"));
  request.set_recording(arguments.Text("NAME"));
  return PrintRecording(OpenServer(arguments)->StartRecording(request), arguments.json());
}

absl::Status RunRecordingsStop(const Arguments& arguments) {
  v1::StopRecordingRequest request;
  request.set_session(arguments.Text("SESSION"));
  return PrintRecording(OpenServer(arguments)->StopRecording(request), arguments.json());
}

std::vector<std::string> RecordingRow(const v1::RecordingInfo& recording) {
  return {recording.name(), ByteSize(recording.size()), recording.session()};
}

absl::Status RunRecordingsList(const Arguments& arguments) {
  return ListEach(arguments, "recordings", &Client::ListRecordings,
                  &v1::ListRecordingsResponse::recordings, Table({"NAME", "SIZE", "RECORDING"}),
                  RecordingRow);
}

absl::Status RunRecordingsDownload(const Arguments& arguments) {
  DeferInterrupts();
  POSEWIRE_ASSIGN_OR_RETURN(const auto file, OutputFile::Open(arguments.Text("FILE")));
  POSEWIRE_ASSIGN_OR_RETURN(
      const uint64_t size,
      DownloadRecordingTo(*OpenServer(arguments), arguments.Text("NAME"), file.get()));
  PrintWritten(arguments.Text("FILE"), size, arguments.json());
  return absl::OkStatus();
}

absl::Status RunRecordingsDelete(const Arguments& arguments) {
  return DeleteEach(arguments, "recording", [](Client& client, const std::string& name) {
    v1::DeleteRecordingRequest request;
    request.set_recording(name);
    return client.DeleteRecording(request);
  });
}

}  // namespace

Command RecordingsCommand() {
  return {.name = "recordings",
          .summary = "Record a server's sessions, and fetch the recordings",
          .examples = {"recordings start match final", "recordings stop match",
                       "recordings download final final.pwrec"},
          .subcommands = {
              {.name = "start",
               .summary = "Record a session from now on, in the server's data directory",
               .flags = {SessionArgument(),
                         {"NAME", "", "The recording's name. Default: the server makes one up"},
                         ServerFlag(),
                         JsonFlag()},
               .examples = {"recordings start match final"},
               .run = RunRecordingsStart},
              {.name = "stop",
               .summary = "Finish a session's recording",
               .flags = {SessionArgument(), ServerFlag(), JsonFlag()},
               .examples = {"recordings stop match"},
               .run = RunRecordingsStop},
              {.name = "list",
               .summary = "List the recordings",
               .flags = {ServerFlag(), JsonFlag()},
               .examples = {"recordings list"},
               .run = RunRecordingsList},
              {.name = "download",
               .summary = "Copy a recording to a file, for `replay` and `diff`",
               .flags = {{"NAME", "", "The recording's name", Flag::Count::kOne},
                         {"FILE", "", "The file to write", Flag::Count::kOne},
                         ServerFlag(),
                         JsonFlag()},
               .examples = {"recordings download final final.pwrec"},
               .run = RunRecordingsDownload},
              {.name = "delete",
               .summary = "Delete finished recordings",
               .flags = {{"NAME", "", "A recording's name", Flag::Count::kAtLeastOne},
                         ServerFlag(),
                         JsonFlag()},
               .examples = {"recordings delete final"},
               .run = RunRecordingsDelete},
          }};
}

}  // namespace posewire::cli
