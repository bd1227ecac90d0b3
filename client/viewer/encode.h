// JSON for the page. Messages take protobuf's standard form, in which 64-bit ids are strings and so
// survive JavaScript.
#pragma once

#include <google/protobuf/message.h>

#include <string>

#include "absl/status/status.h"
#include "client/import/import.h"
#include "client/text/json.h"

namespace posewire::viewer {

// With the fields' names as in the protos, and with zeros present.
text::Json MessageJson(const google::protobuf::Message& message);
std::string MessageJsonText(const google::protobuf::Message& message);
absl::Status ParseMessageJson(const std::string& json, google::protobuf::Message* message);

// An asset's meshes and textures, with the names of the bones that they follow: `Skin` in
// page/protocol.ts.
text::Json SkinJson(const ImportedRig& imported);

}  // namespace posewire::viewer
