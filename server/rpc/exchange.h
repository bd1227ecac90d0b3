// One request's way from the wire to its session's worker.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "google/protobuf/arena.h"
#include "google/protobuf/message.h"
#include "grpcpp/server_context.h"
#include "grpcpp/support/byte_buffer.h"
#include "server/sessions/workers.h"
#include "server/telemetry/telemetry.h"

namespace posewire {

// What all calls of one RPC share.
struct Route {
  Workers& workers;
  CallMeter meter;
  const google::protobuf::Message& request_type;
  // The request's field that names the session it waits for; null if it waits for none.
  const google::protobuf::FieldDescriptor* session_field;
};

// Calls take their messages as bytes, because gRPC's own parsing would run on its few threads, and
// would pass a malformed message on a stream off as the stream's end. Consumes `bytes`.
absl::Status ParseRequest(grpc::ByteBuffer* bytes, google::protobuf::Message* request);
absl::Status SerialiseReply(const google::protobuf::Message& reply, grpc::ByteBuffer* bytes);

// For a call whose client has gone, or whose deadline has passed.
absl::Status Abandoned(const grpc::CallbackServerContext& context);

// A base for reactors, which handles one request at a time.
class Exchange {
 public:
  virtual ~Exchange() = default;

 protected:
  Exchange(const Route& route, grpc::CallbackServerContext& context, size_t reused_bytes = 0);

  // Parses `incoming()`, and has a worker call Work() with it. Then calls Conclude(), also if it
  // never got that far.
  void Begin();

  // The request is in an arena, which has room for a reply and lasts until Conclude().
  virtual absl::Status Work(const google::protobuf::Message& request) = 0;
  // May end the call, and with it this object.
  virtual void Conclude(const absl::Status& status) = 0;

  grpc::ByteBuffer& incoming() { return incoming_; }
  const Route& route() const { return route_; }
  grpc::CallbackServerContext& context() const { return context_; }
  int64_t arrival_ns() const { return arrival_ns_; }

 private:
  void ParseAndPost();
  void Post(const std::string& session, Workers::Job job);
  void Complete(const absl::Status& status);

  const Route& route_;
  grpc::CallbackServerContext& context_;
  grpc::ByteBuffer incoming_;
  std::vector<char> first_block_;
  google::protobuf::Arena arena_;
  int64_t arrival_ns_ = 0;
};

}  // namespace posewire
