#include "server/limits/traffic.h"

#include <utility>

#include "absl/strings/str_cat.h"

namespace posewire {
namespace {

// A reply that is unread for this long gives way to a new request.
constexpr auto kStalledAfter = std::chrono::seconds(1);
// However full the buffers, a connection that holds nothing may send a request of this size.
constexpr uint64_t kAssuredBytes = kMebibyte;

}  // namespace

uint64_t Traffic::open_calls() const {
  const MutexLock lock(mutex_);
  return calls_;
}

uint64_t Traffic::buffered_bytes() const {
  const MutexLock lock(mutex_);
  return bytes_;
}

void Traffic::Shed(uint64_t wanted, Clock::time_point cutoff) {
  while (bytes_ + wanted > limits_.buffered_bytes && !unread_.empty() &&
         unread_.front()->unread_since_ <= cutoff) {
    Ticket& oldest = *unread_.front();
    oldest.shed_(limits_.Refuse(
        &Limits::buffered_bytes, "",
        absl::StrCat("a reply of ", oldest.bytes_, " bytes was not read, and its room is needed")));
    oldest.Uncount(*this);
  }
}

Traffic::Ticket::~Ticket() {
  if (connection_ == nullptr) return;
  const MutexLock lock(traffic_.mutex_);
  Uncount(traffic_);
  --traffic_.calls_;
  if (--connection_->calls == 0) traffic_.connections_.erase(peer_);
  if (!watch_token_.empty() && --traffic_.watches_by_token_[watch_token_] == 0) {
    traffic_.watches_by_token_.erase(watch_token_);
  }
}

absl::Status Traffic::Ticket::Open(const std::string& peer, const std::string& watch_token) {
  const Limits& limits = traffic_.limits_;
  const MutexLock lock(traffic_.mutex_);
  if (const auto known = traffic_.connections_.find(peer);
      known != traffic_.connections_.end() && known->second.calls >= limits.calls_per_connection) {
    return limits.Refuse(&Limits::calls_per_connection, "",
                         "this connection has too many calls open");
  }
  if (traffic_.calls_ >= limits.calls) {
    return limits.Refuse(&Limits::calls, "", "the server has too many calls open");
  }
  if (!watch_token.empty()) {
    uint64_t& watches = traffic_.watches_by_token_[watch_token];
    if (watches >= limits.watches_per_token) {
      return limits.Refuse(&Limits::watches_per_token, "", "this token has too many watches open");
    }
    ++watches;
  }
  peer_ = peer;
  watch_token_ = watch_token;
  connection_ = &traffic_.connections_[peer];
  ++connection_->calls;
  ++traffic_.calls_;
  return absl::OkStatus();
}

absl::Status Traffic::Ticket::CheckRoomForReply() const {
  const uint64_t unread = connection_->reply_bytes.load(std::memory_order_relaxed);
  if (unread <= traffic_.limits_.buffered_bytes / kShares) return absl::OkStatus();
  return traffic_.limits_.Refuse(&Limits::buffered_bytes, "",
                                 absl::StrCat("this connection has left ", unread,
                                              " bytes of replies unread, which is over its share"));
}

void Traffic::Ticket::Release() {
  if (!std::exchange(counted_, false)) return;
  const MutexLock lock(traffic_.mutex_);
  Uncount(traffic_);
}

absl::Status Traffic::Ticket::CountRequest(uint64_t bytes) {
  const Limits& limits = traffic_.limits_;
  const auto refuse = [&](const std::string& why) {
    return limits.Refuse(&Limits::buffered_bytes, "",
                         absl::StrCat("the request takes ", bytes, " bytes of memory", why));
  };
  const MutexLock lock(traffic_.mutex_);
  Uncount(traffic_);
  if (bytes > limits.buffered_bytes) return refuse("");
  const uint64_t held = connection_->request_bytes + connection_->reply_bytes;
  if (held > 0 && held + bytes > limits.buffered_bytes / kShares) {
    return refuse(absl::StrCat(", and this connection holds ", held, " of its share"));
  }
  traffic_.Shed(bytes, Clock::now() - kStalledAfter);
  if (traffic_.bytes_ + bytes > limits.buffered_bytes && (held > 0 || bytes > kAssuredBytes)) {
    return refuse(absl::StrCat(", and the server holds ", traffic_.bytes_));
  }
  counted_ = true;
  bytes_ = bytes;
  connection_->request_bytes += bytes;
  traffic_.bytes_ += bytes;
  return absl::OkStatus();
}

void Traffic::Ticket::CountReply(uint64_t bytes) {
  const MutexLock lock(traffic_.mutex_);
  Uncount(traffic_);
  unread_since_ = Clock::now();
  traffic_.Shed(bytes, unread_since_);
  place_among_unread_ = traffic_.unread_.insert(traffic_.unread_.end(), this);
  counted_ = true;
  bytes_ = bytes;
  connection_->reply_bytes += bytes;
  traffic_.bytes_ += bytes;
}

void Traffic::Ticket::Uncount(Traffic& traffic) {
  if (place_among_unread_) {
    traffic.unread_.erase(*place_among_unread_);
    place_among_unread_.reset();
    connection_->reply_bytes -= bytes_;
  } else {
    connection_->request_bytes -= bytes_;
  }
  traffic.bytes_ -= std::exchange(bytes_, 0);
}

}  // namespace posewire
