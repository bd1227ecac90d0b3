#include "server/engine/hosted_session.h"

#include "gtest/gtest.h"
#include "tests/support_engine/requests.h"
#include "tests/support_engine/walker.h"

namespace posewire::test {
namespace {

SessionContents EmptyWalkerSession(Host& host) {
  const RigHandle rig = Must(host.library.ShareRig(WalkerRig().SerializeAsString()));
  GraphHandle graph = Must(host.library.ShareGraph(WalkerGraph().SerializeAsString(), rig));
  SessionContents contents{.session = Must(Session::Create(std::move(graph), {}))};
  Must(contents.memory.Cover(host.quota, *contents.session));
  return contents;
}

TEST(HostedSession, TellsItsWriterOfNoCheckpointFromBeforeItWasReplaced) {
  Host host;
  const auto session = std::make_shared<HostedSession>(
      host, Lease{.session = "match", .incarnation = 1, .epoch = 1}, EmptyWalkerSession(host));
  const auto step = [&](const std::string& request) {
    v1::StepResponse reply;
    Must(session->Step(Yaml(request), &reply, nullptr));
    return reply.receipt();
  };
  for (int i = 0; i < 5; ++i) step("{dt: 0.1}");
  const SessionCopy slow_to_store = Must(session->Copy());

  Must(session->Replace(EmptyWalkerSession(host), ""));
  v1::StepResponse attached;
  Must(session->Attach(Yaml("{epoch: 2, attach: {}}"), &attached));
  session->NoteStored(slow_to_store);
  EXPECT_FALSE(step("{dt: 0.1, epoch: 2}").has_checkpoint_sequence());
  session->NoteStored(Must(session->Copy()));
  EXPECT_EQ(step("{dt: 0.1, epoch: 2}").checkpoint_sequence(), 1);
}

}  // namespace
}  // namespace posewire::test
