#include "wire/tls.h"

#include <grpcpp/security/credentials.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/security/tls_certificate_provider.h>
#include <grpcpp/security/tls_credentials_options.h>
#include <grpcpp/version_info.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509.h>

#include <string>

#include "core/base/status.h"
#include "wire/secret_file.h"

namespace posewire {
namespace {

namespace grpc_tls = grpc::experimental;

using Certificate = std::shared_ptr<X509>;
using PrivateKey = std::shared_ptr<EVP_PKEY>;

constexpr unsigned kRereadSeconds = 1;

absl::Status BadCredentials(const std::string& message) {
  ERR_clear_error();
  return Failure(Reason::kBadCredentials, "", message);
}

// The first of its kind in the file.
template <typename Item>
absl::StatusOr<std::shared_ptr<Item>> ReadPem(const std::filesystem::path& path,
                                              Item* (*read)(BIO*, Item**, pem_password_cb*, void*),
                                              void (*free)(Item*), const std::string& noun) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::string text, ReadSecretFile(path));
  const std::unique_ptr<BIO, decltype(&BIO_free)> input(
      BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free);
  // OpenSSL's own would ask on the terminal.
  const auto no_password = [](char*, int, int, void*) { return -1; };
  Item* item = read(input.get(), nullptr, no_password, nullptr);
  if (item == nullptr) return BadCredentials(path.string() + " holds no " + noun + " in PEM form");
  return std::shared_ptr<Item>(item, free);
}

absl::StatusOr<Certificate> ReadCertificate(const std::filesystem::path& path) {
  return ReadPem(path, PEM_read_bio_X509, X509_free, "certificate");
}

absl::Status CheckIdentity(const TlsFiles& files) {
  if (files.cert.empty() || files.key.empty()) {
    return BadCredentials("a TLS certificate and its key must be given together");
  }
  POSEWIRE_ASSIGN_OR_RETURN(const Certificate certificate, ReadCertificate(files.cert));
  POSEWIRE_ASSIGN_OR_RETURN(const PrivateKey key, ReadPem(files.key, PEM_read_bio_PrivateKey,
                                                          EVP_PKEY_free, "unencrypted key"));
  if (X509_check_private_key(certificate.get(), key.get()) != 1) {
    return BadCredentials(files.key.string() + " is not the key of " + files.cert.string());
  }
  if (X509_cmp_current_time(X509_get0_notAfter(certificate.get())) < 0) {
    return BadCredentials("the certificate " + files.cert.string() + " has expired");
  }
  return absl::OkStatus();
}

absl::Status CheckTlsFiles(const TlsFiles& files) {
  if (!files.cert.empty() || !files.key.empty()) POSEWIRE_RETURN_IF_ERROR(CheckIdentity(files));
  return files.ca.empty() ? absl::OkStatus() : ReadCertificate(files.ca).status();
}

using Provider = std::shared_ptr<grpc_tls::CertificateProviderInterface>;

Provider ProviderOf(const TlsFiles& files) {
  return std::make_shared<grpc_tls::FileWatcherCertificateProvider>(files.key, files.cert, files.ca,
                                                                    kRereadSeconds);
}

// Older releases of gRPC have one provider for both the identity and the authorities.
#if GRPC_CPP_VERSION_MAJOR == 1 && GRPC_CPP_VERSION_MINOR < 83
grpc_tls::TlsServerCredentialsOptions ServerOptionsFor(const Provider& provider) {
  return grpc_tls::TlsServerCredentialsOptions(provider);
}

void Follow(const TlsFiles& files, const Provider& provider,
            grpc_tls::TlsCredentialsOptions& options) {
  options.set_certificate_provider(provider);
  if (!files.cert.empty()) options.watch_identity_key_cert_pairs();
  if (!files.ca.empty()) options.watch_root_certs();
}
#else
grpc_tls::TlsServerCredentialsOptions ServerOptionsFor(const Provider& provider) {
  return *grpc_tls::TlsServerCredentialsOptions::Create(provider);
}

void Follow(const TlsFiles& files, const Provider& provider,
            grpc_tls::TlsCredentialsOptions& options) {
  if (!files.cert.empty()) options.set_identity_certificate_provider(provider);
  if (!files.ca.empty()) options.set_root_certificate_provider(provider);
}
#endif

}  // namespace

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> ServerTls(const TlsFiles& files) {
  if (files.cert.empty()) return BadCredentials("TLS needs the server's certificate and its key");
  POSEWIRE_RETURN_IF_ERROR(CheckTlsFiles(files));
  const Provider provider = ProviderOf(files);
  grpc_tls::TlsServerCredentialsOptions options = ServerOptionsFor(provider);
  Follow(files, provider, options);
  if (!files.ca.empty()) {
    options.set_cert_request_type(GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  }
  return grpc_tls::TlsServerCredentials(options);
}

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> ClientTls(const TlsFiles& files) {
  POSEWIRE_RETURN_IF_ERROR(CheckTlsFiles(files));
  if (files.cert.empty() && files.ca.empty()) return grpc::SslCredentials({});
  grpc_tls::TlsChannelCredentialsOptions options;
  Follow(files, ProviderOf(files), options);
  return grpc_tls::TlsCredentials(options);
}

}  // namespace posewire
