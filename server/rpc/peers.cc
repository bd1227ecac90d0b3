#include "server/rpc/peers.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

namespace posewire {

std::shared_ptr<grpc::Channel> Peers::ChannelTo(const std::string& address) {
  const std::lock_guard lock(mutex_);
  if (const auto known = channels_.find(address); known != channels_.end()) return known->second;
  // Replicas come and go. A call keeps its own channel alive.
  constexpr size_t kMostKept = 256;
  if (channels_.size() == kMostKept) channels_.clear();

  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // Despite its name, this is how long an attempt to connect may take.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, 1000);
  // An owner often comes back at the same address.
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 500);
  // These find an owner that has frozen.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 1000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 2000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  if (!name_.empty()) arguments.SetSslTargetNameOverride(name_);
  return channels_[address] = grpc::CreateCustomChannel(
             address, tls_ ? tls_ : grpc::InsecureChannelCredentials(), arguments);
}

}  // namespace posewire
