// One browser's watch, as the frames that go over its WebSocket.
#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "engine/watch/watcher.h"
#include "posewire/v1/watch.pb.h"
#include "server/limits/callers.h"

namespace posewire {

// A watch that has been asked for. A refusal is its first update. Both functions are as Watcher's.
class OpenedWatch {
 public:
  virtual ~OpenedWatch() = default;
  virtual void Next(Watcher::Reader reader) = 0;
  virtual void Cancel() = 0;
};

// It must not block. It calls `drop`, on any thread, if the server has no room to keep an update
// until the next is asked for.
using WatchOpener = std::function<std::shared_ptr<OpenedWatch>(
    const std::string& peer, const std::string& token, const v1::WatchRequest& request,
    const std::function<void()>& drop)>;

// A later request opens another watch, which goes on from the last tick that was sent. So a new
// token and other characters are checked exactly as the first were. One thread at a time.
class BrowserSession {
 public:
  struct Frame {
    std::string bytes;
    bool is_text = false;
  };

  // `wake` is called on any thread, even after this has gone, when NextFrame() may have more.
  BrowserSession(std::string peer, const WatchOpener& open, std::function<void()> wake);
  ~BrowserSession();
  BrowserSession(const BrowserSession&) = delete;
  BrowserSession& operator=(const BrowserSession&) = delete;

  // A `WebSocketRequest` as JSON.
  void Receive(std::string_view text);
  // Tells the browser why, and ends.
  void Fail(const absl::Status& status);

  // Call it when the socket has room. Only then is the next update asked for.
  std::optional<Frame> NextFrame();

  // Whether it has had a message, and so a good token.
  bool admitted() const { return last_tick_.has_value(); }
  // Whether it has no frames but those that NextFrame() has given.
  bool ended() const { return ending_ && frames_.empty(); }
  // Whether it is to be closed at once, with its frames unsent. It then wakes too.
  bool dropped() const { return *dropped_; }

 private:
  struct Inbox;

  void Open(const v1::WebSocketRequest& request);
  void AskForUpdate();
  void Unpack(Watcher::Update update);
  void Tell(const v1::WebSocketNotice& notice);
  void End(const v1::WebSocketNotice& notice);

  const std::string peer_;
  const WatchOpener& open_;
  const std::function<void()> wake_;
  TokenBucket requests_;

  // The latest, until the frames before it have gone. So a page that does not read holds one
  // update.
  std::optional<v1::WebSocketRequest> request_;
  std::shared_ptr<OpenedWatch> watch_;
  const std::shared_ptr<std::atomic<bool>> dropped_ = std::make_shared<std::atomic<bool>>();
  // Null unless an update has been asked for.
  std::shared_ptr<Inbox> inbox_;
  std::deque<Frame> frames_;
  bool ending_ = false;

  // What the browser has been sent.
  std::string session_;
  std::optional<uint64_t> last_tick_;
  std::set<std::string> graphs_;
};

}  // namespace posewire
