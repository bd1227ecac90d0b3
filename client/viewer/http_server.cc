#include "client/viewer/http_server.h"

#include <microhttpd.h>
#include <netinet/in.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>

#include <array>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace posewire::viewer {
namespace {

constexpr size_t kLargestBody = size_t{1} << 20U;
// Each holds a thread, and a browser keeps up to six open.
constexpr unsigned kMostConnections = 256;
constexpr unsigned kIdleSeconds = 120;

// The page may load only itself, may not be framed, and cannot turn a string into markup or code.
constexpr std::pair<const char*, const char*> kPolicyHeaders[] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
     "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'; trusted-types 'none'"},
    {"Cross-Origin-Opener-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    // Its address holds the secret.
    {"Referrer-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cache-Control", "no-store"}};

HttpReply Plain(int status, const std::string& text) {
  return {status, "text/plain; charset=utf-8", text + "\n"};
}

// In lower case; empty if it is absent.
std::string HeaderOf(MHD_Connection* connection, const char* name) {
  const char* value = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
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

std::optional<HttpReply> Refusal(MHD_Connection* connection, std::string_view method) {
  const std::string host = HeaderOf(connection, "Host");
  if (!IsLoopbackHost(host)) return Plain(403, "The viewer answers only to a loopback host name.");
  if (MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Origin") != nullptr &&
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

bool IsUnder(std::string_view root, std::string_view path) {
  return path.size() > root.size() && CRYPTO_memcmp(path.data(), root.data(), root.size()) == 0 &&
         path[root.size()] == '/';
}

MHD_Result AddParameter(void* request, MHD_ValueKind /*kind*/, const char* key, const char* value) {
  static_cast<HttpRequest*>(request)->query.emplace(key, value == nullptr ? "" : value);
  return MHD_YES;
}

MHD_Result Send(MHD_Connection* connection, HttpReply reply) {
  const std::unique_ptr<MHD_Response, decltype(&MHD_destroy_response)> response(
      MHD_create_response_from_buffer(reply.body.size(), reply.body.data(), MHD_RESPMEM_MUST_COPY),
      MHD_destroy_response);
  if (response == nullptr) return MHD_NO;
  MHD_add_response_header(response.get(), "Content-Type", reply.type.c_str());
  for (const auto& [name, value] : kPolicyHeaders) {
    MHD_add_response_header(response.get(), name, value);
  }
  return MHD_queue_response(connection, reply.status, response.get());
}

// A request whose body is arriving. That of a refused one is read and dropped, so that its sender
// gets the reply and no reset.
struct Exchange {
  HttpRequest request;
  std::optional<HttpReply> refusal;
};

}  // namespace

struct HttpServer::Callbacks {
  static Exchange Begin(const HttpServer& server, MHD_Connection* connection, std::string_view path,
                        std::string_view method) {
    if (!IsUnder(server.root_, path)) {
      return {.refusal = Plain(403, "Open the whole address that `posewire view` printed.")};
    }
    Exchange exchange{.request = {.post = method == "POST",
                                  .path = std::string(path.substr(server.root_.size()))},
                      .refusal = Refusal(connection, method)};
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, AddParameter, &exchange.request);
    return exchange;
  }

  // Called for the head, for each piece of the body, and once more at its end.
  static MHD_Result OnRequest(void* owner, MHD_Connection* connection, const char* path,
                              const char* method, const char* /*version*/, const char* piece,
                              size_t* piece_size, void** state) {
    const HttpServer& server = *static_cast<const HttpServer*>(owner);
    if (*state == nullptr) {
      *state = new Exchange(Begin(server, connection, path, method));
      return MHD_YES;
    }
    auto& [request, refusal] = *static_cast<Exchange*>(*state);
    const size_t size = std::exchange(*piece_size, 0);
    if (size == 0) return Send(connection, refusal ? *refusal : server.handler_(request));
    if (!refusal && request.body.size() + size > kLargestBody) {
      refusal = Plain(413, "The body may have at most 1 MiB.");
    }
    if (!refusal) request.body.append(piece, size);
    return MHD_YES;
  }

  static void OnEnd(void* /*owner*/, MHD_Connection* /*connection*/, void** state,
                    MHD_RequestTerminationCode /*cause*/) {
    delete static_cast<Exchange*>(std::exchange(*state, nullptr));
  }
};

std::optional<std::string> HttpRequest::Parameter(const char* name) const {
  const auto found = query.find(name);
  return found == query.end() ? std::nullopt : std::optional(found->second);
}

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(uint16_t port, Handler handler) {
  std::array<unsigned char, 16> secret{};
  if (RAND_bytes(secret.data(), secret.size()) != 1) {
    return absl::InternalError("the system gives no random numbers");
  }
  std::unique_ptr<HttpServer> server(new HttpServer(
      std::move(handler), "/" + absl::BytesToHexString(std::string(secret.begin(), secret.end()))));
  const sockaddr_in address = {
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  // clang-format off
  server->daemon_ = MHD_start_daemon(
      MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION, port, nullptr, nullptr,
      &Callbacks::OnRequest, server.get(),
      MHD_OPTION_SOCK_ADDR, &address,
      MHD_OPTION_NOTIFY_COMPLETED, &Callbacks::OnEnd, nullptr,
      MHD_OPTION_CONNECTION_LIMIT, kMostConnections,
      MHD_OPTION_CONNECTION_TIMEOUT, kIdleSeconds,
      MHD_OPTION_END);
  // clang-format on
  if (server->daemon_ == nullptr) {
    return absl::FailedPreconditionError(
        absl::StrCat("cannot listen on 127.0.0.1:", port, ": the port is in use or not allowed"));
  }
  return server;
}

HttpServer::~HttpServer() {
  if (daemon_ != nullptr) MHD_stop_daemon(daemon_);
}

std::string HttpServer::url() const {
  const uint16_t port = MHD_get_daemon_info(daemon_, MHD_DAEMON_INFO_BIND_PORT)->port;
  return absl::StrCat("http://127.0.0.1:", port, root_, "/");
}

}  // namespace posewire::viewer
