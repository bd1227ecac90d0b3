// A system that allows no more threads.
#include <pthread.h>

#include "gmock/gmock.h"
#include "server/rpc/server.h"
#include "tests/support_server/match.h"

namespace posewire::test {
namespace {

// While it lasts, a new thread asks for a stack that no machine can give.
class NoMoreThreads {
 public:
  NoMoreThreads() {
    pthread_getattr_default_np(&usual_);
    pthread_attr_t boundless;
    pthread_attr_init(&boundless);
    pthread_attr_setstacksize(&boundless, size_t{1} << 60U);
    EXPECT_EQ(pthread_setattr_default_np(&boundless), 0);
    pthread_attr_destroy(&boundless);
  }
  ~NoMoreThreads() {
    pthread_setattr_default_np(&usual_);
    pthread_attr_destroy(&usual_);
  }
  NoMoreThreads(const NoMoreThreads&) = delete;
  NoMoreThreads& operator=(const NoMoreThreads&) = delete;

 private:
  pthread_attr_t usual_{};
};

constexpr char kNoThread[] = "RESOURCE_EXHAUSTED NO_THREAD cannot start a thread";

TEST(ThreadLimits, AServerThatCannotStartOneSaysSo) {
  const ScratchDirectory data;
  const NoMoreThreads limit;
  for (const char* store : {"sqlite", "none"}) {
    ServerOptions options;
    options.listen = {"127.0.0.1", 0};
    options.metrics_listen.reset();
    options.data_dir = data.path();
    options.store.location = store;
    EXPECT_THAT(Outcome(Server::Start(options)), testing::StartsWith(kNoThread)) << store;
  }
}

TEST(ThreadLimits, ACallThatNeedsOneIsRefusedAndTheMatchGoesOn) {
  const auto client = NewInProcessClient({.step_threads = 2});
  UploadWalker(*client);
  Match match = Match::Create(*client, "match");
  {
    const NoMoreThreads limit;
    const auto refused = testing::StartsWith(kNoThread);
    v1::WatchResponse update;
    EXPECT_THAT(Outcome(client->Watch(match.With())->Next(&update)), refused);
    EXPECT_THAT(Outcome(client->SetClock(match.With("tick_rate: 100"))), refused);
    EXPECT_THAT(Outcome(client->CreateSession(Yaml("{graph: walker, tick_rate: 100}"))), refused);
    EXPECT_THAT(Outcome(client->StartRecording(match.With())), refused);
    EXPECT_EQ(Must(client->ListRecordings({})).recordings_size(), 0);
    EXPECT_EQ(match.Step(Walkers(1, 300)).tick(), 1);
  }
  Must(client->SetClock(match.With("tick_rate: 100")));
  EXPECT_TRUE(Eventually([&] { return match.Info().tick() > 1; }));
}

}  // namespace
}  // namespace posewire::test
