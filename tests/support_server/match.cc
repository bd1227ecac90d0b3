#include "tests/support_server/match.h"

#include <chrono>
#include <fstream>
#include <sstream>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "client/text/parse.h"

namespace posewire::test {
namespace {

constexpr char kWalkerRig[] = R"(
bones:
  - {name: root}
  - {name: spine, parent: 0, position: [0, 1, 0]}
  - {name: head, parent: 1, position: [0, 0.5, 0]}
  - {name: arm, parent: 1, position: [0.25, 0.25, 0]}
clips:
  - {name: idle, duration: 1}
  - name: walk
    duration: 1
    tracks: {bone: 0, property: position, keys: {times: [0, 1], values: [0, 0, 0, 0, 0, 2]}}
  - name: wave
    duration: 2
    tracks: {bone: 3, property: rotation, keys: {times: [0, 2], values: [0, 0, 0, 1, 0, 0, 0.6, 0.8]}}
)";

constexpr char kWalkerGraph[] = R"(
parameters: {name: speed, float: 0}
clips: {name: walk, notifies: [{name: step, time: 0.25}, {name: step, time: 0.75}]}
montages: {name: wave, slot: action, clip: wave, blend_in: 0.3, blend_out: 0.3}
hitboxes: {name: head, bone: head, sphere: {radius: 0.25}}
lods: {name: far, drop: arm}
nodes:
  - {id: idle, clip: {name: idle}}
  - {id: walk, clip: {name: walk, rate: RATE}}
  - {id: move, blend: {a: idle, b: walk, weight: speed}}
  - {id: action, slot: {source: move}}
output: action
)";

}  // namespace

void Must(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

void ParseRequestYaml(const std::string& yaml, google::protobuf::Message* message) {
  Must(text::ParseInto(yaml, "request", message).status());
}

std::string Outcome(const absl::Status& status) {
  if (status.ok()) return "OK";
  const v1::Error error = ToError(status);
  return absl::StrCat(error.code(), " ", error.reason(), " ", status.message());
}

v1::Rig WalkerRig(int padding) {
  v1::Rig rig = Yaml(kWalkerRig);
  if (padding == 0) return rig;
  v1::Clip& clip = *rig.add_clips();
  clip.set_name("padding");
  clip.set_duration(1000);
  clip.add_curves()->set_name("noise");
  v1::Keys& keys = *clip.mutable_curves(0)->mutable_keys();
  for (int key = 0; key < padding / 8; ++key) {
    keys.add_times(static_cast<float>(key) / 1024);
    keys.add_values(static_cast<float>(key % 7));
  }
  return rig;
}

v1::Graph WalkerGraph(const std::string& rate) {
  return Yaml(absl::StrReplaceAll(kWalkerGraph, {{"RATE", "\"" + rate + "\""}}));
}

v1::GraphInfo UploadWalker(Client& client, const std::string& name, const std::string& rate,
                           int padding) {
  v1::CreateRigRequest rig;
  rig.set_name(name);
  *rig.mutable_rig() = WalkerRig(padding);
  v1::CreateGraphRequest graph;
  graph.set_name(name);
  graph.set_rig(Must(client.UploadRig(rig, nullptr)).id());
  *graph.mutable_graph() = WalkerGraph(rate);
  return Must(client.UploadGraph(graph));
}

bool Eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

void WriteFile(const std::filesystem::path& path, const std::string& bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

std::string ReadFile(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

Match Match::Create(Client& client, const std::string& name, const std::string& more) {
  Must(client.CreateSession(Yaml(absl::Substitute("{name: $0, graph: walker, $1}", name, more))));
  return {client, name};
}

Yaml Match::With(const std::string& fields) const {
  return Yaml(absl::Substitute("{session: $0, $1}", name_, fields));
}

absl::StatusOr<v1::StepResponse> Match::TryStep(const std::string& commands,
                                                const std::string& more) {
  v1::StepResponse reply;
  POSEWIRE_RETURN_IF_ERROR(client_->Step(
      With(absl::Substitute("dt: 0.1, want_hash: true, commands: [$0], $1", commands, more)),
      &reply));
  return reply;
}

v1::StepResponse Match::Step(const std::string& commands, const std::string& more) {
  return Must(TryStep(commands, more));
}

std::string Match::Steps(int count) {
  std::string hash;
  for (int i = 0; i < count; ++i) hash = Step().hash();
  return hash;
}

v1::SessionInfo Match::Info() const { return Must(client_->GetSession(With())); }

std::string Match::Snapshot() const { return Must(client_->SaveSnapshot(With())); }

std::filesystem::path Match::FinishRecording(const std::filesystem::path& file) const {
  WriteFile(file, DownloadRecording(*client_, Must(client_->StopRecording(With())).name()));
  return file;
}

std::string Walkers(int first, int last) {
  std::string commands;
  for (int id = first; id <= last; ++id) {
    absl::SubstituteAndAppend(&commands,
                              "{character: $0, spawn: {}}, {character: $0, set: {speed: 1}}, ", id);
  }
  return commands;
}

std::string DownloadRecording(Client& client, const std::string& name) {
  std::string bytes;
  Must(client.DownloadRecording(Yaml("{recording: " + name + "}"),
                                [&](std::string_view data, uint64_t /*total*/) {
                                  bytes += data;
                                  return absl::OkStatus();
                                }));
  return bytes;
}

}  // namespace posewire::test
