#include "server/rpc/reactors.h"

#include <mutex>
#include <utility>

#include "core/base/status.h"
#include "server/engine/transfer.h"
#include "server/sessions/alarms.h"
#include "server/wire/status.h"

namespace posewire {
namespace {

using google::protobuf::Message;
using grpc::ByteBuffer;
using grpc::CallbackServerContext;

class UnaryReactor final : public grpc::ServerUnaryReactor, Exchange {
 public:
  UnaryReactor(const Route& route, const RequestHandler& answer, CallbackServerContext& context,
               const ByteBuffer& request, ByteBuffer* reply)
      : Exchange(route, context), answer_(answer), reply_(reply) {
    incoming() = request;
    Begin();
  }

 private:
  absl::Status Work(const Message& request) override {
    return answer_(request, NanosecondsNow() - arrival_ns(), reply_);
  }
  void Conclude(const absl::Status& status) override { Finish(ToGrpcStatus(status)); }
  void OnDone() override { delete this; }

  const RequestHandler& answer_;
  ByteBuffer* reply_;
};

class StreamReactor final : public grpc::ServerBidiReactor<ByteBuffer, ByteBuffer>, Exchange {
 public:
  StreamReactor(const Route& route, const RequestHandler& answer, CallbackServerContext& context)
      : Exchange(route, context, kReusedBytes), answer_(answer) {
    StartRead(&incoming());
  }

 private:
  // Holds the messages of a typical match's step.
  static constexpr size_t kReusedBytes = 32 << 10;

  void OnReadDone(bool ok) override { ok ? Begin() : Finish(grpc::Status::OK); }
  absl::Status Work(const Message& request) override {
    return answer_(request, NanosecondsNow() - arrival_ns(), &reply_);
  }
  void Conclude(const absl::Status& status) override {
    status.ok() ? StartWrite(&reply_) : Finish(ToGrpcStatus(status));
  }
  void OnWriteDone(bool ok) override {
    ok ? StartRead(&incoming()) : Finish(grpc::Status::CANCELLED);
  }
  void OnDone() override { delete this; }

  const RequestHandler& answer_;
  ByteBuffer reply_;
};

class UploadReactor final : public grpc::ServerReadReactor<ByteBuffer> {
 public:
  UploadReactor(const Route& route, const UploadHandler& answer, CallbackServerContext& context,
                ByteBuffer* reply)
      : route_(route), answer_(answer), context_(context), reply_(reply) {
    StartRead(&incoming_);
  }

 private:
  // Joining copies up to 2 GiB, so that too is left to a worker.
  void OnReadDone(bool ok) override {
    const absl::Status posted = route_.workers.Post("", [this, ok] {
      const absl::Status status = ok ? Take() : Reply();
      ok&& status.ok() ? StartRead(&incoming_) : End(status);
    });
    if (!posted.ok()) End(posted);
  }

  absl::Status Take() {
    std::unique_ptr<Message> message(route_.request_type.New());
    POSEWIRE_RETURN_IF_ERROR(ParseRequest(&incoming_, message.get()));
    const Message& chunk = message->GetReflection()->GetMessage(
        *message, message->GetDescriptor()->FindFieldByName("chunk"));
    POSEWIRE_RETURN_IF_ERROR(upload_.Add(dynamic_cast<const v1::Chunk&>(chunk)));
    if (first_ == nullptr) first_ = std::move(message);
    return absl::OkStatus();
  }

  absl::Status Reply() {
    if (context_.IsCancelled()) return Abandoned(context_);
    POSEWIRE_ASSIGN_OR_RETURN(std::string bytes, upload_.Finish());
    return answer_(*first_, std::move(bytes), reply_);
  }

  void End(const absl::Status& status) {
    route_.meter.ObserveDuration(NanosecondsNow() - arrival_ns_);
    route_.meter.ObserveOutcome(status);
    Finish(ToGrpcStatus(status));
  }

  void OnDone() override { delete this; }

  const Route& route_;
  const UploadHandler& answer_;
  CallbackServerContext& context_;
  ByteBuffer* reply_;
  int64_t arrival_ns_ = NanosecondsNow();
  ByteBuffer incoming_;
  std::unique_ptr<Message> first_;
  Upload upload_;
};

class SourceReactor final : public grpc::ServerWriteReactor<ByteBuffer>, Exchange {
 public:
  SourceReactor(const Route& route, const OpenSource& open, CallbackServerContext& context,
                const ByteBuffer& request)
      : Exchange(route, context), open_(open) {
    incoming() = request;
    Begin();
  }

 private:
  absl::Status Work(const Message& request) override {
    POSEWIRE_ASSIGN_OR_RETURN(auto source, open_(request));
    const std::lock_guard lock(mutex_);
    source_ = std::move(source);
    return cancelled_ ? Abandoned(context()) : absl::OkStatus();
  }

  void Conclude(const absl::Status& status) override {
    status.ok() ? Pull() : Finish(ToGrpcStatus(status));
  }

  void Pull() {
    // The copy keeps the source alive if the call ends inside Next().
    std::shared_ptr(source_)->Next(&reply_, [this](const absl::StatusOr<bool>& more) {
      route().meter.ObserveOutcome(more.status());
      more.value_or(false) ? StartWrite(&reply_) : Finish(ToGrpcStatus(more.status()));
    });
  }

  void OnWriteDone(bool ok) override { ok ? Pull() : Finish(grpc::Status::CANCELLED); }

  void OnCancel() override {
    std::unique_lock lock(mutex_);
    cancelled_ = true;
    const std::shared_ptr<ReplySource> source = source_;
    lock.unlock();
    if (source) source->Cancel();
  }

  void OnDone() override { delete this; }

  const OpenSource& open_;
  ByteBuffer reply_;
  // OnCancel() may run at any time.
  std::mutex mutex_;
  std::shared_ptr<ReplySource> source_;
  bool cancelled_ = false;
};

}  // namespace

grpc::ServerUnaryReactor* NewUnaryReactor(const Route& route, const RequestHandler& answer,
                                          CallbackServerContext& context, const ByteBuffer& request,
                                          ByteBuffer* reply) {
  return new UnaryReactor(route, answer, context, request, reply);
}

grpc::ServerBidiReactor<ByteBuffer, ByteBuffer>* NewStreamReactor(const Route& route,
                                                                  const RequestHandler& answer,
                                                                  CallbackServerContext& context) {
  return new StreamReactor(route, answer, context);
}

grpc::ServerReadReactor<ByteBuffer>* NewUploadReactor(const Route& route,
                                                      const UploadHandler& answer,
                                                      CallbackServerContext& context,
                                                      ByteBuffer* reply) {
  return new UploadReactor(route, answer, context, reply);
}

grpc::ServerWriteReactor<ByteBuffer>* NewSourceReactor(const Route& route, const OpenSource& open,
                                                       CallbackServerContext& context,
                                                       const ByteBuffer& request) {
  return new SourceReactor(route, open, context, request);
}

}  // namespace posewire
