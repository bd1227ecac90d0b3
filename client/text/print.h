// Messages as text, in the short forms that files use: vectors as lists, enum values short, 64-bit
// integers as numbers, bytes as base64.
#pragma once

#include <google/protobuf/message.h>

#include <string>

#include "client/text/json.h"

namespace posewire::text {

// For programs to read. Zeros, empty strings and empty lists are present, so only a field that is
// optional in the API can be missing. Bones, sockets and curves are objects by name.
Json ToJson(const google::protobuf::Message& message);

// For people to read and paste into a file. Defaults are left out, and it parses back to the same
// message.
std::string ToYaml(const google::protobuf::Message& message);

}  // namespace posewire::text
