// Writing requests in YAML, and looking at how they turn out.
#pragma once

#include <concepts>
#include <functional>
#include <stdexcept>
#include <string>
#include <utility>

#include "core/base/status.h"

namespace posewire::test {

// The value; a failure throws, which fails the test with the reason.
template <typename Value>
Value Must(absl::StatusOr<Value> result) {
  if (!result.ok()) throw std::runtime_error(result.status().ToString());
  return *std::move(result);
}
void Must(const absl::Status& status);

void ParseRequestYaml(const std::string& yaml, google::protobuf::Message* message);

// Converts to whichever message is wanted: `client.GetRig(Yaml("{rig: hero}"))`.
class Yaml {
 public:
  explicit Yaml(std::string text) : text_(std::move(text)) {}

  template <std::derived_from<google::protobuf::Message> Message>
  operator Message() const {  // NOLINT(google-explicit-constructor)
    Message message;
    ParseRequestYaml(text_, &message);
    return message;
  }

 private:
  std::string text_;
};

// A failure as "CODE REASON field: message", for matching; "OK" otherwise.
std::string Outcome(const absl::Status& status);
template <typename Value>
std::string Outcome(const absl::StatusOr<Value>& result) {
  return Outcome(result.status());
}

// Polls for up to 30 s.
bool Eventually(const std::function<bool()>& condition);

}  // namespace posewire::test
