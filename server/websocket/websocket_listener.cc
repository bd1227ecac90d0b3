#include "server/websocket/websocket_listener.h"

#include <libwebsockets.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <thread>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "common/mutex.h"
#include "common/thread.h"
#include "core/base/status.h"

namespace posewire {
namespace {

// A connection is closed if it shows no good token, or takes no bytes, for this many seconds.
constexpr int kSecondsToBeAdmitted = 10;
constexpr int kSecondsToRead = 30;

// Lets other threads ask the listener's thread to look at a connection.
class WakeQueue {
 public:
  void Attach(lws_context* context) {
    const MutexLock lock(mutex_);
    context_ = context;
  }

  void Add(lws* socket) {
    const MutexLock lock(mutex_);
    if (context_ == nullptr) return;
    if (sockets_.empty()) lws_cancel_service(context_);
    sockets_.push_back(socket);
  }

  // Some may have closed since.
  std::vector<lws*> Take() {
    const MutexLock lock(mutex_);
    return std::exchange(sockets_, {});
  }

 private:
  Mutex mutex_;
  lws_context* context_ ABSL_GUARDED_BY(mutex_) = nullptr;
  std::vector<lws*> sockets_ ABSL_GUARDED_BY(mutex_);
};

class LwsListener final : public WebSocketListener {
 public:
  LwsListener(WebSocketOptions options, WatchOpener open)
      : options_(std::move(options)), open_(std::move(open)) {}

  ~LwsListener() override {
    if (context_ == nullptr) return;
    stopping_ = true;
    lws_cancel_service(context_);
    if (thread_.joinable()) thread_.join();
    wakes_->Attach(nullptr);
    lws_context_destroy(context_);
  }

  absl::Status Listen() {
    lws_set_log_level(0, nullptr);
    lws_context_creation_info info{};
    info.iface =
        options_.host == "0.0.0.0" || options_.host == "::" ? nullptr : options_.host.c_str();
    info.port = options_.port;
    info.protocols = protocols_.data();
    info.gid = info.uid = -1;
    info.user = this;
    info.options = LWS_SERVER_OPTION_EXPLICIT_VHOSTS | LWS_SERVER_OPTION_FAIL_UPON_UNABLE_TO_BIND |
                   LWS_SERVER_OPTION_VALIDATE_UTF8;
    if (!absl::StrContains(options_.host, ':')) info.options |= LWS_SERVER_OPTION_DISABLE_IPV6;
    if (!options_.tls_cert.empty()) {
      info.options |= LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT;
      info.ssl_cert_filepath = options_.tls_cert.c_str();
      info.ssl_private_key_filepath = options_.tls_key.c_str();
      info.alpn = "http/1.1";
    }
    context_ = lws_create_context(&info);
    lws_vhost* const host = context_ != nullptr ? lws_create_vhost(context_, &info) : nullptr;
    if (host == nullptr) {
      return Failure(Reason::kCannotListen, "",
                     absl::StrCat("cannot listen on port ", options_.port, " of ", options_.host));
    }
    port_ = lws_get_vhost_listen_port(host);
    wakes_->Attach(context_);
    return StartThread(thread_, [this] {
      while (!stopping_) lws_service(context_, 0);
    });
  }

  int port() const override { return port_; }

 private:
  struct Connection {
    std::unique_ptr<BrowserSession> session;
    std::string request;  // So far.
  };

  // A result other than 0 closes the connection.
  static int OnEvent(lws* socket, lws_callback_reasons event, void* user, void* in, size_t size) {
    auto& self = *static_cast<LwsListener*>(lws_context_user(lws_get_context(socket)));
    switch (event) {
      case LWS_CALLBACK_FILTER_NETWORK_CONNECTION:
        self.ReloadCertificateIfRenewed();
        return self.sockets_ >= self.options_.max_connections ? 1 : 0;
      case LWS_CALLBACK_SERVER_NEW_CLIENT_INSTANTIATED:
        lws_set_opaque_user_data(socket, &self);
        ++self.sockets_;
        return 0;
      case LWS_CALLBACK_WSI_DESTROY:
        self.connections_.erase(socket);
        self.sockets_ -= lws_get_opaque_user_data(socket) != nullptr ? 1 : 0;
        return 0;
      case LWS_CALLBACK_FILTER_PROTOCOL_CONNECTION:
        return self.AllowsOriginOf(socket) ? 0 : 1;
      case LWS_CALLBACK_ESTABLISHED:
        self.Add(socket);
        return 0;
      case LWS_CALLBACK_RECEIVE:
        self.Receive(socket, {static_cast<const char*>(in), size});
        return 0;
      case LWS_CALLBACK_EVENT_WAIT_CANCELLED:
        for (lws* woken : self.wakes_->Take()) self.Wake(woken);
        return 0;
      case LWS_CALLBACK_SERVER_WRITEABLE:
        return self.Write(socket) ? 0 : -1;
      case LWS_CALLBACK_CLOSED:
        self.connections_.erase(socket);
        return 0;
      default:
        return lws_callback_http_dummy(socket, event, user, in, size);
    }
  }

  using FileTimes = std::array<std::filesystem::file_time_type, 2>;

  FileTimes CertificateTimes() const {
    std::error_code ignored;
    return {last_write_time(options_.tls_cert, ignored),
            last_write_time(options_.tls_key, ignored)};
  }

  // A pair that is only half renewed is tried again when its other file changes.
  void ReloadCertificateIfRenewed() {
    if (options_.tls_cert.empty()) return;
    const FileTimes times = CertificateTimes();
    if (std::exchange(certificate_times_, times) == times) return;
    lws_tls_cert_updated(context_, options_.tls_cert.c_str(), options_.tls_key.c_str(), nullptr, 0,
                         nullptr, 0);
  }

  // Only a browser is sure to send the header, and only there does it protect anyone.
  bool AllowsOriginOf(lws* socket) const {
    if (lws_hdr_total_length(socket, WSI_TOKEN_ORIGIN) == 0) return true;
    std::array<char, 512> origin{};
    if (lws_hdr_copy(socket, origin.data(), origin.size(), WSI_TOKEN_ORIGIN) < 0) return false;
    return std::ranges::any_of(options_.origins, [&](const std::string& allowed) {
      return allowed == "*" || absl::EqualsIgnoreCase(allowed, origin.data());
    });
  }

  void Add(lws* socket) {
    // A slow page then skips ahead, where the system would queue megabytes of old ticks for it.
    constexpr int kMostUnsentBytes = 16 << 10;
    setsockopt(lws_get_socket_fd(socket), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &kMostUnsentBytes,
               sizeof(kMostUnsentBytes));
    std::array<char, 64> host{};
    lws_get_peer_simple(socket, host.data(), host.size());
    connections_[socket].session =
        std::make_unique<BrowserSession>(absl::StrCat("websocket:", host.data(), "#", ++serial_),
                                         open_, [wakes = wakes_, socket] { wakes->Add(socket); });
    lws_set_timeout(socket, PENDING_TIMEOUT_USER_OK, kSecondsToBeAdmitted);
  }

  void Wake(lws* socket) {
    const auto found = connections_.find(socket);
    if (found == connections_.end()) return;
    if (found->second.session->dropped()) {
      // The library's own ways to close it would first wait to send what it holds.
      shutdown(lws_get_socket_fd(socket), SHUT_RDWR);
    } else {
      lws_callback_on_writable(socket);
    }
  }

  void Receive(lws* socket, std::string_view piece) {
    auto& [session, request] = connections_.at(socket);
    if (request.size() > options_.max_request_bytes) return;
    request.append(piece);
    if (request.size() > options_.max_request_bytes) {
      session->Fail(
          Failure(Reason::kMessageTooLarge, "",
                  absl::StrCat("the request is over ", options_.max_request_bytes, " bytes")));
    } else if (lws_is_final_fragment(socket) != 0) {
      session->Receive(std::exchange(request, {}));
    }
  }

  // False to close the connection.
  bool Write(lws* socket) {
    const auto found = connections_.find(socket);
    if (found == connections_.end()) return true;
    BrowserSession& session = *found->second.session;
    if (session.ended()) {
      lws_close_reason(socket, LWS_CLOSE_STATUS_NORMAL, nullptr, 0);
      return false;
    }
    const std::optional<BrowserSession::Frame> frame = session.NextFrame();
    if (session.admitted()) {
      lws_set_timeout(socket, frame ? PENDING_TIMEOUT_USER_OK : NO_PENDING_TIMEOUT,
                      frame ? kSecondsToRead : 0);
    }
    if (!frame) return true;
    // The library writes its header before the bytes, and keeps what the socket does not take.
    buffer_.resize(LWS_PRE);
    buffer_.insert(buffer_.end(), frame->bytes.begin(), frame->bytes.end());
    const int written = lws_write(socket, buffer_.data() + LWS_PRE, frame->bytes.size(),
                                  frame->is_text ? LWS_WRITE_TEXT : LWS_WRITE_BINARY);
    lws_callback_on_writable(socket);
    return written >= 0;
  }

  const WebSocketOptions options_;
  const WatchOpener open_;
  const std::array<lws_protocols, 2> protocols_{{{.name = "posewire",
                                                  .callback = OnEvent,
                                                  .rx_buffer_size = 4096,
                                                  .tx_packet_size = 1 << 20}}};
  const std::shared_ptr<WakeQueue> wakes_ = std::make_shared<WakeQueue>();
  lws_context* context_ = nullptr;
  int port_ = 0;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;

  // The rest is the thread's.
  std::map<lws*, Connection> connections_;
  uint64_t sockets_ = 0;  // Those that are yet to finish their handshake too.
  uint64_t serial_ = 0;
  FileTimes certificate_times_ = CertificateTimes();
  std::vector<unsigned char> buffer_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<WebSocketListener>> WebSocketListener::Start(
    WebSocketOptions options, WatchOpener open) {
  auto listener = std::make_unique<LwsListener>(std::move(options), std::move(open));
  POSEWIRE_RETURN_IF_ERROR(listener->Listen());
  return listener;
}

}  // namespace posewire
