// Messages to and from the wire. Calls take them as bytes, because gRPC's own parsing would run on
// its few threads, and would pass a malformed message on a stream off as the stream's end.
#pragma once

#include <cstdint>
#include <memory>

#include "absl/status/status.h"
#include "google/protobuf/message.h"
#include "grpcpp/support/byte_buffer.h"

namespace posewire {

// Consumes `bytes`.
absl::Status ParseRequest(grpc::ByteBuffer* bytes, google::protobuf::Message* request);
absl::Status SerialiseReply(const google::protobuf::Message& reply, grpc::ByteBuffer* bytes);
// The same without copying large fields, as in server/replies/shared_bytes.h.
absl::Status SerialiseReply(const std::shared_ptr<const google::protobuf::MessageLite>& reply,
                            grpc::ByteBuffer* bytes);

// As in engine/limits/parsed_size.h.
uint64_t ParsedSize(const google::protobuf::Descriptor& type, grpc::ByteBuffer& bytes);

}  // namespace posewire
