// JSON for the page. Messages take protobuf's standard form, in which 64-bit ids are strings and so
// survive JavaScript.
#pragma once

#include <google/protobuf/message.h>

#include <memory>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "absl/strings/escaping.h"
#include "client/import/import.h"
#include "client/text/json.h"
#include "client/viewer/history_view.h"

namespace posewire::viewer {

// With the fields' names as in the protos, and with zeros present.
text::Json MessageJson(const google::protobuf::Message& message);
std::string MessageJsonText(const google::protobuf::Message& message);
absl::Status ParseMessageJson(const std::string& json, google::protobuf::Message* message);

template <typename Messages>
text::Json ListJson(const Messages& messages) {
  text::Json list = text::Json::array();
  for (const auto& message : messages) list.push_back(MessageJson(message));
  return list;
}

inline text::Json TimeJson(TimePoint at) { return {{"tick", at.tick}, {"seconds", at.seconds}}; }

// Of an array as it lies in memory.
template <typename Items>
std::string Base64(const Items& items) {
  const auto bytes = std::as_bytes(std::span(items));
  return absl::Base64Escape({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

// An asset's meshes and textures, with the names of the bones that they follow: `Skin` in
// page/protocol.ts.
text::Json SkinJson(const ImportedRig& imported);
// A list of those, for Overview::skins.
std::shared_ptr<const std::string> SkinsText(std::span<const ImportedRig> assets);

}  // namespace posewire::viewer
