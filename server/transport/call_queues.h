// The completion queues on which a listener's calls run, and their threads.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "absl/status/status.h"
#include "common/mutex.h"
#include "google/protobuf/descriptor.h"
#include "grpcpp/server_builder.h"
#include "server/transport/server_call.h"

namespace posewire {

// A method that streams both ways, which is how matches step.
struct StreamMethod {
  std::string path;
  // Asks gRPC for its next call, as AsyncGenericService::RequestCall() does.
  std::function<void(grpc::ServerContext*, grpc::GenericServerAsyncReaderWriter*,
                     grpc::CompletionQueue*, grpc::ServerCompletionQueue*, void*)>
      request;
};

// Makes a generated service's methods that stream both ways raw, and leaves the rest generic.
template <typename GeneratedService>
class StreamService final : public GeneratedService {
 public:
  explicit StreamService(const google::protobuf::ServiceDescriptor& service) {
    for (int index = 0; index < service.method_count(); ++index) {
      const google::protobuf::MethodDescriptor& method = *service.method(index);
      if (!method.client_streaming() || !method.server_streaming()) {
        this->MarkMethodGeneric(index);
        continue;
      }
      this->MarkMethodRaw(index);
      streams_.push_back({"/" + std::string(service.full_name()) + "/" + std::string(method.name()),
                          [this, index](auto... arguments) {
                            this->RequestAsyncBidiStreaming(index, arguments...);
                          }});
    }
  }

  const std::vector<StreamMethod>& streams() const { return streams_; }

 private:
  std::vector<StreamMethod> streams_;
};

// gRPC's callback API has one queue for the whole process, and reads sockets only while that is
// empty, so a burst of calls holds up every open stream. Here open streams have a queue and threads
// of their own. New calls, and all events of other methods, never stand in front of them.
class CallQueues {
 public:
  using OnRefused = std::function<void(const std::string& peer, const absl::Status&)>;

  // The table must outlive it, and it the builder's server.
  CallQueues(grpc::ServerBuilder& builder, std::vector<StreamMethod> streams,
             ConnectionTable& connections, NewCallHandler new_handler, OnRefused on_refused);
  ~CallQueues() { Stop(); }
  CallQueues(const CallQueues&) = delete;
  CallQueues& operator=(const CallQueues&) = delete;

  // Once the server has started.
  absl::Status Start();

  // Once it has shut down. Waits until every call has been finished.
  void Stop();

 private:
  friend class ServerCall;

  absl::Status AddThread(grpc::CompletionQueue& queue);
  // With null, for a call of any other method.
  void RequestCall(const StreamMethod* stream, grpc::ServerCompletionQueue& queue);
  void NoteCallGone();

  const std::vector<StreamMethod> streams_;
  ConnectionTable& connections_;
  const NewCallHandler new_handler_;
  const OnRefused on_refused_;
  grpc::AsyncGenericService generic_;
  // Null without streams.
  std::unique_ptr<grpc::ServerCompletionQueue> stream_queue_;
  std::vector<std::unique_ptr<grpc::ServerCompletionQueue>> call_queues_;
  std::vector<std::thread> threads_;
  bool stopped_ = false;

  Mutex mutex_;
  CondVar all_gone_;
  // With those that have been asked for and have not come.
  uint64_t calls_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace posewire
