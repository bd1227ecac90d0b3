#include "server/rpc/codec.h"

#include "core/base/messages.h"
#include "core/base/status.h"
#include "engine/limits/parsed_size.h"
#include "grpcpp/impl/codegen/proto_utils.h"
#include "grpcpp/support/proto_buffer_reader.h"
#include "server/replies/shared_bytes.h"

namespace posewire {
namespace {

using Codec = grpc::SerializationTraits<google::protobuf::Message>;

absl::Status ReplyTooLarge() {
  return Failure(Reason::kReplyTooLarge, "", "the reply does not fit in one message");
}

}  // namespace

absl::Status ParseRequest(grpc::ByteBuffer* bytes, google::protobuf::Message* request) {
  if (Codec::Deserialize(bytes, request).ok()) return CheckKnownFields(*request);
  return Failure(Reason::kMalformedMessage, "",
                 "the request is not a serialised " + std::string(request->GetTypeName()));
}

absl::Status SerialiseReply(const google::protobuf::Message& reply, grpc::ByteBuffer* bytes) {
  bytes->Clear();
  bool owned = false;
  return Codec::Serialize(reply, bytes, &owned).ok() ? absl::OkStatus() : ReplyTooLarge();
}

absl::Status SerialiseReply(const std::shared_ptr<const google::protobuf::MessageLite>& reply,
                            grpc::ByteBuffer* bytes) {
  return SerialiseShared(reply, bytes) ? absl::OkStatus() : ReplyTooLarge();
}

uint64_t ParsedSize(const google::protobuf::Descriptor& type, grpc::ByteBuffer& bytes) {
  grpc::ProtoBufferReader reader(&bytes);
  return ParsedSize(type, reader);
}

}  // namespace posewire
