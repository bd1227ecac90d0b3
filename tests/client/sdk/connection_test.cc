#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <mutex>

#include "posewire/v1/service.grpc.pb.h"
#include "tests/support_server/match.h"
#include "wire/status.h"

namespace posewire::test {
namespace {

// Serves a test's own service on loopback.
class StandIn {
 public:
  explicit StandIn(grpc::Service& service) {
    grpc::ServerBuilder builder;
    builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port_);
    server_ = builder.RegisterService(&service).BuildAndStart();
  }

  std::string address() const { return "127.0.0.1:" + std::to_string(port_); }

 private:
  int port_ = 0;
  std::unique_ptr<grpc::Server> server_;
};

// Stands for a balancer of connections: the first leads to a server that has begun to stop, and
// any other to a healthy one.
class StoppingBehindABalancer final : public v1::PosewireService::Service {
  grpc::Status GetServerInfo(grpc::ServerContext* context, const v1::GetServerInfoRequest*,
                             v1::ServerInfo*) override {
    const std::lock_guard lock(mutex_);
    if (first_peer_.empty()) first_peer_ = context->peer();
    if (context->peer() != first_peer_) return grpc::Status::OK;
    return ToGrpcStatus(Failure(Reason::kShuttingDown, "", "stopping"));
  }

  std::mutex mutex_;
  std::string first_peer_;
};

TEST(RemoteConnection, IsLeftForANewOneWhenItsServerIsStopping) {
  StoppingBehindABalancer service;
  const StandIn server(service);
  EXPECT_EQ(Outcome(NewRemoteClient(server.address())->GetServerInfo()), "OK");
}

// A session is made, and its server is replaced by one whose hashes are of a later behaviour.
class UpgradedBeforeTheFirstStep final : public v1::PosewireService::Service {
  grpc::Status CreateSession(grpc::ServerContext*, const v1::CreateSessionRequest*,
                             v1::SessionInfo* made) override {
    *made = Yaml("{name: match, incarnation: 1, epoch: 1, hash: earlier}");
    return grpc::Status::OK;
  }

  grpc::Status StepStream(
      grpc::ServerContext*,
      grpc::ServerReaderWriter<v1::StepResponse, v1::StepRequest>* stream) override {
    for (v1::StepRequest request; stream->Read(&request);) {
      v1::StepResponse reply = Yaml("{hash: later}");
      reply.set_sequence(request.sequence());
      if (request.has_attach()) {
        reply.mutable_attachment()->set_outcome(v1::ATTACH_OUTCOME_ATTACHED);
        reply.mutable_attachment()->set_behavior_version(1000);
      }
      stream->Write(reply);
    }
    return grpc::Status::OK;
  }
};

TEST(RemoteConnection, ASessionOutlastsAnUpgradeBeforeItsFirstStep) {
  UpgradedBeforeTheFirstStep service;
  const StandIn server(service);
  const auto client = NewRemoteClient(server.address());
  EXPECT_EQ(Outcome(Match::Create(*client, "match").TryStep()), "OK");
}

}  // namespace
}  // namespace posewire::test
