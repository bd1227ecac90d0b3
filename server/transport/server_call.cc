#include "server/transport/server_call.h"

#include <chrono>
#include <optional>
#include <utility>

#include "core/base/status.h"
#include "server/transport/call_queues.h"
#include "wire/status.h"

namespace posewire {

void ServerCall::Event::Happen(bool ok) const {
  (call->*handle)(ok);
  if (--call->references_ > 0) return;
  CallQueues& queues = call->queues_;
  delete call;
  queues.NoteCallGone();
}

ServerCall::ServerCall(CallQueues& queues, std::string method,
                       std::function<void()> request_another)
    : queues_(queues), method_(std::move(method)), request_another_(std::move(request_another)) {
  context_.AsyncNotifyWhenDone(&closed_);
}

ServerCall::~ServerCall() {
  if (!admitted_) return;
  connection_->idle_since = ConnectionTable::Clock::now();
  --connection_->admitted_calls;
}

void ServerCall::NoteAdmitted() {
  admitted_ = true;
  ++connection_->admitted_calls;
}

void ServerCall::Read(grpc::ByteBuffer* request) { stream_.Read(request, Pending(read_)); }

void ServerCall::Write(const grpc::ByteBuffer& reply) { stream_.Write(reply, Pending(written_)); }

void ServerCall::WriteAndFinish(const grpc::ByteBuffer& reply) {
  stream_.WriteAndFinish(reply, {}, grpc::Status::OK, &finished_);
}

void ServerCall::Finish(const grpc::Status& status) {
  code_ = status.error_code();
  if (const std::optional<absl::Status> own = cancelled_ ? std::nullopt : FromGrpcStatus(status)) {
    context_.AddTrailingMetadata(kReasonTrailer, ToError(*own).reason());
  }
  stream_.Finish(status, &finished_);
}

ServerCall::Event* ServerCall::Pending(Event& event) {
  ++references_;
  return &event;
}

void ServerCall::OnArrived(bool ok) {
  if (!ok) {
    // The server has shut down, and a call that never began has no other events.
    references_ = 1;
    return;
  }
  request_another_();
  peer_ = context_.peer();
  connection_ = queues_.connections_.Find(ParsePeer(peer_));
  if (connection_ == nullptr) {
    Finish({grpc::UNAVAILABLE, "the connection has closed"});
  } else if (const absl::Status status =
                 connection_->rates->BeginCall(ConnectionTable::Clock::now());
             !status.ok()) {
    refused_ = true;
    queues_.on_refused_(peer_, status);
    Finish(ToGrpcStatus(status));
  } else {
    handler_ = queues_.new_handler_(*this);
    handler_ ? handler_->Start() : Finish({grpc::UNIMPLEMENTED, ""});
  }
  Settle();
}

void ServerCall::OnWritten(bool ok) {
  if (ok && !reported_.exchange(true)) connection_->rates->NoteAnswered();
  handler_->OnWriteDone(ok);
}

void ServerCall::OnClosed(bool /*ok*/) {
  cancelled_ = context_.IsCancelled();
  Settle();
}

void ServerCall::Settle() {
  if (--steps_to_settle_ > 0) return;
  if (connection_ && !reported_.exchange(true)) {
    if (!cancelled_ && code_ == grpc::OK) {
      connection_->rates->NoteAnswered();
    } else {
      queues_.connections_.NoteUnanswered(*connection_, HowItEnded());
    }
  }
  if (cancelled_ && handler_) handler_->OnCancel();
}

Unanswered ServerCall::HowItEnded() const {
  // A client cancels at its deadline, by its own clock, and the server may read that together with
  // the call itself.
  constexpr auto kNearDeadline = std::chrono::milliseconds(20);
  const grpc::StatusCode code = code_;
  if (refused_ || code == grpc::UNAUTHENTICATED || code == grpc::PERMISSION_DENIED ||
      code == grpc::UNIMPLEMENTED) {
    return Unanswered::kWasted;
  }
  if (cancelled_) {
    const bool timed_out = context_.deadline() < std::chrono::system_clock::now() + kNearDeadline;
    return timed_out ? Unanswered::kOverloaded : Unanswered::kWasted;
  }
  return code == grpc::RESOURCE_EXHAUSTED || code == grpc::DEADLINE_EXCEEDED
             ? Unanswered::kOverloaded
             : Unanswered::kFailed;
}

}  // namespace posewire
