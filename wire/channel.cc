#include "wire/channel.h"

#include <grpcpp/create_channel.h>

namespace posewire {

std::shared_ptr<grpc::Channel> OpenChannel(
    const std::string& address, const std::shared_ptr<grpc::ChannelCredentials>& credentials,
    const ChannelOptions& options) {
  grpc::ChannelArguments arguments;
  const auto set_time = [&](const char* name, std::chrono::milliseconds time) {
    arguments.SetInt(name, static_cast<int>(time.count()));
  };
  arguments.SetMaxReceiveMessageSize(-1);
  // Despite its name, this is how long an attempt to connect may take.
  set_time(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, options.connect_timeout);
  // A server often comes back at the same address.
  set_time(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, std::chrono::milliseconds(100));
  set_time(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, options.longest_back_off);
  // Or under the same name at another, for which gRPC would look only every 30 s.
  set_time(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, options.longest_back_off);
  set_time(GRPC_ARG_KEEPALIVE_TIME_MS, options.ping_after);
  set_time(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, options.ping_timeout);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // Otherwise it would inherit an older channel's connection, or its wait before connecting again.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // An http_proxy that is set for downloads would get even calls to this machine.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  if (!options.tls_name.empty()) arguments.SetSslTargetNameOverride(options.tls_name);
  return grpc::CreateCustomChannel(address, credentials, arguments);
}

}  // namespace posewire
