// What every call does: it is admitted, its requests go to workers, and its replies go out.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "google/protobuf/arena.h"
#include "server/rpc/route.h"
#include "server/transport/server_call.h"

namespace posewire {

class Relay;

// It does one thing at a time: reading, waiting, working or writing. It is destroyed when done,
// which any method that reads, sends or ends may bring about before it returns.
class Call : public CallHandler {
 public:
  ~Call() override;

  // Checks the token and the limits before it reads a byte of any request.
  void Start() final;

 protected:
  // `reused_bytes` of the arena are kept from request to request.
  Call(const Route& route, ServerCall& wire, size_t reused_bytes = 0);

  // Runs in its session's turn. A failure ends the call; otherwise Proceed() follows, with the
  // request gone and perhaps after the turn.
  virtual absl::Status Work(const google::protobuf::Message& request) = 0;
  virtual void Proceed() = 0;
  // The client has sent all its requests, or has gone.
  virtual void OnLastRequest();
  virtual void OnReplySent() {}

  void ReadRequest() { wire_.Read(&incoming_); }
  void SendReply();
  void SendLastReply();
  void End(const absl::Status& status);

  // Has a worker run the job after the session's others, or after none. If not, ends the call.
  void Post(const std::string& session, Workers::Job job);

  // Fails once the call is cancelled or past its deadline, or its token has lapsed.
  absl::Status CheckStillWanted();

  // Runs `work`, whose queries and compiles end early if that fails, or if the server is stopping.
  absl::Status RunInterruptibly(absl::FunctionRef<absl::Status()> work);

  // Counts the time since the last request came.
  void ObserveDuration() const;
  // Of the request that is being worked on.
  Arrival arrival() const { return {principal_, work_start_ns_ - arrival_ns_, peer_}; }

  bool cancelled() const { return wire_.cancelled(); }
  const Route& route() const { return route_; }
  grpc::ByteBuffer* reply() { return &reply_; }

 private:
  friend class Relay;

  void OnReadDone(bool ok) final;
  void OnWriteDone(bool ok) final;

  absl::Status HoldRequest();
  void Parse();
  void Dispatch();
  absl::Status Run(const google::protobuf::Message& request);
  void Conclude(const absl::Status& outcome);
  void Fail(const absl::Status& status);

  const Route& route_;
  ServerCall& wire_;
  const std::string& peer_;
  std::string_view authorization_;
  Principal principal_;
  grpc::ByteBuffer incoming_;
  grpc::ByteBuffer reply_;
  int64_t requests_ = 0;
  // The last request's was, so the next one's probably is.
  bool work_is_brief_ = false;
  // Kept until it is known not to be for another replica.
  grpc::ByteBuffer first_request_;
  // That replica, if it is.
  std::string owner_;
  std::unique_ptr<Relay> relay_;
  // Left unwritten, so that an idle stream holds only the pages that it has used.
  std::unique_ptr<char[]> first_block_;
  google::protobuf::Arena arena_;
  int64_t arrival_ns_ = 0;
  int64_t work_start_ns_ = 0;
  // Last, because until it is destroyed other threads may shed the call through it.
  Traffic::Ticket ticket_;
};

}  // namespace posewire
