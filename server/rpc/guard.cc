#include "server/rpc/guard.h"

#include <optional>

#include "core/base/status.h"
#include "server/access/tokens_file.h"
#include "server/rpc/peers.h"
#include "server/rpc/route.h"
#include "server/telemetry/families.h"
#include "server/telemetry/log.h"

namespace posewire {

struct Guard::Parts {
  const AccessOptions options;
  const Quota quota;
  Traffic traffic{quota.limits()};
  Authorizer authorizer;
  std::unique_ptr<TokensFile> tokens_file;
  std::shared_ptr<grpc::ServerCredentials> tls;
  std::unique_ptr<Peers> peers = std::make_unique<Peers>(nullptr, "");
};

Guard::Guard(const AccessOptions& options, const Quota& quota)
    : parts_(new Parts{options, quota}) {}

Guard::~Guard() = default;

absl::StatusOr<std::unique_ptr<Guard>> Guard::Open(const AccessOptions& options, const Quota& quota,
                                                   Telemetry& telemetry) {
  std::unique_ptr<Guard> guard(new Guard(options, quota));
  if (!options.tokens_file.empty()) {
    auto file = TokensFile::Follow(options.tokens_file, guard->parts_->authorizer);
    POSEWIRE_RETURN_IF_ERROR(Within("--tokens-file", file.status()));
    guard->parts_->tokens_file = *std::move(file);
  }
  if (!options.admin_token.empty()) {
    guard->parts_->authorizer.SetTokens(Tokens::OfOneAdmin(options.admin_token));
  }
  POSEWIRE_RETURN_IF_ERROR(guard->OpenTls());
  guard->AddGauges(telemetry);
  return guard;
}

CallHost Guard::HostFor(Workers& workers) const {
  return {workers, parts_->quota, parts_->authorizer, parts_->traffic, *parts_->peers};
}

std::shared_ptr<grpc::ServerCredentials> Guard::tls() const { return parts_->tls; }

void Guard::WarnIfExposed(const Address& address) const {
  const bool encrypted = parts_->tls != nullptr;
  const bool checked = ChecksCallers(parts_->options);
  if (address.IsLoopback() || (encrypted && checked)) return;
  const std::string where = address.Text();
  if (checked) {
    Log(LogLevel::kWarning,
        "INSECURE: listening beyond loopback without TLS, so anyone on the network path can read "
        "the tokens",
        {{"address", where}, {"remedy", "set --tls-cert and --tls-key"}});
    return;
  }
  Log(LogLevel::kWarning,
      "INSECURE: listening beyond loopback without authentication, so ANYONE who can reach this "
      "port can read, change and delete every session",
      {{"address", where},
       {"remedy", encrypted ? "set --tokens-file or --tls-client-ca"
                            : "turn on TLS with --tls-cert and --tls-key, and set --tokens-file"}});
}

absl::Status Guard::OpenTls() {
  const AccessOptions& options = parts_->options;
  TlsFiles files = options.tls;
  if (files.cert.empty() && files.key.empty() && files.ca.empty() && options.peer_ca.empty() &&
      options.peer_name.empty()) {
    return absl::OkStatus();
  }
  if (files.cert.empty() || files.key.empty()) {
    return InvalidField("", "TLS needs both --tls-cert and --tls-key");
  }
  POSEWIRE_ASSIGN_OR_RETURN(parts_->tls, ServerTls(files));
  if (!options.peer_ca.empty()) files.ca = options.peer_ca;
  POSEWIRE_ASSIGN_OR_RETURN(auto peer_tls, ClientTls(files));
  parts_->peers = std::make_unique<Peers>(std::move(peer_tls), options.peer_name);
  return absl::OkStatus();
}

void Guard::AddGauges(Telemetry& telemetry) const {
  const Parts& parts = *parts_;
  prometheus::Registry& registry = telemetry.registry();
  auto& counts = Gauges(registry, "posewire_limit", "The value of each limit on a count.");
  auto& sizes = Gauges(registry, "posewire_limit_bytes", "The value of each limit on a size.");
  auto& times = Gauges(registry, "posewire_limit_seconds", "The value of each limit on a time.");
  for (const LimitSpec& spec : AllLimits()) {
    auto* family = spec.counts_bytes() ? &sizes : &counts;
    if (spec.id.name.ends_with("-seconds")) family = &times;
    family->Add({{"limit", std::string(spec.id.name)}})
        .Set(static_cast<double>(parts.quota.limits().*spec.member));
  }
  telemetry.AddGauge("posewire_reserved_memory_bytes", "What counts against max-memory-bytes.",
                     [&parts] { return parts.quota.reserved_memory_bytes(); });
  telemetry.AddGauge("posewire_buffered_bytes", "Unanswered requests and unread replies.",
                     [&parts] { return parts.traffic.buffered_bytes(); });
  telemetry.AddGauge("posewire_open_calls", "Calls and streams that are open.",
                     [&parts] { return parts.traffic.open_calls(); });
  telemetry.AddGauge("posewire_tokens_file_ok", "0 while the tokens file is unusable, else 1.",
                     [&parts] { return !parts.tokens_file || parts.tokens_file->ok(); });
}

}  // namespace posewire
