#include "server/rpc/shapes.h"

#include <utility>

#include "common/mutex.h"
#include "common/transfer.h"
#include "core/base/status.h"

namespace posewire {
namespace {

using google::protobuf::Message;

class UnaryCall final : public Call {
 public:
  UnaryCall(const Route& route, ServerCall& wire) : Call(route, wire) {}

 private:
  absl::Status Work(const Message& request) override {
    return route().answer(request, arrival(), reply());
  }
  void Proceed() override {
    ObserveDuration();
    SendLastReply();
  }
};

// One reply for each request. The next is read once the last reply has been taken.
class StreamCall final : public Call {
 public:
  StreamCall(const Route& route, ServerCall& wire) : Call(route, wire, kReusedBytes) {}

 private:
  // Holds the messages of a typical match's step.
  static constexpr size_t kReusedBytes = 32 << 10;

  absl::Status Work(const Message& request) override {
    return route().answer(request, arrival(), reply());
  }
  void Proceed() override {
    ObserveDuration();
    SendReply();
  }
  void OnReplySent() override { ReadRequest(); }
  void OnLastRequest() override { End(absl::OkStatus()); }
};

// Its requests have a posewire.v1.Chunk called `chunk`.
class UploadCall final : public Call {
 public:
  UploadCall(const Route& route, ServerCall& wire) : Call(route, wire) {}

 private:
  // The bytes, and the two copies that are made of them on their way into the store.
  static constexpr uint64_t kCopies = 3;

  absl::Status Work(const Message& request) override {
    const auto* field = request.GetDescriptor()->FindFieldByName("chunk");
    const auto& chunk =
        dynamic_cast<const v1::Chunk&>(request.GetReflection()->GetMessage(request, field));
    if (first_ == nullptr) {
      POSEWIRE_RETURN_IF_ERROR(CheckRoom(chunk.total_size()));
      first_.reset(request.New());
      first_->CopyFrom(request);
      // No limit would count this second copy of the data.
      first_->GetReflection()->ClearField(first_.get(), field);
    }
    // Only what has come is reserved, so an announcement alone holds nothing.
    POSEWIRE_RETURN_IF_ERROR(route().host.quota.ReserveMemory(
        memory_, memory_.amount() + kCopies * chunk.data().size(), "the upload"));
    return upload_.Add(chunk);
  }

  absl::Status CheckRoom(uint64_t size) const {
    const Quota& quota = route().host.quota;
    POSEWIRE_RETURN_IF_ERROR(quota.limits().Check(route().upload_limit, "chunk.total_size",
                                                  "the upload", size, "bytes"));
    Reservation trial;
    return quota.ReserveMemory(trial, kCopies * size, "the upload");
  }

  void Proceed() override { ReadRequest(); }

  void OnLastRequest() override {
    Post("", [this] {
      const absl::Status status = Answer();
      memory_ = {};
      ObserveDuration();
      status.ok() ? SendLastReply() : End(status);
    });
  }

  absl::Status Answer() {
    POSEWIRE_RETURN_IF_ERROR(CheckStillWanted());
    POSEWIRE_ASSIGN_OR_RETURN(std::string bytes, upload_.Finish());
    return RunInterruptibly([&] { return route().upload(*first_, std::move(bytes), reply()); });
  }

  std::unique_ptr<Message> first_;
  Upload upload_;
  Reservation memory_;
};

// Asks its source for a reply only once the last has been taken.
class SourceCall final : public Call {
 public:
  SourceCall(const Route& route, ServerCall& wire) : Call(route, wire) {}

 private:
  absl::Status Work(const Message& request) override {
    POSEWIRE_ASSIGN_OR_RETURN(auto source, route().open(request, arrival()));
    const MutexLock lock(mutex_);
    source_ = std::move(source);
    if (cancelled()) source_->Cancel();
    return absl::OkStatus();
  }

  void Proceed() override {
    ObserveDuration();
    Pull();
  }

  void OnReplySent() override { Pull(); }

  std::shared_ptr<ReplySource> Source() {
    const MutexLock lock(mutex_);
    return source_;
  }

  void Pull() {
    // The copy keeps the source alive if the call ends inside Next().
    Source()->Next(reply(), [this](const absl::StatusOr<bool>& more) {
      if (!more.value_or(false)) {
        End(more.status());
        return;
      }
      const absl::Status status = CheckStillWanted();
      status.ok() ? SendReply() : End(status);
    });
  }

  void OnCancel() override {
    if (const std::shared_ptr<ReplySource> source = Source()) source->Cancel();
  }

  // OnCancel() may run at any time.
  Mutex mutex_;
  std::shared_ptr<ReplySource> source_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

std::unique_ptr<Call> NewCall(const Route& route, ServerCall& wire) {
  if (route.open) return std::make_unique<SourceCall>(route, wire);
  if (route.upload) return std::make_unique<UploadCall>(route, wire);
  if (route.method.client_streaming()) return std::make_unique<StreamCall>(route, wire);
  return std::make_unique<UnaryCall>(route, wire);
}

}  // namespace posewire
