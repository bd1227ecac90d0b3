#include "server/rpc/service.h"

#include <algorithm>
#include <atomic>
#include <functional>
#include <map>
#include <string>
#include <utility>

#include "core/base/status.h"
#include "engine/engine.h"
#include "server/access/watch_grants.h"
#include "server/replies/reply_pool.h"
#include "server/rpc/batch_runner.h"
#include "server/rpc/codec.h"
#include "server/rpc/shapes.h"
#include "server/rpc/sources.h"

namespace posewire {
namespace {

using google::protobuf::Message;
using grpc::ByteBuffer;

template <typename Reply>
absl::Status Send(const absl::StatusOr<Reply>& reply, ByteBuffer* bytes) {
  return reply.ok() ? SerialiseReply(*reply, bytes) : reply.status();
}

bool WantsWholeRig(const Message& request) {
  return static_cast<const v1::GetRigRequest&>(request).want_source();
}

bool WantsWholeGraph(const Message& request) {
  const auto& asked = static_cast<const v1::GetGraphRequest&>(request);
  return asked.want_source() || asked.want_bundle();
}

// Each RPC is one line, which names the least role that may call it.
class EngineService final : public Service {
 public:
  EngineService(const CallHost& host, Engine& engine, WatchGrants& grants, Telemetry& telemetry)
      : host_(host), engine_(engine), grants_(grants), telemetry_(telemetry) {
    AddServerCalls();
    AddLibraryCalls(engine.library());
    AddSessionCalls();
    AddArchiveCalls(engine.recordings());
  }

  std::unique_ptr<CallHandler> NewHandler(ServerCall& call) override {
    const auto route = routes_.find(call.method());
    return route == routes_.end() ? nullptr : NewCall(route->second, call);
  }

  void EndLongWork() override { stopping_ = true; }

 private:
  using enum Role;

  void AddServerCalls() {
    Add("GetServerInfo", kReadOnly).answer = [](const Message&, const Arrival&, ByteBuffer* reply) {
      return SerialiseReply(Engine::GetServerInfo(), reply);
    };
    Add("CreateWatchToken", kWriter).answer =
        std::bind_front(&EngineService::AnswerCreateWatchToken, this);
  }

  void AddLibraryCalls(Library& library) {
    Unary("CreateRig", kWriter, library, &Library::CreateRig);
    Upload<v1::UploadRigRequest>("UploadRig", &Limits::asset_bytes, library, &Library::UploadRig);
    Unary("GetRig", kReadOnly, library, &Library::GetRig).copies_much = WantsWholeRig;
    Unary("ListRigs", kReadOnly, library, &Library::ListRigs);
    Unary("NameRig", kWriter, library, &Library::NameRig);
    Unary("DeleteRig", kAdmin, library, &Library::DeleteRig);
    Unary("CreateGraph", kWriter, library, &Library::CreateGraph);
    Upload<v1::UploadGraphRequest>("UploadGraph", &Limits::asset_bytes, library,
                                   &Library::UploadGraph);
    Unary("GetGraph", kReadOnly, library, &Library::GetGraph).copies_much = WantsWholeGraph;
    Unary("ListGraphs", kReadOnly, library, &Library::ListGraphs);
    Unary("NameGraph", kWriter, library, &Library::NameGraph);
    Unary("DeleteGraph", kAdmin, library, &Library::DeleteGraph);
  }

  void AddSessionCalls() {
    Unary("CreateSession", kWriter, grants_, &WatchGrants::CreateSession);
    Unary("GetSession", kReadOnly, engine_, &Engine::GetSession);
    Unary("ListSessions", kReadOnly, engine_, &Engine::ListSessions);
    Unary("DeleteSession", kWriter, engine_, &Engine::DeleteSession);
    Add("Step", kWriter).answer = std::bind_front(&EngineService::AnswerStep, this);
    Add("StepStream", kWriter).answer = std::bind_front(&EngineService::AnswerStep, this);
    Route& batches = Add("StepBatch", kWriter);
    batches.answer = [this, &batches](const Message& request, const Arrival& arrival,
                                      ByteBuffer* reply) {
      return BatchRunner(engine_, batches, telemetry_, arrival)
          .Run(static_cast<const v1::StepBatchRequest&>(request), reply);
    };
    Unary("Query", kReadOnly, engine_, &Engine::Query);
    Unary("Inspect", kReadOnly, engine_, &Engine::Inspect);
    Aside(Unary("SetClock", kWriter, engine_, &Engine::SetClock));
    Aside(Unary("QueueCommands", kWriter, engine_, &Engine::QueueCommands));
    Add("Watch", kWatcher).open = std::bind_front(&EngineService::OpenWatch, this);
    Add("ChangeWatch", kWatcher).answer = std::bind_front(&EngineService::AnswerChangeWatch, this);
    Aside(Unary("CheckpointSession", kWriter, engine_, &Engine::CheckpointSession));
    Aside(Unary("ReleaseSession", kWriter, engine_, &Engine::ReleaseSession));
  }

  void AddArchiveCalls(Recordings& recordings) {
    Source<v1::SaveSnapshotRequest>("SaveSnapshot", kReadOnly, engine_, &Engine::SaveSnapshot)
        .copies_much = [](const Message&) { return true; };
    Upload<v1::RestoreSnapshotRequest>("RestoreSnapshot", &Limits::snapshot_bytes, grants_,
                                       &WatchGrants::RestoreSnapshot);
    Aside(Unary("StartRecording", kWriter, engine_, &Engine::StartRecording));
    Aside(Unary("StopRecording", kWriter, engine_, &Engine::StopRecording));
    Unary("ListRecordings", kReadOnly, recordings, &Recordings::ListRecordings);
    Source<v1::DownloadRecordingRequest>("DownloadRecording", kReadOnly, recordings,
                                         &Recordings::DownloadRecording);
    Unary("DeleteRecording", kAdmin, recordings, &Recordings::DeleteRecording);
  }

  // For a call that waits for a disk or the store.
  static void Aside(Route& route) { route.takes_sessions_turn = false; }

  absl::Status AnswerCreateWatchToken(const Message& request, const Arrival& arrival,
                                      ByteBuffer* reply) {
    return Send(grants_.CreateWatchToken(arrival.principal,
                                         static_cast<const v1::CreateWatchTokenRequest&>(request)),
                reply);
  }

  SourceOrFailure OpenWatch(const Message& request, const Arrival& arrival) {
    const auto& watch = static_cast<const v1::WatchRequest&>(request);
    POSEWIRE_ASSIGN_OR_RETURN(auto watcher, grants_.Watch(arrival.principal, watch));
    return SourceFor(host_, std::move(watcher));
  }

  absl::Status AnswerChangeWatch(const Message& request, const Arrival& arrival,
                                 ByteBuffer* reply) {
    const auto& change = static_cast<const v1::ChangeWatchRequest&>(request);
    return Send(grants_.ChangeWatch(arrival.principal, change), reply);
  }

  absl::Status AnswerStep(const Message& request, const Arrival& arrival, ByteBuffer* bytes) {
    const auto& step = static_cast<const v1::StepRequest&>(request);
    // Packed poses are written over earlier ones, and sent from where they lie.
    const bool packed = std::ranges::any_of(step.queries(), &v1::Query::has_packed_poses);
    const std::shared_ptr<v1::StepResponse> pooled = packed ? replies_->Take() : nullptr;
    v1::StepResponse* reply =
        packed ? pooled.get() : v1::StepResponse::default_instance().New(request.GetArena());
    StepTimings timings{};
    POSEWIRE_RETURN_IF_ERROR(engine_.Step(step, reply, &timings));
    const int64_t start = NanosecondsNow();
    POSEWIRE_RETURN_IF_ERROR(packed && FillsItsBuffers(*reply) ? SerialiseReply(pooled, bytes)
                                                               : SerialiseReply(*reply, bytes));
    timings.encode_ns += NanosecondsNow() - start;
    if (!reply->has_attachment()) telemetry_.ObserveStep(arrival.queue_ns, timings);
    return absl::OkStatus();
  }

  // A method of the engine or one of its parts, as a function of any message.
  template <typename Request, typename Part, typename Method>
  Route& AnswerWith(const std::string& name, Role role, Part& part, Method method) {
    Route& route = Add(name, role);
    route.answer = [&part, method](const Message& request, const Arrival&, ByteBuffer* reply) {
      return Send((part.*method)(static_cast<const Request&>(request)), reply);
    };
    return route;
  }

  template <typename Part, typename Reply, typename Request>
  Route& Unary(const std::string& name, Role role, Part& part,
               Reply (Part::*method)(const Request&)) {
    return AnswerWith<Request>(name, role, part, method);
  }

  template <typename Part, typename Reply, typename Request>
  Route& Unary(const std::string& name, Role role, Part& part,
               Reply (Part::*method)(const Request&) const) {
    return AnswerWith<Request>(name, role, part, method);
  }

  // Every upload is for writers.
  template <typename Request, typename Part, typename Method>
  void Upload(const std::string& name, Limits::Member limit, Part& part, Method method) {
    Route& route = Add(name, Role::kWriter);
    route.session_field = nullptr;
    route.upload_limit = limit;
    route.upload = [&part, method](const Message& first, std::string&& bytes, ByteBuffer* reply) {
      return Send((part.*method)(static_cast<const Request&>(first), std::move(bytes)), reply);
    };
  }

  template <typename Request, typename Part, typename Method>
  Route& Source(const std::string& name, Role role, Part& part, Method method) {
    Route& route = Add(name, role);
    route.open = [this, &part, method](const Message& request, const Arrival&) -> SourceOrFailure {
      POSEWIRE_ASSIGN_OR_RETURN(auto opened, (part.*method)(static_cast<const Request&>(request)));
      return SourceFor(host_, std::move(opened));
    };
    return route;
  }

  Route& Add(const std::string& name, Role role) {
    const auto& service = *v1::ServerInfo::descriptor()->file()->service(0);
    const auto& method = *service.FindMethodByName(name);
    const Message& request =
        *google::protobuf::MessageFactory::generated_factory()->GetPrototype(method.input_type());
    Route route = {host_,
                   method,
                   request,
                   telemetry_.MeterFor(name),
                   stopping_,
                   role,
                   method.input_type()->FindFieldByName("session")};
    route.find_owner = [this, field = route.session_field](const Message& asked) {
      // A writer with an epoch brings the session to its own replica.
      const bool has_epoch = asked.GetDescriptor() == v1::StepRequest::descriptor() &&
                             static_cast<const v1::StepRequest&>(asked).epoch() != 0;
      return has_epoch ? "" : engine_.OwnerOf(asked.GetReflection()->GetString(asked, field));
    };
    return routes_.emplace("/" + std::string(service.full_name()) + "/" + name, std::move(route))
        .first->second;
  }

  const CallHost host_;
  Engine& engine_;
  WatchGrants& grants_;
  Telemetry& telemetry_;
  const std::shared_ptr<ReplyPool> replies_ =
      std::make_shared<ReplyPool>(host_.quota.limits().buffered_bytes / 16);
  std::atomic<bool> stopping_ = false;
  std::map<std::string, Route> routes_;
};

}  // namespace

std::unique_ptr<Service> NewService(const CallHost& host, Engine& engine, WatchGrants& grants,
                                    Telemetry& telemetry) {
  return std::make_unique<EngineService>(host, engine, grants, telemetry);
}

}  // namespace posewire
