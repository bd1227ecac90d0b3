#include "server/rpc/peers.h"

#include <grpcpp/security/credentials.h>

#include "wire/channel.h"

namespace posewire {

std::shared_ptr<grpc::Channel> Peers::ChannelTo(const std::string& address, bool for_steps) {
  const std::pair key(address, for_steps);
  const MutexLock lock(mutex_);
  if (const auto known = channels_.find(key); known != channels_.end()) return known->second;
  // Replicas come and go. A call keeps its own channel alive.
  constexpr size_t kMostKept = 256;
  if (channels_.size() == kMostKept) channels_.clear();

  using std::chrono::milliseconds;
  return channels_[key] = OpenChannel(address, tls_ ? tls_ : grpc::InsecureChannelCredentials(),
                                      {.connect_timeout = milliseconds(1000),
                                       .longest_back_off = milliseconds(500),
                                       .ping_after = milliseconds(1000),
                                       .ping_timeout = milliseconds(2000),
                                       .tls_name = name_});
}

}  // namespace posewire
