#include "tests/support_server/match.h"

#include "absl/strings/substitute.h"

namespace posewire::test {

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
