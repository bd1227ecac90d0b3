#include "server/websocket/browser_session.h"

#include <google/protobuf/util/json_util.h>

#include <tuple>
#include <utility>

#include "absl/strings/ascii.h"
#include "common/mutex.h"
#include "core/base/status.h"

namespace posewire {
namespace {

// A second. It allows a request at every tick of any usual game.
constexpr double kMostRequests = 250;

}  // namespace

struct BrowserSession::Inbox {
  Mutex mutex;
  std::optional<Watcher::Update> update ABSL_GUARDED_BY(mutex);
};

BrowserSession::BrowserSession(std::string peer, const WatchOpener& open,
                               std::function<void()> wake)
    : peer_(std::move(peer)),
      open_(open),
      wake_(std::move(wake)),
      requests_(kMostRequests, kMostRequests) {}

BrowserSession::~BrowserSession() {
  if (watch_ != nullptr) watch_->Cancel();
}

void BrowserSession::Receive(std::string_view text) {
  if (ending_) return;
  v1::WebSocketRequest request;
  // The parser's own message could hold the token.
  if (!google::protobuf::util::JsonStringToMessage(std::string(text), &request).ok()) {
    Fail(Failure(Reason::kMalformedMessage, "", "the message is not a WebSocketRequest in JSON"));
  } else if (!requests_.Take(TokenBucket::Clock::now())) {
    Fail(Failure(Reason::kTooManyCalls, "", "the connection sends over 250 requests a second"));
  } else if (watch_ != nullptr && request.session() != session_) {
    Fail(InvalidField("session", "cannot change; open another connection"));
  } else {
    request_ = std::move(request);
    wake_();
  }
}

void BrowserSession::Open(const v1::WebSocketRequest& request) {
  v1::WatchRequest watch;
  watch.set_session(session_ = request.session());
  *watch.mutable_characters() = request.characters();
  watch.set_rate(request.rate());
  v1::WatchPackets& packets = *watch.mutable_packets();
  packets.set_everyone(request.everyone());
  *packets.mutable_known_graphs() = request.known_graphs();
  packets.mutable_known_graphs()->Add(graphs_.begin(), graphs_.end());
  if (last_tick_ || request.has_after_tick()) {
    packets.set_after_tick(last_tick_.value_or(request.after_tick()));
  }
  if (watch_ != nullptr) watch_->Cancel();
  const auto drop = [dropped = dropped_, wake = wake_] {
    *dropped = true;
    wake();
  };
  watch_ = open_(peer_, std::string(absl::StripAsciiWhitespace(request.token())), watch, drop);
  inbox_ = nullptr;
}

void BrowserSession::Fail(const absl::Status& status) {
  v1::WebSocketNotice notice;
  *notice.mutable_error() = ToError(status);
  End(notice);
}

void BrowserSession::End(const v1::WebSocketNotice& notice) {
  if (watch_ != nullptr) watch_->Cancel();
  Tell(notice);
  ending_ = true;
  wake_();
}

void BrowserSession::Tell(const v1::WebSocketNotice& notice) {
  frames_.push_back({.is_text = true});
  std::ignore = google::protobuf::util::MessageToJsonString(notice, &frames_.back().bytes);
}

std::optional<BrowserSession::Frame> BrowserSession::NextFrame() {
  if (frames_.empty() && !ending_ && request_) Open(*std::exchange(request_, std::nullopt));
  if (frames_.empty() && !ending_ && watch_ != nullptr) {
    if (inbox_ == nullptr) AskForUpdate();
    MutexLock lock(inbox_->mutex);
    std::optional<Watcher::Update> update = std::exchange(inbox_->update, std::nullopt);
    lock.Unlock();
    if (update) {
      inbox_ = nullptr;
      Unpack(*std::move(update));
    }
  }
  if (frames_.empty()) return std::nullopt;
  Frame frame = std::move(frames_.front());
  frames_.pop_front();
  return frame;
}

void BrowserSession::AskForUpdate() {
  inbox_ = std::make_shared<Inbox>();
  watch_->Next([inbox = inbox_, wake = wake_](Watcher::Update update) {
    {
      const MutexLock lock(inbox->mutex);
      inbox->update = std::move(update);
    }
    wake();
  });
}

void BrowserSession::Unpack(Watcher::Update update) {
  v1::WebSocketNotice notice;
  if (!update.ok()) {
    Fail(update.status());
    return;
  }
  if (!update->has_value()) {
    notice.set_ended(true);
    End(notice);
    return;
  }
  v1::WatchResponse& message = **update;
  if (message.has_rewound_to() && message.rewound_to() == 0) {
    notice.set_clear(true);
    Tell(notice);
  }
  for (v1::GraphBundle& bundle : *message.mutable_bundles()) {
    graphs_.insert(bundle.graph());
    frames_.push_back({std::move(*bundle.mutable_data())});
  }
  frames_.push_back({std::move(*message.mutable_pose_packet())});
  last_tick_ = message.tick();
}

}  // namespace posewire
