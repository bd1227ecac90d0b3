#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <mutex>

#include "posewire/v1/service.grpc.pb.h"
#include "server/wire/status.h"
#include "tests/support_server/match.h"

namespace posewire::test {
namespace {

// Stands for a balancer of connections: the first leads to a server that has begun to stop, and
// any other to a healthy one.
class StoppingBehindABalancer final : public v1::PosewireService::Service {
  grpc::Status GetServerInfo(grpc::ServerContext* context, const v1::GetServerInfoRequest*,
                             v1::ServerInfo*) override {
    const std::lock_guard lock(mutex_);
    if (first_peer_.empty()) first_peer_ = context->peer();
    if (context->peer() != first_peer_) return grpc::Status::OK;
    return ToGrpcStatus(Failure(absl::StatusCode::kUnavailable, "SHUTTING_DOWN", "", "stopping"));
  }

  std::mutex mutex_;
  std::string first_peer_;
};

TEST(RemoteConnection, IsLeftForANewOneWhenItsServerIsStopping) {
  StoppingBehindABalancer service;
  int port = 0;
  grpc::ServerBuilder builder;
  builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port);
  const std::unique_ptr<grpc::Server> server = builder.RegisterService(&service).BuildAndStart();
  EXPECT_EQ(Outcome(NewRemoteClient("127.0.0.1:" + std::to_string(port))->GetServerInfo()), "OK");
}

}  // namespace
}  // namespace posewire::test
