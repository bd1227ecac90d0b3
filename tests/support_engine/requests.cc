#include "tests/support_engine/requests.h"

#include <chrono>
#include <thread>

#include "absl/strings/str_cat.h"
#include "client/text/parse.h"

namespace posewire::test {

void Must(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

void ParseRequestYaml(const std::string& yaml, google::protobuf::Message* message) {
  Must(text::ParseInto(yaml, "request", message).status());
}

std::string Outcome(const absl::Status& status) {
  if (status.ok()) return "OK";
  const v1::Error error = ToError(status);
  return absl::StrCat(error.code(), " ", error.reason(), " ", status.message());
}

bool Eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

}  // namespace posewire::test
