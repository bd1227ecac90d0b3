// Connections to a Posewire server, from a client or from another replica.
#pragma once

#include <chrono>
#include <memory>
#include <string>

namespace grpc {
class Channel;
class ChannelCredentials;
}  // namespace grpc

namespace posewire {

struct ChannelOptions {
  std::chrono::milliseconds connect_timeout;
  // The longest wait between attempts to connect.
  std::chrono::milliseconds longest_back_off;
  // While a call is open, a server that has been silent for the first is pinged, and is given up on
  // if it does not answer within the second.
  std::chrono::milliseconds ping_after;
  std::chrono::milliseconds ping_timeout;
  // Unless empty, what the server's certificate must have in place of the address's host.
  std::string tls_name;
};

// It shares its connection with no other channel, and makes it when first used. Without
// credentials, every call on it fails.
std::shared_ptr<grpc::Channel> OpenChannel(
    const std::string& address, const std::shared_ptr<grpc::ChannelCredentials>& credentials,
    const ChannelOptions& options);

}  // namespace posewire
