// The subcommands of `sessions` that take commands and queries, written as in a scenario.

#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/cli/report.h"
#include "client/text/parse.h"
#include "client/text/print.h"

namespace posewire::cli {
namespace {

constexpr double kDefaultDt = 1.0 / 60;

template <typename Item>
absl::Status ParseEach(const Arguments& arguments, const std::string& flag,
                       google::protobuf::RepeatedPtrField<Item>* items) {
  for (const std::string& written : arguments.Texts(flag)) {
    POSEWIRE_RETURN_IF_ERROR(text::ParseInto(written, flag, items->Add()).status());
  }
  return absl::OkStatus();
}

absl::Status RunSessionsStep(const Arguments& arguments) {
  const uint64_t repeat = arguments.Whole("--repeat").value_or(1);
  if (repeat == 0) return WrongUsage("--repeat: must be at least 1");
  v1::StepRequest request;
  request.set_session(arguments.Text("SESSION"));
  request.set_sequence(arguments.Whole("--sequence").value_or(0));
  request.set_dt(arguments.Number("--dt").value_or(kDefaultDt));
  request.set_want_hash(true);
  if (const auto tick = arguments.Whole("--rollback-to")) request.set_rollback_to(*tick);
  POSEWIRE_RETURN_IF_ERROR(ParseEach(arguments, "--command", request.mutable_commands()));
  v1::QueryRequest last;
  last.set_session(request.session());
  POSEWIRE_RETURN_IF_ERROR(ParseEach(arguments, "--query", last.mutable_queries()));

  const std::unique_ptr<Client> client = OpenServer(arguments);
  // A malformed query would refuse only the last step, after the others had been applied.
  if (repeat > 1 && !last.queries().empty()) POSEWIRE_RETURN_IF_ERROR(client->Query(last).status());
  v1::StepResponse reply;
  for (uint64_t taken = 0; taken < repeat; ++taken) {
    POSEWIRE_RETURN_IF_ERROR(KeepGoing());
    if (taken + 1 == repeat) *request.mutable_queries() = last.queries();
    POSEWIRE_RETURN_IF_ERROR(client->Step(request, &reply));
    PrintStep(reply, arguments.json());
    for (const v1::Error& error : reply.command_errors()) {
      Tell("warning: " + error.field() + ": " + error.message());
    }
    ShowProgress("Stepping", taken + 1, repeat);
    request.clear_commands();
    request.clear_rollback_to();
    request.set_sequence(reply.sequence() + 1);
  }
  return absl::OkStatus();
}

absl::Status RunSessionsQuery(const Arguments& arguments) {
  v1::QueryRequest request;
  request.set_session(arguments.Text("SESSION"));
  POSEWIRE_RETURN_IF_ERROR(ParseEach(arguments, "QUERY", request.mutable_queries()));
  POSEWIRE_ASSIGN_OR_RETURN(const v1::QueryResponse reply, OpenServer(arguments)->Query(request));
  if (arguments.json()) {
    PrintJson(text::ToJson(reply));
  } else {
    Print("tick " + std::to_string(reply.tick()) + "\n" + ResultsText(reply.results()));
  }
  return absl::OkStatus();
}

absl::Status RunSessionsQueue(const Arguments& arguments) {
  v1::QueueCommandsRequest request;
  request.set_session(arguments.Text("SESSION"));
  POSEWIRE_RETURN_IF_ERROR(ParseEach(arguments, "COMMAND", request.mutable_commands()));
  POSEWIRE_ASSIGN_OR_RETURN(const v1::QueueCommandsResponse reply,
                            OpenServer(arguments)->QueueCommands(request));
  PrintLine(arguments.json() ? text::JsonText(text::ToJson(reply))
                             : "Queued for tick " + std::to_string(reply.tick()) + ".");
  return absl::OkStatus();
}

}  // namespace

Command SessionsStepCommand() {
  return {.name = "step",
          .summary = "Step a session",
          .details =
              "Commands and queries are written as in a scenario. With --repeat, commands go with "
              "the first step and queries with the last.",
          .flags = {SessionArgument(),
                    {"--dt", "SECONDS", "From 0 to 60. Default: 1/60", Flag::Count::kAtMostOne,
                     Flag::Type::kNumber},
                    {"--command", "YAML", "A command. Repeat it for more", Flag::Count::kAny},
                    {"--query", "YAML", "A query. Repeat it for more", Flag::Count::kAny},
                    {"--repeat", "COUNT", "How many steps. Default: 1", Flag::Count::kAtMostOne,
                     Flag::Type::kWhole},
                    {"--sequence", "NUMBER", "The first step's sequence number. Default: the next",
                     Flag::Count::kAtMostOne, Flag::Type::kWhole},
                    {"--rollback-to", "TICK", "First return to this tick", Flag::Count::kAtMostOne,
                     Flag::Type::kWhole},
                    ServerFlag(),
                    JsonFlag()},
          .examples = {"sessions step match --command '{character: 1, spawn: {}}'",
                       "sessions step match --dt 0.1 --repeat 5 --query 'pose: {character: 1}'"},
          .run = RunSessionsStep};
}

Command SessionsQueryCommand() {
  return {.name = "query",
          .summary = "Ask about a session without stepping it",
          .flags = {SessionArgument(),
                    {"QUERY", "", "A query, written as in a scenario", Flag::Count::kAtLeastOne},
                    ServerFlag(),
                    JsonFlag()},
          .examples = {"sessions query match 'pose: {character: 1, bones: head}'"},
          .run = RunSessionsQuery};
}

Command SessionsQueueCommand() {
  return {
      .name = "queue",
      .summary = "Give commands to a session that the server's clock steps",
      .flags = {SessionArgument(),
                {"COMMAND", "", "A command, written as in a scenario", Flag::Count::kAtLeastOne},
                ServerFlag(),
                JsonFlag()},
      .examples = {"sessions queue lobby '{character: 1, spawn: {}}'"},
      .run = RunSessionsQueue};
}

}  // namespace posewire::cli
