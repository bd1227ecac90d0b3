#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/console.h"
#include "client/cli/holdings.h"
#include "client/cli/report.h"
#include "client/render/table.h"
#include "client/text/print.h"
#include "client/text/scalars.h"

namespace posewire::cli {
namespace {

absl::Status RunSessionsCreate(const Arguments& arguments) {
  v1::CreateSessionRequest request;
  request.set_name(arguments.Text("SESSION"));
  request.set_graph(arguments.Text("--graph"));
  if (const auto history = arguments.Number("--history")) {
    request.mutable_options()->set_history(*history);
  }
  request.mutable_options()->set_rollback(arguments.Has("--rollback"));
  request.set_tick_rate(arguments.Number("--tick-rate").value_or(0));
  return PrintSession(OpenServer(arguments)->CreateSession(request), arguments.json());
}

std::vector<std::string> SessionRow(const v1::SessionInfo& session) {
  return {session.name(),
          std::to_string(session.tick()),
          Fixed(session.seconds(), 3),
          std::to_string(session.character_count()),
          session.tick_rate() > 0 ? text::ShortestText(session.tick_rate()) + " Hz" : "-",
          std::to_string(session.watcher_count()),
          session.graph()};
}

absl::Status RunSessionsList(const Arguments& arguments) {
  return ListEach(arguments, "sessions", &Client::ListSessions, &v1::ListSessionsResponse::sessions,
                  Table({"NAME", "TICK", "SECONDS", "CHARACTERS", "CLOCK", "WATCHERS", "GRAPH"}),
                  SessionRow);
}

absl::Status RunSessionsGet(const Arguments& arguments) {
  v1::GetSessionRequest request;
  request.set_session(arguments.Text("SESSION"));
  return PrintSession(OpenServer(arguments)->GetSession(request), arguments.json());
}

absl::Status RunSessionsClock(const Arguments& arguments) {
  v1::SetClockRequest request;
  request.set_session(arguments.Text("SESSION"));
  request.set_tick_rate(arguments.Number("HZ").value_or(0));
  return PrintSession(OpenServer(arguments)->SetClock(request), arguments.json());
}

absl::Status RunSessionsDelete(const Arguments& arguments) {
  return DeleteEach(arguments, "session", [](Client& client, const std::string& name) {
    v1::DeleteSessionRequest request;
    request.set_session(name);
    return client.DeleteSession(request);
  });
}

absl::Status RunSessionsToken(const Arguments& arguments) {
  v1::CreateWatchTokenRequest request;
  request.set_session(arguments.Text("SESSION"));
  if (const auto lifetime = arguments.Number("--lifetime")) request.set_lifetime(*lifetime);
  POSEWIRE_ASSIGN_OR_RETURN(const v1::WatchToken token,
                            OpenServer(arguments)->CreateWatchToken(request));
  if (arguments.json()) {
    PrintJson(text::ToJson(token));
  } else {
    PrintLine(token.token());
  }
  return absl::OkStatus();
}

Command SessionsTokenCommand() {
  return {.name = "token",
          .summary = "Print a token that can watch one session, and do nothing else",
          .flags = {SessionArgument(),
                    {"--lifetime", "SECONDS", "How long it lasts, up to a day. Default: 3600",
                     Flag::Count::kAtMostOne, Flag::Type::kNumber},
                    ServerFlag(),
                    JsonFlag()},
          .examples = {"sessions token match --lifetime 1800 --token-file game.token"},
          .run = RunSessionsToken};
}

Command SessionsCreateCommand() {
  return {.name = "create",
          .summary = "Make a session with no characters",
          .flags = {{"SESSION", "", "Its name. Default: the server makes one up"},
                    {"--graph", "NAME", "The name or id of an uploaded graph", Flag::Count::kOne},
                    {"--history", "SECONDS", "How far back queries can reach. Default: 1",
                     Flag::Count::kAtMostOne, Flag::Type::kNumber},
                    {"--rollback", "", "Let steps return to a tick in that history"},
                    {"--tick-rate", "HZ", "Have the server's own clock step it",
                     Flag::Count::kAtMostOne, Flag::Type::kNumber},
                    ServerFlag(),
                    JsonFlag()},
          .examples = {"sessions create match --graph hero",
                       "sessions create lobby --graph hero --tick-rate 30"},
          .run = RunSessionsCreate};
}

}  // namespace

Command SessionsCommand() {
  return {.name = "sessions",
          .summary = "Create, list, step and delete a server's sessions",
          .examples = {"sessions create match --graph hero",
                       "sessions step match --command '{character: 1, spawn: {}}'",
                       "sessions delete match"},
          .subcommands = {
              SessionsCreateCommand(),
              {.name = "list",
               .summary = "List the sessions",
               .flags = {ServerFlag(), JsonFlag()},
               .examples = {"sessions list"},
               .run = RunSessionsList},
              {.name = "get",
               .summary = "Describe a session, with its hash and its characters",
               .flags = {SessionArgument(), ServerFlag(), JsonFlag()},
               .examples = {"sessions get match"},
               .run = RunSessionsGet},
              SessionsStepCommand(),
              SessionsQueryCommand(),
              {.name = "clock",
               .summary = "Start, change or stop the stepping of a session by the server",
               .flags = {SessionArgument(),
                         {"HZ", "", "Ticks a second; 0 stops the clock", Flag::Count::kOne,
                          Flag::Type::kNumber},
                         ServerFlag(),
                         JsonFlag()},
               .examples = {"sessions clock match 60"},
               .run = RunSessionsClock},
              SessionsQueueCommand(),
              SessionsTokenCommand(),
              {.name = "delete",
               .summary = "Delete sessions",
               .flags = {{"NAME", "", "A session's name", Flag::Count::kAtLeastOne},
                         ServerFlag(),
                         JsonFlag()},
               .examples = {"sessions delete match"},
               .run = RunSessionsDelete},
          }};
}

}  // namespace posewire::cli
