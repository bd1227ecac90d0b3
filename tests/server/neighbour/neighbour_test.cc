// A match on a real server while another process misbehaves. Its replies must be those of an engine
// that has nothing else to do. Latencies are printed, and never asserted.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <thread>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "tests/support_server/child_process.h"
#include "tests/support_server/match.h"
#include "tests/support_server/metrics.h"
#include "tests/support_server/server_process.h"

namespace posewire::test {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kTickPeriod = std::chrono::nanoseconds(1'000'000'000 / 128);

int StepsPerPhase() {
  const char* given = std::getenv("POSEWIRE_NEIGHBOUR_STEPS");
  int steps = 0;
  return given != nullptr && absl::SimpleAtoi(given, &steps) && steps > 0 ? steps : 128;
}

class NeighbourTest : public testing::Test {
 protected:
  NeighbourTest() {
    for (Client* client : {remote_.get(), reference_.get()}) {
      UploadWalker(*client);
      Match::Create(*client, "match").Step(Walkers(1, 10));
    }
    Match::Create(*remote_, "noisy").Step(Walkers(1, 2000));
  }

  void PlayBeside(const std::string& noise, const std::string& limit) {
    const auto refusals = [&] {
      return Sample(Scrape(*server_), "posewire_limit_refusals_total{limit=\"" + limit + "\"}");
    };
    const std::string port = server_->address().substr(server_->address().rfind(':') + 1);
    ChildProcess neighbour({NOISY_CLIENT_PROGRAM, port, noise}, {}, scratch_.path() / "log");
    ASSERT_TRUE(Eventually([&] { return refusals() > 0; })) << noise << neighbour.Log();
    const double before = refusals();
    Play(noise);
    EXPECT_TRUE(Eventually([&] { return refusals() > before; })) << noise;
    EXPECT_FALSE(neighbour.HasEnded()) << neighbour.Log();
  }

  void Play(const std::string& phase) {
    std::vector<double> milliseconds;
    Clock::time_point due = Clock::now();
    for (int left = StepsPerPhase(); left > 0; --left) {
      const v1::StepRequest request = NextStep();
      v1::StepResponse expected;
      Must(reference_->Step(request, &expected));
      std::this_thread::sleep_until(due += kTickPeriod);

      v1::StepResponse reply;
      const Clock::time_point sent = Clock::now();
      ASSERT_EQ(Outcome(remote_->Step(request, &reply)), "OK") << phase;
      milliseconds.push_back(
          std::chrono::duration<double, std::milli>(Clock::now() - sent).count());
      reply.clear_receipt();
      ASSERT_EQ(reply.SerializeAsString(), expected.SerializeAsString()) << phase;
    }
    std::ranges::sort(milliseconds);
    std::cout << absl::StrFormat("%-10s p50 %7.2f ms   p99 %7.2f ms   server %4.0f MiB\n", phase,
                                 milliseconds[milliseconds.size() / 2],
                                 milliseconds[milliseconds.size() * 99 / 100],
                                 Metric("process_resident_memory_bytes") / (1 << 20));
  }

  double Metric(const std::string& name) const { return Sample(Scrape(*server_), name); }
  std::string ServerLog() const { return server_->Log(); }
  int breaks() const { return breaks_; }

 private:
  v1::StepRequest NextStep() {
    ++ticks_;
    return Yaml(absl::StrCat(
        "{session: match, dt: 0.0078125, want_hash: true, commands: {character: ", ticks_ % 10 + 1,
        ", set: {speed: ", (ticks_ % 7) / 7.0, "}}, queries: [{packed_poses: {}}, ",
        "{raycast: {origin: [0, 1.5, -5], direction: [0, 0, 1], tick: ", ticks_ + 0.5, "}}]}"));
  }

  ScratchDirectory scratch_;
  int ticks_ = 0;
  int breaks_ = 0;
  std::unique_ptr<ServerProcess> server_ =
      Must(ServerProcess::Start({"--max-buffered-bytes", "256MiB"}));
  std::unique_ptr<Client> remote_ =
      NewRemoteClient(server_->address(), {.on_recovery = [this](const Recovery&) { ++breaks_; }});
  std::unique_ptr<Client> reference_ = NewInProcessClient();
};

TEST_F(NeighbourTest, AMatchStaysCorrectBesideAFloodOversizedRequestsAndAClientThatStopsReading) {
  const Clock::time_point start = Clock::now();
  Play("quiet");
  PlayBeside("oversized", "max-message-bytes");
  PlayBeside("deaf", "max-buffered-bytes");
  PlayBeside("flood", "max-wasted-call-rate");
  EXPECT_EQ(breaks(), 0);

  // All that the neighbour held has been freed, and it could not fill the log.
  EXPECT_TRUE(Eventually([&] {
    return Metric("posewire_buffered_bytes") == 0 && Metric("posewire_watchers") == 0 &&
           Metric("posewire_open_calls") <= 2;
  }));
  const auto seconds = std::chrono::ceil<std::chrono::seconds>(Clock::now() - start).count();
  EXPECT_LT(std::ranges::count(ServerLog(), '\n'), 20 + 5 * seconds);
}

}  // namespace
}  // namespace posewire::test
