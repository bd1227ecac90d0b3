#include "server/rpc/browser_watch.h"

#include <optional>
#include <utility>

#include "common/mutex.h"
#include "core/base/status.h"
#include "server/rpc/peer_watch.h"

namespace posewire {
namespace {

class LocalWatch final : public OpenedWatch {
 public:
  explicit LocalWatch(std::shared_ptr<Watcher> watcher) : watcher_(std::move(watcher)) {}

  void Next(Watcher::Reader reader) override { watcher_->Next(std::move(reader)); }
  void Cancel() override { watcher_->Cancel(); }

 private:
  std::shared_ptr<Watcher> watcher_;
};

struct BrowserHost {
  CallHost calls;
  Engine& engine;
  WatchGrants& grants;
  CallMeter meter;
};

// It is admitted at once, and opened on a worker, since finding the session may wait for the store.
class BrowserWatch final : public OpenedWatch, public std::enable_shared_from_this<BrowserWatch> {
 public:
  BrowserWatch(BrowserHost host, std::string peer, const std::string& token)
      : host_(std::move(host)),
        peer_(std::move(peer)),
        authorization_(token.empty() ? "" : "Bearer " + token) {}

  void Start(const v1::WatchRequest& request, const std::function<void()>& drop) {
    absl::Status status = Admit(request.session(), drop);
    if (status.ok()) {
      status = host_.calls.workers.Post(
          kWatchLinePrefix + request.session(),
          [self = shared_from_this(), request] { self->Settle(self->Open(request)); });
    }
    if (!status.ok()) Settle(status);
  }

  void Next(Watcher::Reader reader) override {
    MutexLock lock(mutex_);
    // The last message has been sent.
    if (ticket_ && opened_ && opened_->ok()) ticket_->Release();
    if (!opened_) {
      waiting_ = std::move(reader);
      return;
    }
    const Opened opened = *opened_;
    lock.Unlock();
    if (!opened.ok()) {
      reader(Reported(opened.status()));
      return;
    }
    (*opened)->Next(
        [self = shared_from_this(), reader = std::move(reader)](Watcher::Update update) {
          const absl::Status status = update.ok() ? self->CheckToken() : update.status();
          if (status.ok() && *update) self->Hold(**update);
          status.ok() ? reader(std::move(update)) : reader(self->Reported(status));
        });
  }

  void Cancel() override {
    MutexLock lock(mutex_);
    // At once, so that the watch that replaces it is not counted beside it.
    ticket_.reset();
    const std::optional<Opened> opened = opened_;
    lock.Unlock();
    if (opened && opened->ok()) (**opened)->Cancel();
  }

 private:
  using Opened = absl::StatusOr<std::shared_ptr<OpenedWatch>>;

  absl::Status Admit(const std::string& session, const std::function<void()>& drop) {
    const Authorizer& authorizer = host_.calls.authorizer;
    POSEWIRE_RETURN_IF_ERROR(authorizer.Admit(authorization_, Role::kWatcher, principal_));
    if (principal_.holder && !principal_.watch) {
      return Failure(Reason::kNotPermitted, "token",
                     "a page is no place for this token; give it one from CreateWatchToken");
    }
    POSEWIRE_RETURN_IF_ERROR(principal_.CheckSession(session));
    const MutexLock lock(mutex_);
    const auto shed = [this, drop](const absl::Status& why) {
      host_.meter.ObserveOutcome(why, peer_, "");
      drop();
    };
    return ticket_.emplace(host_.calls.traffic, shed).Open(peer_, principal_.watch_serial);
  }

  void Hold(const v1::WatchResponse& message) {
    const MutexLock lock(mutex_);
    if (ticket_) ticket_->HoldReply(message.ByteSizeLong());
  }

  absl::Status CheckToken() {
    const Authorizer& authorizer = host_.calls.authorizer;
    return authorizer.IsCurrent(principal_)
               ? absl::OkStatus()
               : authorizer.Admit(authorization_, Role::kWatcher, principal_);
  }

  Opened Open(const v1::WatchRequest& request) {
    if (const MutexLock lock(mutex_); !ticket_) return absl::CancelledError();
    if (const std::string owner = host_.engine.OwnerOf(request.session()); !owner.empty()) {
      host_.meter.ObserveForwarding();
      return WatchPeer(host_.calls.peers, owner, principal_.holder ? authorization_ : "", request);
    }
    POSEWIRE_ASSIGN_OR_RETURN(auto watcher, host_.grants.Watch(principal_, request));
    return std::make_shared<LocalWatch>(std::move(watcher));
  }

  void Settle(const Opened& opened) {
    MutexLock lock(mutex_);
    opened_ = opened;
    const bool cancelled = !ticket_;
    Watcher::Reader reader = std::exchange(waiting_, nullptr);
    lock.Unlock();
    if (cancelled && opened.ok()) (*opened)->Cancel();
    if (reader) Next(std::move(reader));
  }

  absl::Status Reported(const absl::Status& status) const {
    if (absl::IsCancelled(status)) return status;
    host_.meter.ObserveOutcome(status, peer_, principal_.holder ? principal_.holder->name : "");
    return principal_.Discreet(status);
  }

  const BrowserHost host_;
  const std::string peer_;
  const std::string authorization_;
  // Used by one thread at a time: while opening, and then for each update in turn.
  Principal principal_;

  Mutex mutex_;
  // Empty unless it has been admitted and not cancelled. Until it goes, it may use `host_`.
  std::optional<Traffic::Ticket> ticket_ ABSL_GUARDED_BY(mutex_);
  std::optional<Opened> opened_ ABSL_GUARDED_BY(mutex_);
  Watcher::Reader waiting_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

WatchOpener BrowserWatchOpener(const CallHost& host, Engine& engine, WatchGrants& grants,
                               Telemetry& telemetry) {
  return [browser_host = BrowserHost{host, engine, grants, telemetry.MeterFor("Watch")}](
             const std::string& peer, const std::string& token, const v1::WatchRequest& request,
             const std::function<void()>& drop) {
    auto watch = std::make_shared<BrowserWatch>(browser_host, peer, token);
    watch->Start(request, drop);
    return watch;
  };
}

}  // namespace posewire
