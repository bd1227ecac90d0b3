#include <stdexcept>

#include "gtest/gtest.h"
#include "posewire/client.h"
#include "tests/determinism/scenario/long_scenario.h"
#include "tests/support_server/server_process.h"

namespace posewire::test {
namespace {

TEST(Determinism, AServerGivesTheCheckedInHash) {
  const std::unique_ptr<ServerProcess> server = ServerProcess::Start().value();
  const std::unique_ptr<Client> client = NewRemoteClient(server->address());
  v1::CreateRigRequest rig;
  *rig.mutable_rig() = LongScenarioRig();
  v1::CreateGraphRequest graph;
  graph.set_rig(client->UploadRig(rig, nullptr).value().id());
  for (const int variant : {0, 1}) {
    *graph.mutable_graph() = LongScenarioGraph(variant);
    EXPECT_EQ(client->UploadGraph(graph).value().id(), kLongScenarioGraphIds[variant]);
  }
  v1::CreateSessionRequest session;
  session.set_graph(kLongScenarioGraphIds[0]);
  *session.mutable_options() = LongScenarioOptions();
  const std::string name = client->CreateSession(session).value().name();

  const std::string hash = PlayLongScenario([&](v1::StepRequest& request) {
    request.set_session(name);
    v1::StepResponse reply;
    const absl::Status status = client->Step(request, &reply);
    if (!status.ok()) throw std::runtime_error(status.ToString());
    return reply;
  });
  EXPECT_EQ(hash, kLongScenarioHash);
}

}  // namespace
}  // namespace posewire::test
