#include "server/rpc/exchange.h"

#include <chrono>
#include <utility>

#include "core/base/messages.h"
#include "core/base/status.h"
#include "grpcpp/impl/codegen/proto_utils.h"
#include "server/sessions/alarms.h"

namespace posewire {
namespace {

using google::protobuf::Message;
using Codec = grpc::SerializationTraits<Message>;

// Anything larger would hold up the other calls on gRPC's thread.
constexpr size_t kLargestParsedAtOnce = 64 << 10;

google::protobuf::ArenaOptions ArenaOver(std::vector<char>& first_block) {
  google::protobuf::ArenaOptions options;
  options.initial_block = first_block.data();
  options.initial_block_size = first_block.size();
  options.start_block_size = 4 << 10;
  options.max_block_size = 256 << 10;
  return options;
}

}  // namespace

absl::Status ParseRequest(grpc::ByteBuffer* bytes, Message* request) {
  if (Codec::Deserialize(bytes, request).ok()) return CheckKnownFields(*request);
  return Failure(absl::StatusCode::kInvalidArgument, "MALFORMED_MESSAGE", "",
                 "the request is not a serialised " + request->GetTypeName());
}

absl::Status SerialiseReply(const Message& reply, grpc::ByteBuffer* bytes) {
  bytes->Clear();
  bool owned = false;
  if (Codec::Serialize(reply, bytes, &owned).ok()) return absl::OkStatus();
  return Failure(absl::StatusCode::kResourceExhausted, "REPLY_TOO_LARGE", "",
                 "the reply does not fit in one message");
}

absl::Status Abandoned(const grpc::CallbackServerContext& context) {
  return context.deadline() <= std::chrono::system_clock::now()
             ? absl::DeadlineExceededError("the call's deadline has passed")
             : absl::CancelledError("the call was cancelled");
}

Exchange::Exchange(const Route& route, grpc::CallbackServerContext& context, size_t reused_bytes)
    : route_(route),
      context_(context),
      first_block_(reused_bytes),
      arena_(ArenaOver(first_block_)) {}

void Exchange::Begin() {
  arrival_ns_ = NanosecondsNow();
  if (incoming_.Length() <= kLargestParsedAtOnce) {
    ParseAndPost();
  } else {
    Post("", [this] { ParseAndPost(); });
  }
}

void Exchange::ParseAndPost() {
  Message* request = route_.request_type.New(&arena_);
  if (const absl::Status status = ParseRequest(&incoming_, request); !status.ok()) {
    Complete(status);
    return;
  }
  const std::string session = route_.session_field == nullptr ? ""
                                                              : request->GetReflection()->GetString(
                                                                    *request, route_.session_field);
  Post(session, [this, request] {
    Complete(context_.IsCancelled() ? Abandoned(context_) : Work(*request));
  });
}

void Exchange::Post(const std::string& session, Workers::Job job) {
  const absl::Status status = route_.workers.Post(session, std::move(job));
  if (!status.ok()) Complete(status);
}

void Exchange::Complete(const absl::Status& status) {
  arena_.Reset();
  route_.meter.ObserveDuration(NanosecondsNow() - arrival_ns_);
  route_.meter.ObserveOutcome(status);
  Conclude(status);
}

}  // namespace posewire
