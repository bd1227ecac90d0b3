// Calls that wait, on a server in this process whose session the test holds up.
#include <deque>
#include <future>
#include <thread>

#include "engine/embedded_engine.h"
#include "server/access/watch_grants.h"
#include "server/rpc/guard.h"
#include "server/rpc/health.h"
#include "server/rpc/listener.h"
#include "server/rpc/route.h"
#include "server/rpc/service.h"
#include "tests/support_guard/raw_call.h"
#include "tests/support_server/match.h"

namespace posewire::test {
namespace {

class QueueTest : public testing::Test {
 protected:
  QueueTest() {
    UploadWalker(*client_);
    for (const char* name : {"a", "b", "c"}) Match::Create(*client_, name);
  }
  ~QueueTest() override { LetGo(); }

  void HoldUp(const std::string& session) {
    const auto started = std::make_shared<std::promise<void>>();
    std::future<void> has_started = started->get_future();
    Must(engine_.workers().Post(session, [started, released = released_] {
      started->set_value();
      released.wait();
    }));
    has_started.wait();
  }
  void LetGo() { release_.reset(); }

  // Returns once the step waits.
  RawCall& Queue(const std::string& session, const RawOptions& options = {}) {
    const size_t before = engine_.workers().waiting_count();
    RawCall& call = calls_.emplace_back(channel_, "Step", options);
    call.Write(StepOf(session));
    EXPECT_TRUE(Eventually([&] { return engine_.workers().waiting_count() > before; }));
    return call;
  }

  absl::Status StepNow(const std::string& session) {
    return CallOnce(channel_, "Step", StepOf(session));
  }
  uint64_t TickOf(const std::string& session) { return Match(*client_, session).Info().tick(); }

 private:
  static std::string StepOf(const std::string& session) {
    return v1::StepRequest(Yaml("{session: " + session + "}")).SerializeAsString();
  }

  Telemetry telemetry_;
  std::unique_ptr<Guard> guard_ = Must(Guard::Open({}, Quota(), telemetry_));
  EmbeddedEngine embedded_{{.workers = {.max_waiting_per_session = 3, .max_waiting = 5}}};
  Engine& engine_ = embedded_.engine();
  Health health_;
  WatchGrants grants_{engine_, /*has_replicas=*/false};
  std::unique_ptr<Service> service_ =
      NewService(guard_->HostFor(engine_.workers()), engine_, grants_, telemetry_);
  std::unique_ptr<Listener> listener_ =
      Must(Listener::ForCalls({"127.0.0.1", 0}, nullptr, *service_, Limits(), health_, telemetry_));
  std::unique_ptr<Client> client_ = NewRemoteClient(listener_->address().Text());
  RawChannel channel_ = OpenRawChannel(listener_->address().Text());
  std::deque<RawCall> calls_;
  std::optional<std::promise<void>> release_{std::in_place};
  std::shared_future<void> released_ = release_->get_future();
};

TEST_F(QueueTest, PastEitherBoundACallIsRefusedWithoutWaiting) {
  HoldUp("a");
  HoldUp("b");
  std::vector<RawCall*> waiting = {&Queue("a"), &Queue("a"), &Queue("a")};
  EXPECT_EQ(ToError(StepNow("a")).limit(), "max-queued-calls-per-session");
  EXPECT_EQ(Outcome(StepNow("c")), "OK");
  waiting.insert(waiting.end(), {&Queue("b"), &Queue("b")});
  EXPECT_EQ(ToError(StepNow("b")).limit(), "max-queued-calls");

  LetGo();
  for (RawCall* call : waiting) EXPECT_EQ(Outcome(call->Finish()), "OK");
  EXPECT_EQ(TickOf("a"), 3);
  EXPECT_EQ(TickOf("b"), 2);
}

TEST_F(QueueTest, AStepThatIsCancelledOrPastItsDeadlineIsNotApplied) {
  HoldUp("a");
  Queue("a").Cancel();
  RawCall& late = Queue("a", {.timeout = std::chrono::seconds(2)});
  // The server counts from the call's arrival, and gRPC rounds the time up on the way.
  const auto passed_for_both = std::chrono::steady_clock::now() + std::chrono::milliseconds(2100);
  EXPECT_TRUE(absl::IsDeadlineExceeded(late.Finish()));
  std::this_thread::sleep_until(passed_for_both);
  EXPECT_EQ(Outcome(StepNow("b")), "OK");
  RawCall& patient = Queue("a");
  LetGo();
  EXPECT_EQ(Outcome(patient.Finish()), "OK");
  EXPECT_EQ(TickOf("a"), 1);
}

}  // namespace
}  // namespace posewire::test
