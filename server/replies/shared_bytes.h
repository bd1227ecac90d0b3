// Serialising a message without copying its large fields.
#pragma once

#include <memory>

#include "google/protobuf/message_lite.h"
#include "grpcpp/support/byte_buffer.h"

namespace posewire {

// The bytes point into the message and share in owning it, so it must not change until they and
// their copies are gone. False if it is too large for protobuf.
bool SerialiseShared(const std::shared_ptr<const google::protobuf::MessageLite>& message,
                     grpc::ByteBuffer* bytes);

}  // namespace posewire
