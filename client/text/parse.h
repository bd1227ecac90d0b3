// YAML or JSON text into any protobuf message. docs/scenarios.md gives the syntax.
#pragma once

#include <google/protobuf/message.h>

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/text/source_map.h"

namespace posewire::text {

struct SyntaxNode;

// Whether a graph's `include` may read other files.
enum class Includes : uint8_t { kRefuse, kRead };

struct Parsed {
  // Adds an error at a value. `label` says what that is, if the message does not.
  void Fail(const SyntaxNode& at, std::string_view message, std::string label = "");

  SourceMap source;
  // In file order, up to kMostErrors. If there are any, the message holds only what could be read.
  std::vector<Diagnostic> errors;

  absl::Status status() const { return Refusal(errors); }
};

// Fills an empty message from the bytes of a file, which errors call `file`.
Parsed ParseInto(std::string_view bytes, std::string_view file, google::protobuf::Message* message,
                 Includes includes = Includes::kRefuse);

// For text whose source map is not needed: `Parse<v1::Graph>("{nodes: ..., output: idle}")`.
template <typename Message>
absl::StatusOr<Message> Parse(std::string_view bytes, std::string_view file = "text") {
  Message message;
  if (absl::Status status = ParseInto(bytes, file, &message).status(); !status.ok()) return status;
  return message;
}

}  // namespace posewire::text
