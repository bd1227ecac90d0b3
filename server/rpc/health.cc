#include "server/rpc/health.h"

#include <grpc/health/v1/health.pb.h>

#include <optional>
#include <utility>

#include "posewire/v1/service.grpc.pb.h"
#include "server/rpc/codec.h"

namespace posewire {

class Health::Handler final : public CallHandler {
 public:
  Handler(Health& health, ServerCall& call, bool watches)
      : health_(health), call_(call), watches_(watches) {}
  ~Handler() override {
    const MutexLock lock(health_.mutex_);
    health_.watches_.erase(this);
  }

  void Start() override { call_.Read(&request_); }

  void OnReadDone(bool ok) override {
    constexpr size_t kLargestRequest = 4096;
    grpc::health::v1::HealthCheckRequest request;
    if (!ok || request_.Length() > kLargestRequest || !ParseRequest(&request_, &request).ok()) {
      call_.Finish({grpc::INVALID_ARGUMENT, "the request is not a health check"});
      return;
    }
    const MutexLock lock(health_.mutex_);
    service_ = request.service();
    if (watches_) {
      health_.watches_.insert(this);
      open_ = true;
      Advance();
    } else if (State() == Response::SERVICE_UNKNOWN) {
      call_.Finish({grpc::NOT_FOUND, "service name unknown"});
    } else {
      call_.WriteAndFinish(Reply());
    }
  }

  void OnWriteDone(bool /*ok*/) override {
    const MutexLock lock(health_.mutex_);
    writing_ = false;
    Advance();
  }

  void OnCancel() override {
    const MutexLock lock(health_.mutex_);
    Advance();
  }

  // Sends a watch the news, or finishes one that has been cancelled.
  void Advance() {
    if (!open_ || writing_) return;
    if (call_.cancelled()) {
      open_ = false;
      call_.Finish(grpc::Status::CANCELLED);
    } else if (std::exchange(sent_, State()) != State()) {
      writing_ = true;
      call_.Write(Reply());
    }
  }

 private:
  using Response = grpc::health::v1::HealthCheckResponse;

  Response::ServingStatus State() const {
    if (service_ == "liveness") return Response::SERVING;
    if (!service_.empty() && service_ != v1::PosewireService::service_full_name()) {
      return Response::SERVICE_UNKNOWN;
    }
    return health_.stopping_ || health_.full_ ? Response::NOT_SERVING : Response::SERVING;
  }

  grpc::ByteBuffer Reply() const {
    Response response;
    response.set_status(State());
    const grpc::Slice bytes(response.SerializeAsString());
    return {&bytes, 1};
  }

  Health& health_;
  ServerCall& call_;
  const bool watches_;
  grpc::ByteBuffer request_;
  std::string service_;
  std::optional<Response::ServingStatus> sent_;
  // It is a watch that has begun and has not been finished.
  bool open_ = false;
  bool writing_ = false;
};

std::unique_ptr<CallHandler> Health::NewHandler(ServerCall& call) {
  const bool watches = call.method() == "/grpc.health.v1.Health/Watch";
  if (!watches && call.method() != "/grpc.health.v1.Health/Check") return nullptr;
  return std::make_unique<Handler>(*this, call, watches);
}

void Health::Set(bool Health::* flag, bool value) {
  const MutexLock lock(mutex_);
  this->*flag = value;
  for (Handler* watch : watches_) watch->Advance();
}

}  // namespace posewire
