// A program of SDK 1.0.0 that uses all that its headers declare.
//
// usage: sdk_game [HOST:PORT TOKEN], beside a folder `content` that holds graph.yaml for
// walker.gltf

#include <posewire/client.h>
#include <posewire/error.h>
#include <posewire/poses.h>
#include <posewire/preload.h>

#include <cmath>
#include <cstddef>
#include <iostream>
#include <source_location>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace {

namespace v1 = posewire::v1;
using absl::Status;
using absl::StatusOr;
using posewire::BoneMatrix;
using posewire::BoneTransform;
using posewire::Client;

// Arrays of bones may be copied as floats.
static_assert(std::is_trivially_copyable_v<BoneTransform> && sizeof(BoneTransform) == 52);
static_assert(offsetof(BoneTransform, position) == 0 && offsetof(BoneTransform, rotation) == 12);
static_assert(offsetof(BoneTransform, scale) == 28 && offsetof(BoneTransform, own_scale) == 40);
static_assert(std::is_trivially_copyable_v<BoneMatrix> && sizeof(BoneMatrix) == 48);
static_assert(offsetof(BoneMatrix, axes) == 0 && offsetof(BoneMatrix, position) == 36);

void Expect(bool holds, std::source_location where = std::source_location::current()) {
  if (!holds) throw std::runtime_error("line " + std::to_string(where.line()) + " does not hold");
}

void Must(const Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

template <typename Value>
Value Must(StatusOr<Value> result) {
  Must(result.status());
  return *std::move(result);
}

std::string ReasonOf(const Status& status) { return posewire::ErrorOf(status).reason(); }

template <typename Request>
Request ForMatch() {
  Request request;
  request.set_session("match");
  return request;
}

class EndedWatch final : public posewire::WatchStream {
 public:
  StatusOr<bool> Next(v1::WatchResponse* /*update*/) override { return false; }
  void Cancel() override {}
};

// Never made: a game's own wrapper must go on overriding these.
class Wrapper : public Client {
 public:
  Status CheckHealth() override = 0;
  StatusOr<v1::ServerInfo> GetServerInfo() override = 0;
  StatusOr<v1::WatchToken> CreateWatchToken(const v1::CreateWatchTokenRequest&) override = 0;
  StatusOr<v1::RigInfo> UploadRig(const v1::CreateRigRequest&,
                                  const posewire::TransferProgress&) override = 0;
  StatusOr<v1::RigInfo> GetRig(const v1::GetRigRequest&) override = 0;
  StatusOr<v1::ListRigsResponse> ListRigs(const v1::ListRigsRequest&) override = 0;
  Status NameRig(const v1::NameRigRequest&) override = 0;
  Status DeleteRig(const v1::DeleteRigRequest&) override = 0;
  StatusOr<v1::GraphInfo> UploadGraph(const v1::CreateGraphRequest&) override = 0;
  StatusOr<v1::GraphInfo> GetGraph(const v1::GetGraphRequest&) override = 0;
  StatusOr<v1::ListGraphsResponse> ListGraphs(const v1::ListGraphsRequest&) override = 0;
  Status NameGraph(const v1::NameGraphRequest&) override = 0;
  Status DeleteGraph(const v1::DeleteGraphRequest&) override = 0;
  StatusOr<v1::SessionInfo> CreateSession(const v1::CreateSessionRequest&) override = 0;
  StatusOr<v1::SessionInfo> GetSession(const v1::GetSessionRequest&) override = 0;
  StatusOr<v1::ListSessionsResponse> ListSessions(const v1::ListSessionsRequest&) override = 0;
  Status DeleteSession(const v1::DeleteSessionRequest&) override = 0;
  StatusOr<v1::CheckpointSessionResponse> CheckpointSession(
      const v1::CheckpointSessionRequest&) override = 0;
  Status ReleaseSession(const v1::ReleaseSessionRequest&) override = 0;
  Status Step(const v1::StepRequest&, v1::StepResponse*) override = 0;
  StatusOr<v1::QueryResponse> Query(const v1::QueryRequest&) override = 0;
  StatusOr<v1::Inspection> Inspect(const v1::InspectRequest&) override = 0;
  StatusOr<v1::SessionInfo> SetClock(const v1::SetClockRequest&) override = 0;
  StatusOr<v1::QueueCommandsResponse> QueueCommands(const v1::QueueCommandsRequest&) override = 0;
  std::unique_ptr<posewire::WatchStream> Watch(const v1::WatchRequest&) override = 0;
  StatusOr<std::string> SaveSnapshot(const v1::SaveSnapshotRequest&) override = 0;
  StatusOr<v1::SessionInfo> RestoreSnapshot(const v1::RestoreSnapshotRequest&,
                                            std::string_view) override = 0;
  StatusOr<v1::RecordingInfo> StartRecording(const v1::StartRecordingRequest&) override = 0;
  StatusOr<v1::RecordingInfo> StopRecording(const v1::StopRecordingRequest&) override = 0;
  StatusOr<v1::ListRecordingsResponse> ListRecordings(const v1::ListRecordingsRequest&) override =
      0;
  Status DownloadRecording(const v1::DownloadRecordingRequest&,
                           const posewire::ChunkSink&) override = 0;
  Status DeleteRecording(const v1::DeleteRecordingRequest&) override = 0;
};

void UseAFake() {
  class Fake final : public Client {
   public:
    Status CheckHealth() override { return absl::OkStatus(); }
  } fake;
  v1::WatchResponse update;
  Must(fake.CheckHealth());
  Expect(absl::IsUnimplemented(fake.GetServerInfo().status()));
  Expect(absl::IsUnimplemented(fake.Watch({})->Next(&update).status()));
  Expect(!Must(EndedWatch().Next(&update)));
}

std::unique_ptr<Client> Connect(const std::string& address, const std::string& token) {
  const posewire::RemoteOptions defaults{.token = token};
  Expect(defaults.connect_timeout == std::chrono::seconds(5) && !defaults.tls);
  Expect(defaults.recovery_timeout == std::chrono::seconds(10));
  const auto tell = [](const posewire::Recovery& recovery) {
    const std::chrono::nanoseconds pause = recovery.pause;
    std::cerr << recovery.session << ' ' << pause.count() << ' ' << recovery.replayed_steps << '\n';
  };
  return posewire::NewRemoteClient(address, {.connect_timeout = std::chrono::seconds(30),
                                             .recovery_timeout = std::chrono::seconds(30),
                                             .max_replay_bytes = size_t{1} << 20,
                                             .on_recovery = tell,
                                             .token = token,
                                             .tls = false,
                                             .tls_ca = {},
                                             .tls_client_cert = {},
                                             .tls_client_key = {},
                                             .tls_server_name = {}});
}

std::unique_ptr<Client> Embed() {
  Must(posewire::NewInProcessClient()->CheckHealth());
  Must(posewire::NewInProcessClient({.step_threads = 2})->CheckHealth());
  return posewire::NewInProcessClient({.data_dir = "embedded"});
}

void UseTheLibrary(Client& client) {
  v1::CreateRigRequest rig;
  rig.set_name("stick");
  rig.mutable_rig()->add_bones()->set_name("base");
  rig.mutable_rig()->add_clips()->set_name("still");
  bool sent = false;
  const std::string id = Must(client.UploadRig(rig)).id();
  Must(client.UploadRig(rig, [&sent](uint64_t done, uint64_t total) { sent = done == total; }));
  Expect(sent);
  v1::NameRigRequest name_rig;
  name_rig.set_name("twig");
  name_rig.set_rig(id);
  Must(client.NameRig(name_rig));
  v1::GetRigRequest get_rig;
  get_rig.set_rig("twig");
  Expect(Must(client.GetRig(get_rig)).id() == id);

  v1::CreateGraphRequest graph;
  graph.set_rig("stick");
  graph.mutable_graph()->set_output("rest");
  graph.mutable_graph()->add_nodes()->set_id("rest");
  graph.mutable_graph()->mutable_nodes(0)->mutable_clip()->set_name("still");
  v1::NameGraphRequest name_graph;
  name_graph.set_name("still");
  name_graph.set_graph(Must(client.UploadGraph(graph)).id());
  Must(client.NameGraph(name_graph));
  v1::GetGraphRequest get_graph;
  get_graph.set_graph("still");
  Expect(Must(client.GetGraph(get_graph)).rig().id() == id);

  v1::DeleteRigRequest delete_rig;
  delete_rig.set_rig(id);
  Expect(ReasonOf(client.DeleteRig(delete_rig)) == "RIG_IN_USE");
  v1::DeleteGraphRequest delete_graph;
  delete_graph.set_graph("still");
  Must(client.DeleteGraph(delete_graph));
  Must(client.DeleteRig(delete_rig));
  Expect(Must(client.ListRigs({})).rigs_size() == 1);
  Expect(Must(client.ListGraphs({})).graphs_size() == 1);
}

void Play(Client& client) {
  auto step = ForMatch<v1::StepRequest>();
  step.set_dt(0.1);
  step.add_commands()->mutable_spawn();
  step.add_commands()->mutable_spawn();
  step.add_queries()->mutable_packed_poses()->add_bones("hips");
  v1::StepResponse reply;
  Must(client.Step(step, &reply));
  Expect(absl::IsAlreadyExists(posewire::StatusOf(reply.command_errors(0))));

  std::vector<BoneTransform> transforms;
  std::vector<BoneMatrix> matrices;
  Must(posewire::DecodeTransforms(reply.results(0).packed_poses().batches(0), &transforms));
  Expect(std::abs(transforms.at(0).position[1] - 1) < 0.05);
  auto watch = ForMatch<v1::WatchRequest>();
  watch.add_bones("hips");
  const std::unique_ptr<posewire::WatchStream> stream = client.Watch(watch);
  v1::WatchResponse update;
  Expect(Must(stream->Next(&update)));
  Must(posewire::DecodeMatrices(update.poses(0), &matrices));
  Expect(std::abs(matrices.at(0).position[1] - transforms[0].position[1]) < 0.001);
  stream->Cancel();

  Expect(Must(client.Query(ForMatch<v1::QueryRequest>())).tick() == 1);
  Expect(Must(client.Inspect(ForMatch<v1::InspectRequest>())).lod() == "full");
  Expect(Must(client.ListSessions({})).sessions_size() == 1);
}

void RecordAMatch(Client& client) {
  Must(client.StartRecording(ForMatch<v1::StartRecordingRequest>()));
  Play(client);
  const std::string name = Must(client.StopRecording(ForMatch<v1::StopRecordingRequest>())).name();
  v1::DownloadRecordingRequest download;
  download.set_recording(name);
  size_t size = 0;
  Must(client.DownloadRecording(download, [&size](std::string_view data, uint64_t /*total*/) {
    size += data.size();
    return absl::OkStatus();
  }));
  Expect(Must(client.ListRecordings({})).recordings(0).size() == size);
  v1::DeleteRecordingRequest remove;
  remove.set_recording(name);
  Must(client.DeleteRecording(remove));
}

void Run(Client& client, bool remote) {
  Must(client.CheckHealth());
  Expect(Must(client.GetServerInfo()).behavior_version() >= 1);
  const std::vector<v1::GraphInfo> graphs = Must(posewire::Preload(client, "content"));
  UseTheLibrary(client);

  v1::CreateSessionRequest create;
  create.set_name("match");
  create.set_graph(graphs.at(0).id());
  Must(client.CreateSession(create));
  RecordAMatch(client);
  if (remote) {
    Must(client.CreateWatchToken(ForMatch<v1::CreateWatchTokenRequest>()));
    Must(client.CheckpointSession(ForMatch<v1::CheckpointSessionRequest>()));
    Must(client.ReleaseSession(ForMatch<v1::ReleaseSessionRequest>()));
  }

  const std::string hash = Must(client.GetSession(ForMatch<v1::GetSessionRequest>())).hash();
  const std::string snapshot = Must(client.SaveSnapshot(ForMatch<v1::SaveSnapshotRequest>()));
  Must(client.DeleteSession(ForMatch<v1::DeleteSessionRequest>()));
  Expect(Must(client.RestoreSnapshot({}, snapshot)).hash() == hash);

  auto clock = ForMatch<v1::SetClockRequest>();
  clock.set_tick_rate(30);
  Must(client.SetClock(clock));
  Expect(Must(client.QueueCommands(ForMatch<v1::QueueCommandsRequest>())).tick() > 1);
}

}  // namespace

int main(int argc, char** argv) try {
  UseAFake();
  const bool remote = argc == 3;
  Run(*(remote ? Connect(argv[1], argv[2]) : Embed()), remote);
  return 0;
} catch (const std::exception& exception) {
  std::cerr << exception.what() << '\n';
  return 1;
}
