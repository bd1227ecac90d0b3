#include "server/rpc/sources.h"

#include <utility>

#include "core/base/status.h"
#include "posewire/v1/hosting.pb.h"
#include "server/rpc/codec.h"

namespace posewire {
namespace {

using grpc::ByteBuffer;

template <typename Response>
class DownloadSource final : public ReplySource {
 public:
  DownloadSource(Workers& workers, Download download, Reservation memory = {})
      : workers_(workers), download_(std::move(download)), memory_(std::move(memory)) {}

  void Next(ByteBuffer* reply, std::function<void(absl::StatusOr<bool>)> done) override {
    workers_.PostAlways("", [this, reply, done = std::move(done)] { done(Read(reply)); });
  }
  void Cancel() override {}

 private:
  absl::StatusOr<bool> Read(ByteBuffer* reply) {
    Response response;
    POSEWIRE_ASSIGN_OR_RETURN(const bool more, download_.Next(response.mutable_chunk()));
    POSEWIRE_RETURN_IF_ERROR(SerialiseReply(response, reply));
    return more;
  }

  Workers& workers_;
  Download download_;
  Reservation memory_;
};

class WatchSource final : public ReplySource {
 public:
  explicit WatchSource(std::shared_ptr<Watcher> watcher) : watcher_(std::move(watcher)) {}

  void Next(ByteBuffer* reply, std::function<void(absl::StatusOr<bool>)> done) override {
    watcher_->Next([reply, done = std::move(done)](const Watcher::Update& update) {
      done(Write(update, reply));
    });
  }
  void Cancel() override { watcher_->Cancel(); }

 private:
  static absl::StatusOr<bool> Write(const Watcher::Update& update, ByteBuffer* reply) {
    POSEWIRE_RETURN_IF_ERROR(update.status());
    if (!update->has_value()) return false;
    POSEWIRE_RETURN_IF_ERROR(SerialiseReply(**update, reply));
    return true;
  }

  std::shared_ptr<Watcher> watcher_;
};

}  // namespace

SourceOrFailure SourceFor(const CallHost& host, Download download) {
  return std::make_shared<DownloadSource<v1::DownloadRecordingResponse>>(host.workers,
                                                                         std::move(download));
}

SourceOrFailure SourceFor(const CallHost& host, std::string bytes) {
  Reservation memory;
  POSEWIRE_RETURN_IF_ERROR(host.quota.ReserveMemory(memory, bytes.size(), "the download"));
  return std::make_shared<DownloadSource<v1::SaveSnapshotResponse>>(
      host.workers, Download(std::move(bytes)), std::move(memory));
}

SourceOrFailure SourceFor(const CallHost& /*host*/, std::shared_ptr<Watcher> watcher) {
  return std::make_shared<WatchSource>(std::move(watcher));
}

}  // namespace posewire
