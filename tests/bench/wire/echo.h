// A plain gRPC stream to another process, which does nothing but answer.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace posewire::bench {

// gRPC's two usual ways to serve a stream: a blocked thread for each, or callbacks.
enum class EchoStyle : uint8_t { kBlocking, kCallback };

// Ends with this object, or with this process. Make it before any thread starts: it forks.
class EchoServer {
 public:
  explicit EchoServer(EchoStyle style);
  ~EchoServer();
  EchoServer(const EchoServer&) = delete;
  EchoServer& operator=(const EchoServer&) = delete;

  const std::string& address() const { return address_; }

 private:
  pid_t pid_ = -1;
  std::string address_;
};

// Both ends reuse their messages, and have gRPC's default settings.
class EchoStream {
 public:
  EchoStream(const EchoServer& server, size_t request_size, size_t reply_size);
  ~EchoStream();

  // The server first keeps its thread busy for that long, as a step would.
  void RoundTrip(double busy_seconds = 0);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace posewire::bench
