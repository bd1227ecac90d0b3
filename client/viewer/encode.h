// JSON for the page. Messages take protobuf's standard form, in which 64-bit ids are strings and so
// survive JavaScript.
#pragma once

#include <google/protobuf/message.h>

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "client/import/import.h"
#include "client/text/json.h"

namespace posewire::viewer {

// With the fields' names as in the protos, and with zeros present.
std::string MessageJson(const google::protobuf::Message& message);
absl::Status ParseMessageJson(const std::string& json, google::protobuf::Message* message);

// The values and items are JSON already.
std::string ObjectJson(std::initializer_list<std::pair<std::string_view, std::string>> members);
std::string ListJson(std::span<const std::string> items);

inline std::string ValueJson(const text::Json& value) { return value.ToString(); }

// An asset's meshes and textures, with the names of the bones that they follow: `Skin` in
// page/protocol.ts.
std::string SkinJson(const ImportedRig& imported);

}  // namespace posewire::viewer
