#include "client/sdk/remote/remote_watch.h"

#include <algorithm>
#include <atomic>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "common/mutex.h"

namespace posewire {
namespace {

class RemoteWatch final : public WatchStream {
 public:
  RemoteWatch(Connection& connection, v1::WatchRequest request,
              std::function<void(Retry&)> catch_up)
      : connection_(connection), request_(std::move(request)), catch_up_(std::move(catch_up)) {
    Open();
  }

  ~RemoteWatch() override {
    if (reader_ == nullptr) return;
    context_->TryCancel();
    std::ignore = reader_->Finish();
  }

  absl::StatusOr<bool> Next(v1::WatchResponse* update) override {
    if (!end_ && !cancelled_) {
      absl::StatusOr<bool> more = Read(update);
      if (!more.ok()) more = Resume(more.status(), update);
      if (more.value_or(false)) {
        Remember(*update);
        return true;
      }
      end_ = more.status();
    }
    if (cancelled_ || !end_ || end_->ok()) return false;
    return *end_;
  }

  void Cancel() override {
    const MutexLock lock(mutex_);
    cancelled_ = true;
    context_->TryCancel();
  }

 private:
  // Where the last message stood.
  struct Seen {
    uint64_t sequence = 0;
    uint64_t tick = 0;
  };

  void Open() {
    MutexLock lock(mutex_);
    context_ = std::make_unique<grpc::ClientContext>();
    connection_.Authorize(*context_);
    if (cancelled_) context_->TryCancel();
    grpc::ClientContext* context = context_.get();
    // Starting a call waits for the connection, and Cancel() must be able to end that wait.
    lock.Unlock();
    reader_ = connection_.line()->stub.Watch(context, request_);
  }

  absl::StatusOr<bool> Read(v1::WatchResponse* update) {
    if (reader_->Read(update)) {
      connection_.set_expects_server(true);
      return true;
    }
    const grpc::Status status = std::exchange(reader_, nullptr)->Finish();
    if (!cancelled_) POSEWIRE_RETURN_IF_ERROR(connection_.Explain(status));
    return false;
  }

  absl::StatusOr<bool> Resume(const absl::Status& cause, v1::WatchResponse* update) {
    // A writer needs about this long to replay. Later than that, the steps are taken as lost.
    constexpr auto kWriterPatience = std::chrono::seconds(4);
    Retry retry(connection_, request_.session());
    if (seen_) request_.set_min_sequence(seen_->sequence);
    if (seen_ && request_.has_packets()) request_.mutable_packets()->set_after_tick(seen_->tick);
    absl::StatusOr<bool> more = cause;
    while (!more.ok()) {
      if (seen_ && HasReason(more.status(), Reason::kSessionBehind)) {
        catch_up_(retry);
        if (retry.waited() > kWriterPatience || !retry.Again(absl::UnavailableError(""))) {
          request_.clear_min_sequence();
        }
      } else if (!retry.Again(more.status())) {
        return more;
      }
      Open();
      more = Read(update);
    }
    if (*more && seen_) Join(*seen_, update);
    if (*more) retry.Succeed();
    return more;
  }

  // Makes a new watch's first message follow on from the old one's last.
  void Join(const Seen& last, v1::WatchResponse* update) const {
    const std::set<uint64_t> now(update->entered().begin(), update->entered().end());
    update->clear_entered();
    for (const uint64_t character : now) {
      if (!present_.contains(character)) update->add_entered(character);
    }
    for (const uint64_t character : present_) {
      if (!now.contains(character)) update->add_left(character);
    }
    update->set_resumed(true);
    if (update->sequence() > last.sequence) {
      update->set_skipped_steps(update->sequence() - last.sequence - 1);
    }
    if (update->tick() < last.tick) update->set_rewound_to(update->tick());
  }

  void Remember(const v1::WatchResponse& update) {
    seen_ = {.sequence = update.sequence(), .tick = update.tick()};
    if (update.has_change()) Follow(update.change());
    for (const uint64_t character : update.left()) present_.erase(character);
    present_.insert(update.entered().begin(), update.entered().end());
  }

  // So that a resumed watch is of the same characters.
  void Follow(const v1::WatchChange& change) {
    *request_.mutable_characters() = change.characters();
    if (request_.has_packets()) request_.mutable_packets()->set_everyone(change.everyone());
  }

  Connection& connection_;
  v1::WatchRequest request_;
  std::function<void(Retry&)> catch_up_;
  Mutex mutex_;
  std::unique_ptr<grpc::ClientContext> context_ ABSL_GUARDED_BY(mutex_);
  // Null once it has finished.
  std::unique_ptr<grpc::ClientReader<v1::WatchResponse>> reader_;
  std::atomic<bool> cancelled_ = false;
  std::optional<absl::Status> end_;
  std::optional<Seen> seen_;
  std::set<uint64_t> present_;
};

}  // namespace

std::unique_ptr<WatchStream> NewRemoteWatch(Connection& connection, v1::WatchRequest request,
                                            std::function<void(Retry&)> catch_up) {
  return std::make_unique<RemoteWatch>(connection, std::move(request), std::move(catch_up));
}

}  // namespace posewire
