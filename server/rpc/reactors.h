// The four shapes of call, over raw messages. Each reactor deletes itself when its call is done.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "grpcpp/support/server_callback.h"
#include "server/rpc/exchange.h"

namespace posewire {

// Runs on a worker. `queue_ns` is how long the request waited.
using RequestHandler = std::function<absl::Status(const google::protobuf::Message& request,
                                                  int64_t queue_ns, grpc::ByteBuffer* reply)>;

// The same for an upload: its first message, and all its chunks' data.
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
    const google::protobuf::Message& request)>;

// The route and the function must outlive the call.
grpc::ServerUnaryReactor* NewUnaryReactor(const Route& route, const RequestHandler& answer,
                                          grpc::CallbackServerContext& context,
                                          const grpc::ByteBuffer& request, grpc::ByteBuffer* reply);

// One reply for each request. The next is read once the last reply has been taken.
grpc::ServerBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer>* NewStreamReactor(
    const Route& route, const RequestHandler& answer, grpc::CallbackServerContext& context);

// The request type has a posewire.v1.Chunk called `chunk`.
grpc::ServerReadReactor<grpc::ByteBuffer>* NewUploadReactor(const Route& route,
                                                            const UploadHandler& answer,
                                                            grpc::CallbackServerContext& context,
                                                            grpc::ByteBuffer* reply);

// Asks the source for a reply only once the last has been taken.
grpc::ServerWriteReactor<grpc::ByteBuffer>* NewSourceReactor(const Route& route,
                                                             const OpenSource& open,
                                                             grpc::CallbackServerContext& context,
                                                             const grpc::ByteBuffer& request);

}  // namespace posewire
