#include "server/rpc/service.h"

#include <functional>
#include <string>
#include <utility>

#include "core/base/status.h"
#include "posewire/v1/service.grpc.pb.h"
#include "server/engine/engine.h"
#include "server/rpc/reactors.h"

namespace posewire {
namespace {

using google::protobuf::Message;
using grpc::ByteBuffer;
using grpc::CallbackServerContext;

class DownloadSource final : public ReplySource {
 public:
  DownloadSource(Workers& workers, Download download)
      : workers_(workers), download_(std::move(download)) {}

  void Next(ByteBuffer* reply, std::function<void(absl::StatusOr<bool>)> done) override {
    workers_.PostAlways("", [this, reply, done = std::move(done)] { done(Read(reply)); });
  }
  void Cancel() override {}

 private:
  absl::StatusOr<bool> Read(ByteBuffer* reply) {
    v1::Chunk chunk;
    POSEWIRE_ASSIGN_OR_RETURN(const bool more, download_.Next(&chunk));
    POSEWIRE_RETURN_IF_ERROR(SerialiseReply(chunk, reply));
    return more;
  }

  Workers& workers_;
  Download download_;
};

class WatchSource final : public ReplySource {
 public:
  explicit WatchSource(std::shared_ptr<Watcher> watcher) : watcher_(std::move(watcher)) {}

  void Next(ByteBuffer* reply, std::function<void(absl::StatusOr<bool>)> done) override {
    watcher_->Next([reply, done = std::move(done)](const Watcher::Update& update) {
      done(Write(update, reply));
    });
  }
  void Cancel() override { watcher_->Cancel(); }

 private:
  static absl::StatusOr<bool> Write(const Watcher::Update& update, ByteBuffer* reply) {
    POSEWIRE_RETURN_IF_ERROR(update.status());
    if (!update->has_value()) return false;
    POSEWIRE_RETURN_IF_ERROR(SerialiseReply(**update, reply));
    return true;
  }

  std::shared_ptr<Watcher> watcher_;
};

template <typename Reply>
absl::Status Send(const absl::StatusOr<Reply>& reply, ByteBuffer* bytes) {
  return reply.ok() ? SerialiseReply(*reply, bytes) : reply.status();
}

// Registers handlers as the generated WithRawCallbackMethod classes do, but by name, so that each
// RPC is one line.
class EngineService final : public v1::PosewireService::Service {
 public:
  EngineService(Engine& engine, Telemetry& telemetry) : engine_(engine), telemetry_(telemetry) {
    Unary("GetServerInfo", [](const Message&, int64_t, ByteBuffer* reply) {
      return SerialiseReply(Engine::GetServerInfo(), reply);
    });
    AddLibraryCalls(engine.library());
    AddSessionCalls();
    AddArchiveCalls(engine.recordings());
  }

 private:
  void AddLibraryCalls(Library& library) {
    Unary("CreateRig", library, &Library::CreateRig);
    Upload<v1::UploadRigRequest>("UploadRig", library, &Library::UploadRig);
    Unary("GetRig", library, &Library::GetRig);
    Unary("ListRigs", library, &Library::ListRigs);
    Unary("NameRig", library, &Library::NameRig);
    Unary("DeleteRig", library, &Library::DeleteRig);
    Unary("CreateGraph", library, &Library::CreateGraph);
    Upload<v1::UploadGraphRequest>("UploadGraph", library, &Library::UploadGraph);
    Unary("GetGraph", library, &Library::GetGraph);
    Unary("ListGraphs", library, &Library::ListGraphs);
    Unary("NameGraph", library, &Library::NameGraph);
    Unary("DeleteGraph", library, &Library::DeleteGraph);
  }

  void AddSessionCalls() {
    Unary("CreateSession", engine_, &Engine::CreateSession);
    Unary("GetSession", engine_, &Engine::GetSession);
    Unary("ListSessions", engine_, &Engine::ListSessions);
    Unary("DeleteSession", engine_, &Engine::DeleteSession);
    Unary("Step", std::bind_front(&EngineService::AnswerStep, this));
    Stream("StepStream", std::bind_front(&EngineService::AnswerStep, this));
    Unary("Query", engine_, &Engine::Query);
    Unary("Inspect", engine_, &Engine::Inspect);
    Unary("SetClock", engine_, &Engine::SetClock);
    Unary("QueueCommands", engine_, &Engine::QueueCommands);
    Source<v1::WatchRequest>("Watch", engine_, &Engine::Watch);
  }

  void AddArchiveCalls(Recordings& recordings) {
    Source<v1::SaveSnapshotRequest>("SaveSnapshot", engine_, &Engine::SaveSnapshot);
    Upload<v1::RestoreSnapshotRequest>("RestoreSnapshot", engine_, &Engine::RestoreSnapshot);
    Unary("StartRecording", engine_, &Engine::StartRecording);
    Unary("StopRecording", engine_, &Engine::StopRecording);
    Unary("ListRecordings", recordings, &Recordings::ListRecordings);
    Source<v1::DownloadRecordingRequest>("DownloadRecording", recordings,
                                         &Recordings::DownloadRecording);
    Unary("DeleteRecording", recordings, &Recordings::DeleteRecording);
  }

  absl::Status AnswerStep(const Message& request, int64_t queue_ns, ByteBuffer* bytes) {
    auto* reply = google::protobuf::Arena::CreateMessage<v1::StepResponse>(request.GetArena());
    StepTimings timings{};
    POSEWIRE_RETURN_IF_ERROR(
        engine_.Step(static_cast<const v1::StepRequest&>(request), reply, &timings));
    const int64_t start = NanosecondsNow();
    POSEWIRE_RETURN_IF_ERROR(SerialiseReply(*reply, bytes));
    timings.encode_ns += NanosecondsNow() - start;
    telemetry_.ObserveStep(queue_ns, timings);
    return absl::OkStatus();
  }

  static std::shared_ptr<ReplySource> SourceFor(Workers& workers, Download download) {
    return std::make_shared<DownloadSource>(workers, std::move(download));
  }
  static std::shared_ptr<ReplySource> SourceFor(Workers& workers, std::string bytes) {
    return SourceFor(workers, Download(std::move(bytes)));
  }
  static std::shared_ptr<ReplySource> SourceFor(Workers& /*workers*/,
                                                std::shared_ptr<Watcher> watcher) {
    return std::make_shared<WatchSource>(std::move(watcher));
  }

  // A method of the engine or one of its parts, as a function of any message.
  template <typename Request, typename Part, typename Method>
  static RequestHandler AnswerWith(Part& part, Method method) {
    return [&part, method](const Message& request, int64_t, ByteBuffer* reply) {
      return Send((part.*method)(static_cast<const Request&>(request)), reply);
    };
  }

  template <typename Part, typename Reply, typename Request>
  void Unary(const std::string& name, Part& part, Reply (Part::*method)(const Request&)) {
    Unary(name, AnswerWith<Request>(part, method));
  }

  template <typename Part, typename Reply, typename Request>
  void Unary(const std::string& name, Part& part, Reply (Part::*method)(const Request&) const) {
    Unary(name, AnswerWith<Request>(part, method));
  }

  void Unary(const std::string& name, const RequestHandler& answer) {
    Handle<grpc::internal::CallbackUnaryHandler>(
        name, [route = RouteOf(name), answer](CallbackServerContext* context,
                                              const ByteBuffer* request, ByteBuffer* reply) {
          return NewUnaryReactor(route, answer, *context, *request, reply);
        });
  }

  void Stream(const std::string& name, const RequestHandler& answer) {
    Handle<grpc::internal::CallbackBidiHandler>(
        name, [route = RouteOf(name), answer](CallbackServerContext* context) {
          return NewStreamReactor(route, answer, *context);
        });
  }

  template <typename Request, typename Part, typename Method>
  void Upload(const std::string& name, Part& part, Method method) {
    const UploadHandler answer = [&part, method](const Message& first, std::string&& bytes,
                                                 ByteBuffer* reply) {
      return Send((part.*method)(static_cast<const Request&>(first), std::move(bytes)), reply);
    };
    Handle<grpc::internal::CallbackClientStreamingHandler>(
        name, [route = RouteOf(name), answer](CallbackServerContext* context, ByteBuffer* reply) {
          return NewUploadReactor(route, answer, *context, reply);
        });
  }

  template <typename Request, typename Part, typename Method>
  void Source(const std::string& name, Part& part, Method method) {
    const OpenSource open =
        [this, &part,
         method](const Message& request) -> absl::StatusOr<std::shared_ptr<ReplySource>> {
      POSEWIRE_ASSIGN_OR_RETURN(auto opened, (part.*method)(static_cast<const Request&>(request)));
      return SourceFor(engine_.workers(), std::move(opened));
    };
    Handle<grpc::internal::CallbackServerStreamingHandler>(
        name,
        [route = RouteOf(name), open](CallbackServerContext* context, const ByteBuffer* request) {
          return NewSourceReactor(route, open, *context, *request);
        });
  }

  template <template <typename, typename> typename Handler, typename MakeReactor>
  void Handle(const std::string& name, MakeReactor make_reactor) {
    MarkMethodRawCallback(MethodNamed(name).index(),
                          new Handler<ByteBuffer, ByteBuffer>(std::move(make_reactor)));
  }

  static const google::protobuf::MethodDescriptor& MethodNamed(const std::string& name) {
    return *v1::ServerInfo::descriptor()->file()->service(0)->FindMethodByName(name);
  }

  Route RouteOf(const std::string& name) {
    const google::protobuf::Descriptor* request = MethodNamed(name).input_type();
    return {engine_.workers(), telemetry_.MeterFor(name),
            *google::protobuf::MessageFactory::generated_factory()->GetPrototype(request),
            request->FindFieldByName("session")};
  }

  Engine& engine_;
  Telemetry& telemetry_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewService(Engine& engine, Telemetry& telemetry) {
  return std::make_unique<EngineService>(engine, telemetry);
}

}  // namespace posewire
