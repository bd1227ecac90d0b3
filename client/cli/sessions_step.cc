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
absl::Status ParseEach(const std::string& flag, const std::vector<std::string>& texts,
                       google::protobuf::RepeatedPtrField<Item>* items) {
  for (const std::string& written : texts) {
    POSEWIRE_RETURN_IF_ERROR(text::ParseInto(written, flag, items->Add()).status());
  }
  return absl::OkStatus();
}

struct SessionsStepFlags {
  std::string session;
  std::optional<double> dt;
  std::vector<std::string> commands;
  std::vector<std::string> queries;
  std::optional<uint64_t> repeat;
  std::optional<uint64_t> sequence;
  std::optional<uint64_t> rollback_to;
  bool json = false;
};

absl::Status RunSessionsStep(const SessionsStepFlags& flags, Client& client) {
  const uint64_t repeat = flags.repeat.value_or(1);
  if (repeat == 0) return WrongUsage("--repeat: must be at least 1");
  v1::StepRequest request;
  request.set_session(flags.session);
  request.set_sequence(flags.sequence.value_or(0));
  request.set_dt(flags.dt.value_or(kDefaultDt));
  request.set_want_hash(true);
  if (flags.rollback_to) request.set_rollback_to(*flags.rollback_to);
  POSEWIRE_RETURN_IF_ERROR(ParseEach("--command", flags.commands, request.mutable_commands()));
  v1::QueryRequest last;
  last.set_session(request.session());
  POSEWIRE_RETURN_IF_ERROR(ParseEach("--query", flags.queries, last.mutable_queries()));

  // A malformed query would refuse only the last step, after the others had been applied.
  if (repeat > 1 && !last.queries().empty()) POSEWIRE_RETURN_IF_ERROR(client.Query(last).status());
  v1::StepResponse reply;
  for (uint64_t taken = 0; taken < repeat; ++taken) {
    POSEWIRE_RETURN_IF_ERROR(KeepGoing());
    if (taken + 1 == repeat) *request.mutable_queries() = last.queries();
    POSEWIRE_RETURN_IF_ERROR(client.Step(request, &reply));
    PrintStep(reply, flags.json);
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

struct SessionsQueryFlags {
  std::string session;
  std::vector<std::string> queries;
  bool json = false;
};

absl::Status RunSessionsQuery(const SessionsQueryFlags& flags, Client& client) {
  v1::QueryRequest request;
  request.set_session(flags.session);
  POSEWIRE_RETURN_IF_ERROR(ParseEach("QUERY", flags.queries, request.mutable_queries()));
  POSEWIRE_ASSIGN_OR_RETURN(const v1::QueryResponse reply, client.Query(request));
  if (flags.json) {
    PrintJson(text::ToJson(reply));
  } else {
    Print("tick " + std::to_string(reply.tick()) + "\n" + ResultsText(reply.results()));
  }
  return absl::OkStatus();
}

struct SessionsQueueFlags {
  std::string session;
  std::vector<std::string> commands;
  bool json = false;
};

absl::Status RunSessionsQueue(const SessionsQueueFlags& flags, Client& client) {
  v1::QueueCommandsRequest request;
  request.set_session(flags.session);
  POSEWIRE_RETURN_IF_ERROR(ParseEach("COMMAND", flags.commands, request.mutable_commands()));
  POSEWIRE_ASSIGN_OR_RETURN(const v1::QueueCommandsResponse reply, client.QueueCommands(request));
  PrintLine(flags.json ? text::JsonText(text::ToJson(reply))
                       : "Queued for tick " + std::to_string(reply.tick()) + ".");
  return absl::OkStatus();
}

}  // namespace

void AddSessionsStepCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(
      parent,
      {.name = "step",
       .summary = "Step a session",
       .details =
           "Commands and queries are written as in a scenario. With --repeat, commands go with "
           "the first step and queries with the last.",
       .examples = {"sessions step match --command '{character: 1, spawn: {}}'",
                    "sessions step match --dt 0.1 --repeat 5 --query 'pose: {character: 1}'"}});
  const auto flags = std::make_shared<SessionsStepFlags>();
  AddSessionArgument(command, flags->session);
  AddOption(command, "--dt", "SECONDS", flags->dt, "From 0 to 60. Default: 1/60");
  AddOption(command, "--command", "YAML", flags->commands, "A command. Repeat it for more");
  AddOption(command, "--query", "YAML", flags->queries, "A query. Repeat it for more");
  AddOption(command, "--repeat", "COUNT", flags->repeat, "How many steps. Default: 1");
  AddOption(command, "--sequence", "NUMBER", flags->sequence,
            "The first step's sequence number. Default: the next");
  AddOption(command, "--rollback-to", "TICK", flags->rollback_to, "First return to this tick");
  SetServerAction(command, flags, RunSessionsStep);
}

void AddSessionsQueryCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(
      parent, {.name = "query",
               .summary = "Ask about a session without stepping it",
               .examples = {"sessions query match 'pose: {character: 1, bones: head}'"}});
  const auto flags = std::make_shared<SessionsQueryFlags>();
  AddSessionArgument(command, flags->session);
  AddArgument(command, "QUERY", flags->queries, "A query, written as in a scenario")->required();
  SetServerAction(command, flags, RunSessionsQuery);
}

void AddSessionsQueueCommand(CLI::App& parent) {
  CLI::App& command =
      AddCommand(parent, {.name = "queue",
                          .summary = "Give commands to a session that the server's clock steps",
                          .examples = {"sessions queue lobby '{character: 1, spawn: {}}'"}});
  const auto flags = std::make_shared<SessionsQueueFlags>();
  AddSessionArgument(command, flags->session);
  AddArgument(command, "COMMAND", flags->commands, "A command, written as in a scenario")
      ->required();
  SetServerAction(command, flags, RunSessionsQueue);
}

}  // namespace posewire::cli
