// What holds for every input. A broken promise throws, which both drivers report.
#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "google/protobuf/message.h"

namespace posewire::fuzz {

void Require(bool holds, std::string_view promise);
void RequireOk(const absl::Status& status, std::string_view promise);

// Whether it is OK. If not, it must give a stable reason and a message, and blame the input.
bool Accepted(const absl::Status& status);

// No float or double in it may be NaN or infinite.
void RequireFinite(const google::protobuf::Message& message);

// Bit for bit.
void RequireSame(const google::protobuf::Message& a, const google::protobuf::Message& b,
                 std::string_view promise);

}  // namespace posewire::fuzz
