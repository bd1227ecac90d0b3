// What a message will take once parsed, which for many tiny parts is some 50 times its bytes.
#pragma once

#include <cstdint>
#include <string_view>

#include "google/protobuf/descriptor.h"
#include "google/protobuf/io/zero_copy_stream.h"

namespace posewire {

// An estimate that allocates nothing. It counts up to the first malformed byte, as parsing would.
uint64_t ParsedSize(const google::protobuf::Descriptor& type,
                    google::protobuf::io::ZeroCopyInputStream& bytes);
uint64_t ParsedSize(const google::protobuf::Descriptor& type, std::string_view bytes);

}  // namespace posewire
