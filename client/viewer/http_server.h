// A small HTTP server on loopback that only its own page can use, at an address that holds a
// secret.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"

struct MHD_Daemon;  // NOLINT(readability-identifier-naming): libmicrohttpd names it.

namespace posewire::viewer {

struct HttpRequest {
  // Otherwise it is a GET. A POST carries JSON, and is not from another origin's page.
  bool post = false;
  // What follows the secret, from its slash.
  std::string path;
  std::map<std::string, std::string> query;
  std::string body;

  // A value from the query string.
  std::optional<std::string> Parameter(const char* name) const;
};

struct HttpReply {
  int status = 200;
  std::string type = "application/json";
  std::string body;
};

class HttpServer {
 public:
  // Called on several threads at once.
  using Handler = std::function<HttpReply(const HttpRequest&)>;

  // Listens on 127.0.0.1. Port 0 takes any free one.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(uint16_t port, Handler handler);

  // Waits for the requests that are being handled.
  ~HttpServer();
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;

  // Whoever has it can use the viewer, and nobody else.
  std::string url() const;

 private:
  // libmicrohttpd's callbacks.
  struct Callbacks;

  HttpServer(Handler handler, std::string root)
      : handler_(std::move(handler)), root_(std::move(root)) {}

  Handler handler_;
  // A slash and the secret, which every path starts with.
  std::string root_;
  MHD_Daemon* daemon_ = nullptr;
};

}  // namespace posewire::viewer
