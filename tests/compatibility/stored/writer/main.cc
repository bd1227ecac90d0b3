// Has this release's server write a new folder for tests/compatibility/stored/releases:
//
//   data/         A data directory. It has a rig and graphs with names; the session `match`, which
//                 is being recorded; the session `clocked`, with a queued command and a graph that
//                 is no longer listed; and `sequel`, a finished recording of how `match` goes on.
//   redis.rdb     The same store, in Redis.
//   match.pwsnap  A snapshot of `match`, with every kind of node and of stored operation.
//   answers/      What the server said of all this.
#include <csignal>
#include <iostream>
#include <set>

#include "absl/strings/str_cat.h"
#include "core/messages/state/stored_form.h"
#include "engine/archive/snapshot.h"
#include "tests/determinism/scenario/long_scenario.h"
#include "tests/support_server/match.h"
#include "tests/support_server/server_process.h"
#include "tests/support_services/services.h"

namespace posewire::test {
namespace {

namespace fs = std::filesystem;

constexpr int kCharacters = 4;

void Require(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error(what);
}

void Upload(Client& client) {
  v1::CreateRigRequest rig = Yaml("{name: hero}");
  *rig.mutable_rig() = LongScenarioRig();
  Must(client.UploadRig(rig, nullptr));
  for (const int variant : {0, 1}) {
    v1::CreateGraphRequest graph = Yaml(
        variant == 0 ? "{rig: hero, name: hero}" : "{rig: hero, name: edited, temporary: true}");
    *graph.mutable_graph() = LongScenarioGraph(variant);
    Must(client.UploadGraph(graph));
  }
  Must(client.NameGraph(Yaml("{name: 'héros/v1 final', graph: hero}")));
}

void PlayOpening(Match& match) {
  match.Step(R"(
      {character: 1, spawn: {}}, {character: 1, set: {speed: 2, side: 0.5, stance: 1}},
      {character: 2, spawn: {apply_root_motion: true}}, {character: 2, set: {speed: 1}},
      {character: 3, spawn: {local_human_player: true}}, {character: 3, set: {speed: 3, side: -1}},
      {character: 4, spawn: {graph: edited}}, {character: 4, set: {speed: 1.5, stance: 2}})");
  match.Steps(2);
  match.Step("{character: 2, set: {down: true}}");
  match.Step(
      "{character: 1, take_pose_snapshot: {name: fallen}}, {character: 4, set_lod: {name: far}}");
  match.Step("{character: 3, play_montage: {name: swing}}, {character: 1, set: {down: true}}");
  match.Step(
      R"({character: 4, move: {position: [1, 0, 2], rotation: [0, 0.6, 0, 0.8], teleport: true}},
      {character: 4, set_mask_weight: {node: layers, mask: 0, weight: 0.9, blend_time: 0.6}})");
  match.Step("{character: 2, set: {down: false}}, {character: 4, play_montage: {name: jolt}}");
}

void PlaySequel(Match& match) {
  match.Step("", "queries: {raycast: {origin: [0, 1.5, -4], direction: [0, 0, 1], tick: 6.5}}");
  match.Step("{character: 2, set: {jump: true}}", "rollback_to: 7");
  match.Step("{character: 3, set_next_section: {montage: swing, section: hold, next: end}}");
  match.Step("{character: 1, set: {down: false}}, {character: 2, swap_graph: {graph: edited}}");
  match.Step("{character: 4, despawn: {}}, {character: 3, stop_montage: {name: swing}}");
  match.Steps(10);
}

void RequireEverythingIn(const std::string& file) {
  const storage::v1::Snapshot snapshot = Must(DecodeSnapshot(file));
  std::set<int> kinds;
  int windows = 0;
  for (const storage::v1::Frame& frame : snapshot.state().frames()) {
    kinds.insert(frame.appearances().kinds().begin(), frame.appearances().kinds().end());
    windows += frame.appearances().window_names_size();
  }
  for (int kind = 1; kind <= storage::v1::OperationKind_MAX; ++kind) {
    Require(kinds.contains(kind), "the history lacks " + storage::v1::OperationKind_Name(kind));
  }
  Require(windows > 0, "the history has no open window");
  Require(!snapshot.state().montage_fields().empty(), "no montage is playing");
}

void KeepHistory(Client& client, const Match& match, const fs::path& answers) {
  const v1::SessionInfo info = match.Info();
  std::string queries;
  for (uint64_t tick = info.oldest_tick(); tick < info.tick(); tick += 2) {
    for (int character = 1; character <= kCharacters; ++character) {
      const std::string whom = absl::StrCat("character: ", character, ", tick: ", tick + 1);
      absl::StrAppend(&queries, "{pose: {", whom,
                      ", space: world, bones: [head, hand, thigh]}}, {curves: {", whom, "}},");
    }
  }
  const v1::QueryRequest request = match.With("queries: [" + queries + "]");
  const v1::QueryResponse response = Must(client.Query(request));
  for (const v1::QueryResult& result : response.results()) {
    Require(!result.has_error(), result.error().message());
  }
  WriteFile(answers / "history_query.binpb", request.SerializeAsString());
  WriteFile(answers / "history.binpb", response.SerializeAsString());
}

// Without what changes as sessions pass between servers.
v1::ListSessionsResponse LastingFacts(v1::ListSessionsResponse list) {
  for (v1::SessionInfo& info : *list.mutable_sessions()) {
    info.clear_epoch();
    info.clear_owner();
    info.clear_incarnation();
  }
  return list;
}

void Fill(Client& client, const fs::path& folder) {
  const fs::path answers = folder / "answers";
  fs::create_directories(answers);
  Upload(client);
  Must(client.CreateSession(Yaml(
      "{name: match, graph: hero, options: {history: 0.4, rollback: true}, recording: whole}")));
  Match match(client, "match");
  PlayOpening(match);
  const std::string snapshot = match.Snapshot();
  RequireEverythingIn(snapshot);
  WriteFile(folder / "match.pwsnap", snapshot);
  KeepHistory(client, match, answers);

  Must(client.RestoreSnapshot(Yaml("{session: sequel}"), snapshot));
  Match sequel(client, "sequel");
  Must(client.StartRecording(sequel.With("recording: sequel")));
  PlaySequel(sequel);
  Must(client.DeleteSession(sequel.With()));

  UploadWalker(client);
  Must(client.CreateSession(Yaml("{name: clocked, graph: walker, tick_rate: 1}")));
  Must(client.QueueCommands(
      Yaml("{session: clocked, request_id: once, commands: {character: 7, spawn: {}}}")));
  Must(client.DeleteGraph(Yaml("{graph: walker}")));

  WriteFile(answers / "rigs.binpb", Must(client.ListRigs({})).SerializeAsString());
  WriteFile(answers / "graphs.binpb", Must(client.ListGraphs({})).SerializeAsString());
  WriteFile(answers / "sessions.binpb",
            LastingFacts(Must(client.ListSessions({}))).SerializeAsString());
}

void FillServer(const std::string& store, const fs::path& folder) {
  const auto server = Must(ServerProcess::Start({"--store", store, "--data-dir", folder / "data"}));
  Fill(*NewRemoteClient(server->address()), folder);
  server->Signal(SIGTERM);
  Require(server->Wait() == 0, server->Log());
}

void WriteRelease(const fs::path& folder) {
  Require(!fs::exists(folder),
          folder.string() + " exists, and what a release stored never changes");
  FillServer("sqlite", folder);
  fs::remove(folder / "data" / "store.lock");

  // Its other files come out the same as those above.
  const ScratchDirectory scratch;
  const auto redis = RedisProcess::Start({"--dir", scratch.path()});
  FillServer(redis->url(), scratch.path());
  Require(redis->Command({"SAVE"}) == "OK", "Redis did not save");
  fs::copy_file(scratch.path() / "dump.rdb", folder / "redis.rdb");
}

}  // namespace
}  // namespace posewire::test

int main(int count, char** arguments) {
  try {
    posewire::test::Require(count == 2, "usage: write-stored NEW_FOLDER");
    posewire::test::WriteRelease(arguments[1]);
  } catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
  }
  return 0;
}
