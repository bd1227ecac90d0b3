// A port on which browsers watch sessions.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/websocket/browser_session.h"

namespace posewire {

struct WebSocketOptions {
  std::string host;  // A numeric address.
  int port = 0;
  // Those of the pages that may connect, such as `https://game.example`. `*` is any.
  std::vector<std::string> origins;
  // PEM files. Without them it is plaintext.
  std::filesystem::path tls_cert;
  std::filesystem::path tls_key;
  uint64_t max_connections = 0;
  uint64_t max_request_bytes = 0;
};

// Serves all its connections on one thread of its own.
class WebSocketListener {
 public:
  static absl::StatusOr<std::unique_ptr<WebSocketListener>> Start(WebSocketOptions options,
                                                                  WatchOpener open);
  // Cancels the watches, and closes the connections.
  virtual ~WebSocketListener() = default;

  // The one that was bound.
  virtual int port() const = 0;
};

}  // namespace posewire
