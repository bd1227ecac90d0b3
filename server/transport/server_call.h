// One call on the wire, as bytes.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>

#include "grpcpp/generic/async_generic_service.h"
#include "server/transport/connection_table.h"

namespace posewire {

class CallQueues;
class ServerCall;

// What a call does. Its methods run on the threads of the call queues, and must not wait.
class CallHandler {
 public:
  virtual ~CallHandler() = default;

  virtual void Start() = 0;
  virtual void OnReadDone(bool ok) = 0;
  virtual void OnWriteDone(bool ok) = 0;
  // After Start(), and perhaps beside any other method.
  virtual void OnCancel() {}
};

// Gives null for a method that there is not.
using NewCallHandler = std::function<std::unique_ptr<CallHandler>(ServerCall&)>;

// The handler must finish it, even if it is cancelled. Both are destroyed once that and every other
// operation has completed, which may be before the method that finishes it returns.
class ServerCall {
 public:
  // A trailer with a failure's `posewire.v1.Error.reason`, for clients that do not decode details.
  static constexpr char kReasonTrailer[] = "posewire-reason";

  const std::string& method() const { return method_.empty() ? context_.method() : method_; }
  const std::string& peer() const { return peer_; }
  grpc::ServerContext& context() { return context_; }
  bool cancelled() const { return cancelled_; }

  // The caller has shown its right to the call, which from now on keeps its connection open.
  void NoteAdmitted();

  // At most one read and one write at a time, from any thread.
  void Read(grpc::ByteBuffer* request);
  void Write(const grpc::ByteBuffer& reply);
  // The handler hears of neither's completion.
  void WriteAndFinish(const grpc::ByteBuffer& reply);
  void Finish(const grpc::Status& status);

 private:
  friend class CallQueues;

  // A completion queue's tag. Each that is pending holds a reference to the call.
  struct Event {
    void Happen(bool ok) const;

    ServerCall* call;
    void (ServerCall::*handle)(bool ok);
  };

  // `method` is empty if gRPC is to name it. `request_another` runs when this one has come.
  ServerCall(CallQueues& queues, std::string method, std::function<void()> request_another);
  ~ServerCall();

  Event* Pending(Event& event);
  void OnArrived(bool ok);
  void OnRead(bool ok) { handler_->OnReadDone(ok); }
  void OnWritten(bool ok);
  void OnFinished(bool /*ok*/) {}
  void OnClosed(bool ok);
  // After both arriving and closing, which different threads may see in either order.
  void Settle();
  Unanswered HowItEnded() const;

  CallQueues& queues_;
  const std::string method_;
  const std::function<void()> request_another_;
  grpc::GenericServerContext context_;
  grpc::GenericServerAsyncReaderWriter stream_{&context_};
  std::string peer_;
  // Null if it had closed before the call was seen.
  std::shared_ptr<ConnectionTable::Entry> connection_;

  Event arrived_{this, &ServerCall::OnArrived};
  Event read_{this, &ServerCall::OnRead};
  Event written_{this, &ServerCall::OnWritten};
  Event finished_{this, &ServerCall::OnFinished};
  Event closed_{this, &ServerCall::OnClosed};
  // For arriving, closing and finishing, and one more for each read or write under way.
  std::atomic<int> references_ = 3;
  std::atomic<int> steps_to_settle_ = 2;
  std::atomic<bool> cancelled_ = false;
  // Once this is set, the connection has been told how the call turned out.
  std::atomic<bool> reported_ = false;
  std::atomic<grpc::StatusCode> code_ = grpc::OK;
  bool refused_ = false;
  bool admitted_ = false;

  std::unique_ptr<CallHandler> handler_;
};

}  // namespace posewire
