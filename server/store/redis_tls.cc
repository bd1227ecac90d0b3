#include "server/store/redis_tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <system_error>

#include "core/base/status.h"
#include "server/store/failures.h"

namespace posewire {
namespace {

// The first cause in this thread's queue of OpenSSL's errors, which is left empty.
std::string TakeTlsError() {
  const auto code = ERR_peek_error();
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(code)) return std::generic_category().message(ERR_GET_REASON(code));
  const char* reason = ERR_reason_error_string(code);
  return reason == nullptr ? "the connection was closed" : reason;
}

// A filter in front of OpenSSL's socket, which would itself write with write() and raise SIGPIPE.
const BIO_METHOD* QuietWriter() {
  static const BIO_METHOD* const kMethod = [] {
    BIO_METHOD* method = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_FILTER, "quiet writer");
    BIO_meth_set_write(method, [](BIO* bio, const char* bytes, int size) {
      const int socket = static_cast<int>(BIO_get_fd(BIO_next(bio), nullptr));
      const int sent = static_cast<int>(send(socket, bytes, size, MSG_NOSIGNAL));
      BIO_clear_retry_flags(bio);
      if (BIO_sock_should_retry(sent)) BIO_set_retry_write(bio);
      return sent;
    });
    BIO_meth_set_ctrl(method, [](BIO* bio, int command, long number, void* pointer) {
      return BIO_ctrl(BIO_next(bio), command, number, pointer);
    });
    return method;
  }();
  return kMethod;
}

absl::Status LoadTlsFiles(SSL_CTX* context, const RedisTlsFiles& files, std::string_view place) {
  const auto unusable = [&](const std::filesystem::path& file) {
    return StoreRefused(place, "cannot use " + file.string() + ": " + TakeTlsError());
  };
  if (files.ca.empty()) {
    SSL_CTX_set_default_verify_paths(context);
  } else if (SSL_CTX_load_verify_locations(context, files.ca.c_str(), nullptr) != 1) {
    return unusable(files.ca);
  }
  if (files.cert.empty()) return absl::OkStatus();
  // Otherwise an encrypted key would be asked for at the terminal.
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return 0; });
  if (SSL_CTX_use_certificate_chain_file(context, files.cert.c_str()) != 1) {
    return unusable(files.cert);
  }
  if (SSL_CTX_use_PrivateKey_file(context, files.key.c_str(), SSL_FILETYPE_PEM) != 1) {
    return unusable(files.key);
  }
  return absl::OkStatus();
}

}  // namespace

RedisTls::RedisTls(ssl_st* session) : session_(session, SSL_free) {}

absl::StatusOr<std::unique_ptr<RedisTls>> RedisTls::Start(int socket, const std::string& host,
                                                          const RedisTlsFiles& files,
                                                          std::string_view place) {
  ERR_clear_error();
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context(SSL_CTX_new(TLS_client_method()),
                                                                  SSL_CTX_free);
  if (context == nullptr) return StoreUnavailable(place, TakeTlsError());
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
  // Redis's replies give their own lengths.
  SSL_CTX_set_options(context.get(), SSL_OP_IGNORE_UNEXPECTED_EOF);
  POSEWIRE_RETURN_IF_ERROR(LoadTlsFiles(context.get(), files, place));

  SSL* session = SSL_new(context.get());
  if (session == nullptr) return StoreUnavailable(place, TakeTlsError());
  std::unique_ptr<RedisTls> tls(new RedisTls(session));
  SSL_set_bio(session, BIO_new_socket(socket, BIO_NOCLOSE),
              BIO_push(BIO_new(QuietWriter()), BIO_new_socket(socket, BIO_NOCLOSE)));
  const bool numeric = X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host.c_str()) == 1;
  if (!numeric && (SSL_set1_host(session, host.c_str()) != 1 ||
                   SSL_set_tlsext_host_name(session, host.c_str()) != 1)) {
    return StoreRefused(place, "no certificate can have that host's name");
  }
  ssize_t outcome = 0;
  do {
    ERR_clear_error();
    outcome = tls->Outcome(SSL_connect(session));
  } while (outcome < 0 && errno == EINTR);
  if (outcome > 0) return tls;

  if (const auto verdict = SSL_get_verify_result(session); verdict != X509_V_OK) {
    return StoreRefused(place, std::string("its certificate is not trusted: ") +
                                   X509_verify_cert_error_string(verdict));
  }
  return StoreUnavailable(place, "no TLS handshake, so perhaps it wants redis://" +
                                     (tls->fault_.empty() ? "" : ": " + tls->fault_));
}

ssize_t RedisTls::Send(std::string_view bytes) {
  ERR_clear_error();
  const int size = static_cast<int>(std::min<size_t>(bytes.size(), INT_MAX));
  const ssize_t sent = Outcome(SSL_write(session_.get(), bytes.data(), size));
  if (sent != 0) return sent;
  errno = EPIPE;
  return -1;
}

ssize_t RedisTls::Receive(std::span<char> buffer) {
  ERR_clear_error();
  return Outcome(SSL_read(session_.get(), buffer.data(), static_cast<int>(buffer.size())));
}

ssize_t RedisTls::Outcome(int result) {
  if (result > 0) return result;
  // Otherwise errno is still the socket's.
  const int kind = SSL_get_error(session_.get(), result);
  if (kind == SSL_ERROR_ZERO_RETURN) return 0;
  if (kind == SSL_ERROR_SSL) {
    fault_ = TakeTlsError();
    errno = EPROTO;
  }
  return -1;
}

}  // namespace posewire
