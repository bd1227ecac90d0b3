// What all calls of one RPC share, and what the RPC does.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "engine/limits/quota.h"
#include "engine/scheduler/workers.h"
#include "google/protobuf/message.h"
#include "grpcpp/support/byte_buffer.h"
#include "server/access/authorizer.h"
#include "server/limits/traffic.h"
#include "server/telemetry/telemetry.h"

namespace posewire {

class Peers;

// Followed by a session's name, it names the workers' queue on which its watches are opened.
inline constexpr char kWatchLinePrefix[] = "\nnew watches of ";

// What the calls of every RPC share.
struct CallHost {
  Workers& workers;
  const Quota& quota;
  const Authorizer& authorizer;
  Traffic& traffic;
  Peers& peers;
};

// How a request came.
struct Arrival {
  const Principal& principal;
  // How long it waited for its turn.
  int64_t queue_ns = 0;
  std::string_view peer{};
};

// The handlers run on a worker. The request is in an arena, which has room for a reply.
using RequestHandler = std::function<absl::Status(const google::protobuf::Message& request,
                                                  const Arrival& arrival, grpc::ByteBuffer* reply)>;

// Takes an upload's first message, and all its chunks' data.
using UploadHandler = std::function<absl::Status(const google::protobuf::Message& first,
                                                 std::string&& bytes, grpc::ByteBuffer* reply)>;

// The replies of a call that streams them.
class ReplySource {
 public:
  virtual ~ReplySource() = default;

  // Calls `done` once, on any thread: with true and `reply` written, or with false after the last.
  // `done` may destroy this source.
  virtual void Next(grpc::ByteBuffer* reply, std::function<void(absl::StatusOr<bool>)> done) = 0;

  // Makes a Next() that waits, or any later one, end soon. Thread-safe.
  virtual void Cancel() = 0;
};

using OpenSource = std::function<absl::StatusOr<std::shared_ptr<ReplySource>>(
    const google::protobuf::Message& request, const Arrival& arrival)>;

struct Route {
  const CallHost& host;
  const google::protobuf::MethodDescriptor& method;
  const google::protobuf::Message& request_type;
  CallMeter meter;
  const std::atomic<bool>& stopping;
  // The least that may call it.
  Role role = Role::kAdmin;
  // The request's field that names its session; null if it has none.
  const google::protobuf::FieldDescriptor* session_field = nullptr;
  // False for a call that waits for a disk or a store, which its session's steps must not.
  bool takes_sessions_turn = true;
  // If set, it picks the requests whose replies take several copies of a whole rig, graph or
  // session to make. No limit counts those, so the method's run one at a time.
  std::function<bool(const google::protobuf::Message&)> copies_much;

  // The other replica that a request is to be relayed to; empty for none. Needs `session_field`.
  std::function<std::string(const google::protobuf::Message& request)> find_owner;

  // The one that suits the method's shape is set.
  RequestHandler answer;
  OpenSource open;
  UploadHandler upload;
  Limits::Member upload_limit = nullptr;
};

}  // namespace posewire
