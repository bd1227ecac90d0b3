// Carries a call to the replica that has its session.
#pragma once

#include <memory>
#include <string>

#include "absl/status/status.h"
#include "grpcpp/client_context.h"
#include "grpcpp/support/byte_buffer.h"
#include "grpcpp/support/client_callback.h"

namespace posewire {

class Call;

// Passes on the call's bytes, token, deadline and cancellation, one message at a time, so a slow
// reader slows the owner's writing just as if it had called there. It ends the call.
class Relay final : public grpc::ClientBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer> {
 public:
  // The header of a relayed call, which is never relayed again.
  static constexpr char kMark[] = "posewire-relayed";

  Relay(Call& call, std::string owner);

  // Sends the call's first request.
  void Start();

  // A stream's next request, or null after its last, with the verdict of this server's limits.
  void PassOn(const grpc::ByteBuffer* request, const absl::Status& verdict);
  void OnReplySent(bool ok);

 private:
  void OnWriteDone(bool ok) override;
  void OnReadDone(bool ok) override;
  void OnDone(const grpc::Status& status) override;
  void Abandon(const absl::Status& why);

  Call& call_;
  const std::string owner_;
  const std::unique_ptr<grpc::ClientContext> context_;
  absl::Status abandoned_;
};

}  // namespace posewire
