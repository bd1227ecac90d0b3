#include "client/viewer/http_server.h"

#include <civetweb.h>

#include <array>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace posewire::viewer {
namespace {

constexpr size_t kLargestBody = size_t{1} << 20U;

// The page may load only itself, may not be framed, and cannot turn a string into markup or code.
constexpr char kPolicyHeaders[] =
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'\r\n"
    "Cross-Origin-Opener-Policy: same-origin\r\n"
    "Cross-Origin-Resource-Policy: same-origin\r\n"
    "X-Content-Type-Options: nosniff\r\n"
    "Cache-Control: no-store\r\n";

HttpReply Plain(int status, const std::string& text) {
  return {status, "text/plain; charset=utf-8", text + "\n"};
}

// In lower case; empty if it is absent.
std::string HeaderOf(const mg_connection* connection, const char* name) {
  const char* value = mg_get_header(connection, name);
  return value == nullptr ? "" : absl::AsciiStrToLower(value);
}

// A site whose own name resolves to 127.0.0.1 sends that name. Any port will do, since a tunnel
// may change it.
bool IsLoopbackHost(std::string_view host) {
  if (const size_t colon = host.find_last_not_of("0123456789");
      colon != std::string_view::npos && host[colon] == ':') {
    host = host.substr(0, colon);
  }
  return host == "127.0.0.1" || host == "localhost" || host == "[::1]";
}

std::optional<HttpReply> Refusal(const mg_connection* connection, std::string_view method) {
  const std::string host = HeaderOf(connection, "Host");
  if (!IsLoopbackHost(host)) return Plain(403, "The viewer answers only to a loopback host name.");
  if (mg_get_header(connection, "Origin") != nullptr &&
      HeaderOf(connection, "Origin") != "http://" + host) {
    return Plain(403, "The viewer answers only its own page.");
  }
  if (method == "GET") return std::nullopt;
  if (method != "POST") return Plain(405, "The viewer takes only GET and POST.");
  if (const std::string site = HeaderOf(connection, "Sec-Fetch-Site");
      !site.empty() && site != "same-origin") {
    return Plain(403, "The viewer answers only its own page.");
  }
  // No form can send this type, and no other origin's script can without leave.
  const std::string type = HeaderOf(connection, "Content-Type");
  if (type.substr(0, type.find(';')) != "application/json") {
    return Plain(415, "The body must be application/json.");
  }
  return std::nullopt;
}

// Nothing if it is too large.
std::optional<std::string> ReadBody(mg_connection* connection) {
  std::string body;
  std::array<char, 16384> piece{};
  while (body.size() <= kLargestBody) {
    const int count = mg_read(connection, piece.data(), piece.size());
    if (count <= 0) return body;
    body.append(piece.data(), count);
  }
  return std::nullopt;
}

void Send(mg_connection* connection, const HttpReply& reply) {
  const std::string head = absl::StrCat(
      "HTTP/1.1 ", reply.status, " ", mg_get_response_code_text(connection, reply.status),
      "\r\nContent-Type: ", reply.type, "\r\nContent-Length: ", reply.body.size(), "\r\n",
      kPolicyHeaders, "\r\n");
  mg_write(connection, head.data(), head.size());
  if (std::string_view(mg_get_request_info(connection)->request_method) == "HEAD") return;
  mg_write(connection, reply.body.data(), reply.body.size());
}

}  // namespace

std::optional<std::string> HttpRequest::Parameter(const char* name) const {
  std::string value(query.size() + 1, '\0');
  const int size = mg_get_var(query.data(), query.size(), name, value.data(), value.size());
  if (size < 0) return std::nullopt;
  value.resize(size);
  return value;
}

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(uint16_t port, Handler handler) {
  std::unique_ptr<HttpServer> server(new HttpServer(std::move(handler)));
  mg_callbacks callbacks = {};
  callbacks.log_message = [](const mg_connection*, const char*) { return 1; };
  callbacks.begin_request = [](mg_connection* connection) {
    const auto* self = static_cast<HttpServer*>(mg_get_request_info(connection)->user_data);
    const HttpReply reply = self->Handle(connection);
    Send(connection, reply);
    return reply.status;
  };
  const std::string address = absl::StrCat("127.0.0.1:", port);
  // A browser keeps up to six connections open, and each holds a thread.
  // clang-format off
  std::array<const char*, 11> options = {
      "listening_ports", address.c_str(),
      "num_threads", "16",
      "enable_keep_alive", "yes",
      "keep_alive_timeout_ms", "5000",
      "tcp_nodelay", "1",
      nullptr};
  // clang-format on
  server->context_ = mg_start(&callbacks, server.get(), options.data());
  if (server->context_ == nullptr) {
    return absl::FailedPreconditionError("cannot listen on " + address +
                                         ": the port is in use or not allowed");
  }
  return server;
}

HttpServer::~HttpServer() {
  if (context_ != nullptr) mg_stop(context_);
}

std::string HttpServer::url() const {
  mg_server_port port = {};
  mg_get_server_ports(context_, 1, &port);
  return absl::StrCat("http://127.0.0.1:", port.port, "/");
}

HttpReply HttpServer::Handle(mg_connection* connection) const {
  const mg_request_info& info = *mg_get_request_info(connection);
  const std::string_view method = info.request_method;
  if (std::optional<HttpReply> refusal = Refusal(connection, method)) return *std::move(refusal);
  std::optional<std::string> body = ReadBody(connection);
  if (!body) return Plain(413, "The body may have at most 1 MiB.");
  return handler_({.post = method == "POST",
                   .path = info.local_uri == nullptr ? "" : info.local_uri,
                   .query = info.query_string == nullptr ? "" : info.query_string,
                   .body = *std::move(body)});
}

}  // namespace posewire::viewer
