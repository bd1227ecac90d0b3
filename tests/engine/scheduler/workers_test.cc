#include "engine/scheduler/workers.h"

#include <array>
#include <atomic>
#include <latch>
#include <numeric>
#include <vector>

#include "core/base/status.h"
#include "gmock/gmock.h"
#include "tests/support_engine/requests.h"

namespace posewire {
namespace {

// A job that holds its thread, as a heavy step would, until it is let go.
class Blockage {
 public:
  void Start(Workers& workers, const std::string& session) {
    workers.PostAlways(session, [this] {
      running_.count_down();
      released_.wait();
    });
    running_.wait();
  }
  void Release() { released_.count_down(); }

 private:
  std::latch running_{1};
  std::latch released_{1};
};

TEST(Workers, RunASessionsJobsInOrderAndOneAtATime) {
  constexpr int kJobs = 500;
  std::array<std::vector<int>, 5> seen;
  std::array<std::atomic<int>, 5> inside{};
  Workers workers({.threads = 4});
  for (int job = 0; job < kJobs; ++job) {
    for (size_t session = 0; session < seen.size(); ++session) {
      const absl::Status posted = workers.Post(std::to_string(session), [&, session, job] {
        EXPECT_EQ(++inside[session], 1);
        seen[session].push_back(job);
        --inside[session];
      });
      ASSERT_TRUE(posted.ok());
    }
  }
  workers.Stop();
  std::vector<int> in_order(kJobs);
  std::iota(in_order.begin(), in_order.end(), 0);
  EXPECT_THAT(seen, testing::Each(in_order));
}

TEST(Workers, MoreHeavyJobsThanThreadsStallNoOther) {
  std::array<Blockage, 4> heavy;
  std::latch light(1);
  Workers workers({.threads = 1});
  heavy[0].Start(workers, "a");
  heavy[1].Start(workers, "b");
  heavy[2].Start(workers, "");
  heavy[3].Start(workers, "");
  ASSERT_TRUE(workers.Post("light", [&] { light.count_down(); }).ok());
  light.wait();
  EXPECT_EQ(workers.thread_count(), 5);
  for (Blockage& job : heavy) job.Release();
}

TEST(Workers, AddedThreadsLeaveAgainWithoutFurtherJobs) {
  std::array<Blockage, 5> heavy;
  Workers workers({.threads = 2, .retirement_interval = std::chrono::milliseconds(2)});
  for (Blockage& job : heavy) job.Start(workers, "");
  EXPECT_GE(workers.thread_count(), heavy.size());
  for (Blockage& job : heavy) job.Release();
  EXPECT_TRUE(test::Eventually([&] { return workers.thread_count() == 2; }));
}

TEST(Workers, BackgroundJobsTakeNoCallsPlace) {
  Blockage blockage;
  Workers workers({.threads = 1, .max_threads = 1, .max_waiting = 1});
  blockage.Start(workers, "a");
  for (int i = 0; i < 3; ++i) workers.PostBackground("a", [] {});
  EXPECT_TRUE(workers.Post("b", [] {}).ok());
  EXPECT_EQ(workers.waiting_count(), 4);
  blockage.Release();
}

TEST(Workers, RefuseWorkPastTheirBounds) {
  Blockage blockage;
  int ran = 0;
  Workers workers({.threads = 1, .max_threads = 1, .max_waiting_per_session = 2, .max_waiting = 3});
  blockage.Start(workers, "a");
  const auto post = [&](const char* session) {
    return std::string(workers.Post(session, [&] { ++ran; }).message());
  };
  EXPECT_EQ(post("a") + post("a"), "");
  EXPECT_THAT(post("a"), testing::HasSubstr("max-queued-calls-per-session is 2"));
  EXPECT_EQ(post("b"), "");
  EXPECT_THAT(post("c"), testing::HasSubstr("max-queued-calls is 3"));
  blockage.Release();
  workers.Stop();
  EXPECT_EQ(ran, 3);
  EXPECT_EQ(post("a"), "the server is stopping");
}

TEST(Workers, AStepWaitsForAtMostOneBackgroundJob) {
  Blockage blockage;
  std::string order;
  Workers workers({.threads = 1});
  blockage.Start(workers, "a");
  for (int i = 0; i < 4; ++i) workers.PostBackground("a", [&] { order += 'w'; });
  for (int i = 0; i < 2; ++i) workers.PostAlways("a", [&] { order += 'S'; });
  blockage.Release();
  workers.Stop();
  EXPECT_EQ(order, "wSwSww");
}

TEST(Workers, AJobRunHereWaitsForNothingAndHoldsUpOnlyItsSession) {
  Blockage blockage;
  std::string order;
  const auto never = [] { ADD_FAILURE(); };
  Workers workers({.threads = 1});
  blockage.Start(workers, "busy");
  EXPECT_FALSE(workers.TryRunHere("busy", never));
  EXPECT_TRUE(workers.TryRunHere("a", [&] {
    EXPECT_FALSE(workers.TryRunHere("b", never));
    std::latch other_ran(1);
    workers.PostAlways("a", [&] { order += "next "; });
    workers.PostAlways("b", [&] { other_ran.count_down(); });
    other_ran.wait();
    order += "here ";
  }));
  blockage.Release();
  workers.Stop();
  EXPECT_EQ(order, "here next ");
  EXPECT_FALSE(workers.TryRunHere("a", never));
}

TEST(Workers, StopRunsWhatWaitsBehindAJobRunHere) {
  Workers workers;
  bool ran = false;
  std::latch inside(1);
  const std::jthread caller([&] {
    workers.TryRunHere("a", [&] {
      workers.PostAlways("a", [&] { ran = true; });
      inside.count_down();
    });
  });
  inside.wait();
  workers.Stop();
  EXPECT_TRUE(ran);
}

}  // namespace
}  // namespace posewire
