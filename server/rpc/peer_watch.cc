#include "server/rpc/peer_watch.h"

#include <grpcpp/channel.h>

#include <optional>
#include <utility>

#include "common/mutex.h"
#include "core/base/status.h"
#include "posewire/v1/service.grpc.pb.h"
#include "server/rpc/relay.h"
#include "wire/status.h"

namespace posewire {
namespace {

// It reads a message only when asked for one, and keeps itself alive until gRPC is done with it.
class PeerWatch final : public OpenedWatch,
                        public grpc::ClientReadReactor<v1::WatchResponse>,
                        public std::enable_shared_from_this<PeerWatch> {
 public:
  PeerWatch(std::string owner, v1::WatchRequest request)
      : owner_(std::move(owner)), request_(std::move(request)) {}

  void Start(const std::shared_ptr<grpc::Channel>& channel, const std::string& authorization) {
    self_ = shared_from_this();
    context_.AddMetadata(Relay::kMark, "1");
    if (!authorization.empty()) context_.AddMetadata("authorization", authorization);
    stub_ = v1::PosewireService::NewStub(channel);
    stub_->async()->Watch(&context_, &request_, this);
    AddHold();
    StartCall();
  }

  void Next(Watcher::Reader reader) override {
    MutexLock lock(mutex_);
    if (end_) {
      const Watcher::Update end = *end_;
      lock.Unlock();
      reader(end);
      return;
    }
    reader_ = std::move(reader);
    if (!std::exchange(idle_, false)) return;
    lock.Unlock();
    StartRead(&message_);
  }

  void Cancel() override {
    MutexLock lock(mutex_);
    cancelled_ = true;
    const bool was_idle = std::exchange(idle_, false);
    lock.Unlock();
    context_.TryCancel();
    if (was_idle) RemoveHold();
  }

 private:
  void OnReadDone(bool ok) override {
    MutexLock lock(mutex_);
    if (!ok || cancelled_) {
      lock.Unlock();
      RemoveHold();
      return;
    }
    idle_ = true;
    const Watcher::Reader reader = std::exchange(reader_, nullptr);
    v1::WatchResponse message = std::move(message_);
    lock.Unlock();
    reader(std::move(message));
  }

  void OnDone(const grpc::Status& status) override {
    const std::shared_ptr<PeerWatch> self = std::move(self_);
    MutexLock lock(mutex_);
    Watcher::Update end = std::nullopt;
    if (!status.ok() && !cancelled_) {
      end = FromGrpcStatus(status).value_or(Failure(
          Reason::kOwnerUnreachable, "", "cannot reach the session's replica at " + owner_));
    }
    end_ = end;
    const Watcher::Reader reader = std::exchange(reader_, nullptr);
    lock.Unlock();
    if (reader) reader(end);
  }

  const std::string owner_;
  const v1::WatchRequest request_;
  std::shared_ptr<PeerWatch> self_;
  std::unique_ptr<v1::PosewireService::Stub> stub_;
  grpc::ClientContext context_;
  v1::WatchResponse message_;

  Mutex mutex_;
  // It has its hold on the call, and no read is under way.
  bool idle_ ABSL_GUARDED_BY(mutex_) = true;
  bool cancelled_ ABSL_GUARDED_BY(mutex_) = false;
  Watcher::Reader reader_ ABSL_GUARDED_BY(mutex_);
  std::optional<Watcher::Update> end_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

std::shared_ptr<OpenedWatch> WatchPeer(Peers& peers, const std::string& owner,
                                       const std::string& authorization,
                                       const v1::WatchRequest& request) {
  auto watch = std::make_shared<PeerWatch>(owner, request);
  watch->Start(peers.ChannelTo(owner, false), authorization);
  return watch;
}

}  // namespace posewire
