// Calls made with stock gRPC and bare bytes, which can do what the SDK never would.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "absl/status/status.h"

namespace grpc {
class Channel;
}

namespace posewire::test {

using RawChannel = std::shared_ptr<grpc::Channel>;

// A plaintext connection of its own, whose calls take in little that they have not asked for.
RawChannel OpenRawChannel(const std::string& address);

struct RawOptions {
  // The whole header. It is left out if empty.
  std::string authorization;
  std::chrono::milliseconds timeout = std::chrono::seconds(60);
  bool gzip = false;
};

// Cancelled when destroyed.
class RawCall {
 public:
  // `method` is the name of one of Posewire's, or a path.
  RawCall(const RawChannel& channel, const std::string& method, const RawOptions& options = {});
  ~RawCall();

  void Write(const std::string& bytes);
  void WritesDone();
  // False at the end of the call.
  bool Read(std::string* bytes = nullptr);
  void Cancel();

  // Reads to the end. The replies, joined, go in `replies`.
  absl::Status Finish(std::string* replies = nullptr);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

// A call of any shape with one request.
absl::Status CallOnce(const RawChannel& channel, const std::string& method,
                      const std::string& request, const RawOptions& options = {},
                      std::string* replies = nullptr);

}  // namespace posewire::test
