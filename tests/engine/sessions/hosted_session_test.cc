#include "engine/sessions/hosted_session.h"

#include "gtest/gtest.h"
#include "tests/support_engine/requests.h"
#include "tests/support_engine/walker.h"

namespace posewire::test {
namespace {

SessionContents EmptyWalkerSession(Host& host) {
  const RigHandle rig = Must(host.library.ShareRig(WalkerRig().SerializeAsString()));
  GraphHandle graph = Must(host.library.ShareGraph(WalkerGraph().SerializeAsString(), rig));
  SessionContents contents{.session = Must(MessageSession::Create(std::move(graph), {}))};
  Must(contents.memory.Reserve(host.quota, *contents.session));
  return contents;
}

TEST(HostedSession, TellsItsWriterOfNoCheckpointFromBeforeItWasReplaced) {
  Library library;
  Host host({}, library);
  const auto session = std::make_shared<HostedSession>(
      host, SessionId{"match", 1}, 1, EmptyWalkerSession(host), std::make_unique<ChangeListener>());
  const auto step = [&](const std::string& request) {
    v1::StepResponse reply;
    Must(session->Step(Yaml(request), &reply, nullptr));
    return reply.receipt();
  };
  for (int i = 0; i < 5; ++i) step("{dt: 0.1}");
  const SessionCopy slow_to_store = Must(session->Copy([](SessionCopy&) {}));

  Must(session->Replace(EmptyWalkerSession(host), ""));
  v1::StepResponse attached;
  Must(session->Attach(Yaml("{epoch: 2, attach: {}}"), &attached));
  session->NotePersisted(slow_to_store);
  EXPECT_FALSE(step("{dt: 0.1, epoch: 2}").has_checkpoint_sequence());
  session->NotePersisted(Must(session->Copy([](SessionCopy&) {})));
  EXPECT_EQ(step("{dt: 0.1, epoch: 2}").checkpoint_sequence(), 1);
}

}  // namespace
}  // namespace posewire::test
