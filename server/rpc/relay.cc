#include "server/rpc/relay.h"

#include <grpcpp/channel.h>
#include <grpcpp/generic/generic_stub.h>

#include <utility>

#include "core/base/status.h"
#include "server/rpc/call.h"
#include "server/rpc/peers.h"
#include "wire/status.h"

namespace posewire {

Relay::Relay(Call& call, std::string owner)
    : call_(call),
      owner_(std::move(owner)),
      context_(grpc::ClientContext::FromServerContext(call.wire_.context())) {}

void Relay::Start() {
  context_->AddMetadata(kMark, "1");
  if (call_.principal_.holder) {
    context_->AddMetadata("authorization", std::string(call_.authorization_));
  }
  const auto& method = call_.route_.method;
  const bool steps = method.client_streaming() && method.server_streaming();
  grpc::GenericStub(call_.route_.host.peers.ChannelTo(owner_, steps))
      .PrepareBidiStreamingCall(context_.get(), call_.wire_.method(), {}, this);
  // Until this is removed the relay lasts, though it waits for its own client.
  AddHold();
  if (call_.route_.method.client_streaming()) {
    StartWrite(&call_.first_request_);
  } else {
    StartWriteLast(&call_.first_request_, {});
  }
  StartCall();
}

void Relay::PassOn(const grpc::ByteBuffer* request, const absl::Status& verdict) {
  if (!verdict.ok()) {
    Abandon(verdict);
  } else if (request != nullptr) {
    StartWrite(request);
  } else {
    StartWritesDone();
    StartRead(&call_.reply_);
  }
}

void Relay::OnReplySent(bool ok) {
  if (!ok) {
    Abandon(absl::CancelledError("the call was cancelled"));
  } else if (call_.route_.method.client_streaming()) {
    call_.ReadRequest();
  } else {
    StartRead(&call_.reply_);
  }
}

// After a failed write, the read fails too.
void Relay::OnWriteDone(bool /*ok*/) {
  call_.first_request_.Clear();
  call_.incoming_.Clear();
  call_.ticket_.Release();
  StartRead(&call_.reply_);
}

void Relay::OnReadDone(bool ok) { ok ? call_.SendReply() : RemoveHold(); }

void Relay::OnDone(const grpc::Status& status) {
  // The owner has counted and logged its own failures.
  if (abandoned_.ok() && (status.ok() || FromGrpcStatus(status))) {
    call_.wire_.Finish(status);
    return;
  }
  abandoned_.Update(call_.CheckStillWanted());
  abandoned_.Update(
      Failure(Reason::kOwnerUnreachable, "",
              "cannot reach the session's replica at " + owner_ + ": " + status.error_message()));
  call_.End(abandoned_);
}

void Relay::Abandon(const absl::Status& why) {
  abandoned_ = why;
  context_->TryCancel();
  RemoveHold();
}

}  // namespace posewire
