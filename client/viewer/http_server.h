// A small HTTP server on loopback that only its own page can use.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"

struct mg_connection;
struct mg_context;

namespace posewire::viewer {

struct HttpRequest {
  // Otherwise it is a GET. A POST carries JSON, and is not from another origin's page.
  bool post = false;
  std::string path;
  std::string query;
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

  std::string url() const;

 private:
  explicit HttpServer(Handler handler) : handler_(std::move(handler)) {}

  HttpReply Handle(mg_connection* connection) const;

  Handler handler_;
  mg_context* context_ = nullptr;
};

}  // namespace posewire::viewer
