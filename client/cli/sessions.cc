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

struct SessionsCreateFlags {
  std::string session;
  std::string graph;
  std::optional<double> history;
  bool rollback = false;
  std::optional<double> tick_rate;
  bool json = false;
};

absl::Status RunSessionsCreate(const SessionsCreateFlags& flags, Client& client) {
  v1::CreateSessionRequest request;
  request.set_name(flags.session);
  request.set_graph(flags.graph);
  if (flags.history) request.mutable_options()->set_history(*flags.history);
  request.mutable_options()->set_rollback(flags.rollback);
  request.set_tick_rate(flags.tick_rate.value_or(0));
  return PrintSession(client.CreateSession(request), flags.json);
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

absl::Status RunSessionsList(const ListFlags& flags, Client& client) {
  return ListEach(
      flags, client, "sessions", &Client::ListSessions, &v1::ListSessionsResponse::sessions,
      Table({"NAME", "TICK", "SECONDS", "CHARACTERS", "CLOCK", "WATCHERS", "GRAPH"}), SessionRow);
}

absl::Status RunSessionsGet(const SessionFlags& flags, Client& client) {
  v1::GetSessionRequest request;
  request.set_session(flags.session);
  return PrintSession(client.GetSession(request), flags.json);
}

struct SessionsClockFlags {
  std::string session;
  std::optional<double> tick_rate;
  bool json = false;
};

absl::Status RunSessionsClock(const SessionsClockFlags& flags, Client& client) {
  v1::SetClockRequest request;
  request.set_session(flags.session);
  request.set_tick_rate(flags.tick_rate.value_or(0));
  return PrintSession(client.SetClock(request), flags.json);
}

absl::Status RunSessionsDelete(const DeleteFlags& flags, Client& client) {
  return DeleteEach(flags, "session", [&client](const std::string& name) {
    v1::DeleteSessionRequest request;
    request.set_session(name);
    return client.DeleteSession(request);
  });
}

struct SessionsTokenFlags {
  std::string session;
  std::optional<double> lifetime;
  bool json = false;
};

absl::Status RunSessionsToken(const SessionsTokenFlags& flags, Client& client) {
  v1::CreateWatchTokenRequest request;
  request.set_session(flags.session);
  if (flags.lifetime) request.set_lifetime(*flags.lifetime);
  POSEWIRE_ASSIGN_OR_RETURN(const v1::WatchToken token, client.CreateWatchToken(request));
  if (flags.json) {
    PrintJson(text::ToJson(token));
  } else {
    PrintLine(token.token());
  }
  return absl::OkStatus();
}

void AddSessionsTokenCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(
      parent, {.name = "token",
               .summary = "Print a token that can watch one session, and do nothing else",
               .examples = {"sessions token match --lifetime 1800 --token-file game.token"}});
  const auto flags = std::make_shared<SessionsTokenFlags>();
  AddSessionArgument(command, flags->session);
  AddOption(command, "--lifetime", "SECONDS", flags->lifetime,
            "How long it lasts, up to a day. Default: 3600");
  SetServerAction(command, flags, RunSessionsToken);
}

void AddSessionsCreateCommand(CLI::App& parent) {
  CLI::App& command =
      AddCommand(parent, {.name = "create",
                          .summary = "Make a session with no characters",
                          .examples = {"sessions create match --graph hero",
                                       "sessions create lobby --graph hero --tick-rate 30"}});
  const auto flags = std::make_shared<SessionsCreateFlags>();
  AddArgument(command, "SESSION", flags->session, "Its name. Default: the server makes one up");
  AddOption(command, "--graph", "NAME", flags->graph, "The name or id of an uploaded graph")
      ->required();
  AddOption(command, "--history", "SECONDS", flags->history,
            "How far back queries can reach. Default: 1");
  AddFlag(command, "--rollback", flags->rollback, "Let steps return to a tick in that history");
  AddOption(command, "--tick-rate", "HZ", flags->tick_rate, "Have the server's own clock step it");
  SetServerAction(command, flags, RunSessionsCreate);
}

void AddSessionsGetCommand(CLI::App& parent) {
  CLI::App& command =
      AddCommand(parent, {.name = "get",
                          .summary = "Describe a session, with its hash and its characters",
                          .examples = {"sessions get match"}});
  const auto flags = std::make_shared<SessionFlags>();
  AddSessionArgument(command, flags->session);
  SetServerAction(command, flags, RunSessionsGet);
}

void AddSessionsClockCommand(CLI::App& parent) {
  CLI::App& command = AddCommand(
      parent, {.name = "clock",
               .summary = "Start, change or stop the stepping of a session by the server",
               .examples = {"sessions clock match 60"}});
  const auto flags = std::make_shared<SessionsClockFlags>();
  AddSessionArgument(command, flags->session);
  AddArgument(command, "HZ", flags->tick_rate, "Ticks a second; 0 stops the clock")->required();
  SetServerAction(command, flags, RunSessionsClock);
}

}  // namespace

void AddSessionsCommand(CLI::App& parent) {
  CLI::App& group = AddCommandGroup(
      parent, {.name = "sessions",
               .summary = "Create, list, step and delete a server's sessions",
               .examples = {"sessions create match --graph hero",
                            "sessions step match --command '{character: 1, spawn: {}}'",
                            "sessions delete match"}});
  AddSessionsCreateCommand(group);
  SetServerAction(
      AddCommand(group,
                 {.name = "list", .summary = "List the sessions", .examples = {"sessions list"}}),
      std::make_shared<ListFlags>(), RunSessionsList);
  AddSessionsGetCommand(group);
  AddSessionsStepCommand(group);
  AddSessionsQueryCommand(group);
  AddSessionsClockCommand(group);
  AddSessionsQueueCommand(group);
  AddSessionsTokenCommand(group);
  AddDeleteCommand(
      group,
      {.name = "delete", .summary = "Delete sessions", .examples = {"sessions delete match"}},
      "A session's name", RunSessionsDelete);
}

}  // namespace posewire::cli
