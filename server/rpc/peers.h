// Connections to the other replicas.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "common/mutex.h"

namespace grpc {
class Channel;
class ChannelCredentials;
}  // namespace grpc

namespace posewire {

// Thread-safe.
class Peers {
 public:
  // Without credentials it speaks plaintext. `name`, unless empty, is what every peer's certificate
  // must have in place of the host that it is reached by.
  Peers(std::shared_ptr<grpc::ChannelCredentials> tls, std::string name)
      : tls_(std::move(tls)), name_(std::move(name)) {}

  // Streams of steps have a connection apart, since the peer ends one that relays a flood.
  std::shared_ptr<grpc::Channel> ChannelTo(const std::string& address, bool for_steps);

 private:
  const std::shared_ptr<grpc::ChannelCredentials> tls_;
  const std::string name_;
  Mutex mutex_;
  std::map<std::pair<std::string, bool>, std::shared_ptr<grpc::Channel>> channels_
      ABSL_GUARDED_BY(mutex_);
};

}  // namespace posewire
