// `posewire load` against a real server.

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <csignal>
#include <functional>
#include <future>
#include <sstream>
#include <thread>

#include "tests/end_to_end/shell.h"
#include "tests/support_server/match.h"

namespace posewire {
namespace {

using testing::HasSubstr;

class Load : public ShellTest {
 protected:
  std::string Holdings() const {
    return Output("for x in rigs graphs sessions; do posewire $x list --json; done");
  }

  // Starts a run that lasts until Finish(), and reports often.
  void StartEndless(const std::string& flags) {
    Write("reports", "");
    endless = std::async(std::launch::async, [this, flags] {
      return Run("echo $$ >pid; exec posewire load --duration 0 --warmup 0 --tick-rate 50 --json " +
                 flags + " --report-every 0.05 >reports");
    });
  }

  std::vector<nlohmann::json> Reports() const {
    std::istringstream text(Contents(Path("reports")));
    std::vector<nlohmann::json> reports;
    for (std::string line; std::getline(text, line) && !text.eof();) {
      reports.push_back(nlohmann::json::parse(line));
    }
    return reports;
  }

  // Waits for a report, later than any so far, in which this count is not 0.
  bool SeeMore(const std::string& count) const {
    const size_t earlier = Reports().size() + 1;
    return test::Eventually([&] {
      const std::vector<nlohmann::json> reports = Reports();
      for (size_t i = earlier; i < reports.size(); ++i) {
        if (reports[i].at(count) > 0) return true;
      }
      return false;
    });
  }

  int FailuresReported() const {
    int failures = 0;
    for (const nlohmann::json& report : Reports()) failures += report.at("failures").get<int>();
    return failures;
  }

  // Does the harm, and waits until the run has reported a failure and then played on.
  bool RecoversFrom(const std::function<void()>& harm) const {
    const int before = FailuresReported();
    harm();
    return test::Eventually([&] { return FailuresReported() > before; }) && SeeMore("hits");
  }

  // Returns once every thread of the server has stopped.
  void FreezeServer() const {
    server().Signal(SIGSTOP);
    siginfo_t stop{};
    EXPECT_EQ(waitid(P_PID, server().pid(), &stop, WSTOPPED | WEXITED | WNOWAIT), 0);
  }

  Outcome Finish() {
    kill(std::stoi(Contents(Path("pid"))), SIGTERM);
    return endless.get();
  }

  // Deletes the run's only session behind its back.
  void DeleteItsSession() const {
    const std::unique_ptr<Client> client = NewRemoteClient(address());
    v1::DeleteSessionRequest request;
    request.set_session(test::Must(client->ListSessions({})).sessions(0).name());
    test::Must(client->DeleteSession(request));
  }

  std::future<Outcome> endless;
};

TEST_F(Load, StepsMatchesInBatches) {
  StartServer();
  const std::string load = "posewire load --sessions 5 --tick-rate 40 --warmup 0 --duration 0.5 ";
  const nlohmann::json batched = Json(load + "--batch 2 --json");
  EXPECT_EQ(batched.at("ticks"), 5 * 20);
  EXPECT_EQ(batched.at("failures"), 0);
  EXPECT_GT(batched.at("hits"), 0);
  EXPECT_THAT(Run(load + "--batch 1025").err, HasSubstr("--batch"));
}

TEST_F(Load, AccountsForEveryTickOfItsMatchesAndLeavesNothing) {
  StartServer();
  const std::string before = Holdings();
  const nlohmann::json report =
      Json("posewire load --sessions 3 --tick-rate 40 --warmup 0.1 --duration 0.5 --json");
  EXPECT_EQ(report.at("final"), true);
  EXPECT_EQ(report.at("ticks"), 3 * 20);
  EXPECT_EQ(report.at("failures"), 0);
  for (const char* key : {"hits", "bytes_sent", "bytes_received", "client_cores", "server_cores"}) {
    EXPECT_GT(report.at(key), 0) << key;
  }
  const nlohmann::json& latency = report.at("latency_ms");
  EXPECT_GT(latency.at("p50"), 0);
  EXPECT_LE(latency.at("p50"), latency.at("p99"));
  EXPECT_LE(latency.at("p99"), latency.at("p999"));
  EXPECT_LE(latency.at("p999"), latency.at("max"));
  EXPECT_EQ(Holdings(), before);
}

TEST_F(Load, DrivesACrowdOnAUsersRig) {
  StartServer();
  const std::string crowd =
      "posewire load --workload crowd --asset hero.glb --characters 50 --tick-rate 1 --warmup 0 "
      "--duration 0.2";
  const int bones = static_cast<int>(Json("posewire info hero.glb --json").at("bones").size());
  EXPECT_NEAR(Json(crowd + " --json").at("bytes_received").get<int>(), 50 * bones * 40, 200);
  EXPECT_NEAR(Json(crowd + " --json --encoding matrices").at("bytes_received").get<int>(),
              50 * bones * 48, 200);
  EXPECT_THAT(Output(crowd), testing::AllOf(HasSubstr("1 session of 50 characters"),
                                            HasSubstr("1 tick in"), HasSubstr("p99.9")));
}

TEST_F(Load, AFrozenServerShowsInEveryTickThatFellDueMeanwhile) {
  StartServer();
  StartEndless("");
  EXPECT_TRUE(SeeMore("hits"));
  FreezeServer();
  std::this_thread::sleep_for(std::chrono::milliseconds(400));
  server().Signal(SIGCONT);
  EXPECT_TRUE(SeeMore("hits"));
  EXPECT_EQ(Finish().status, 128 + SIGTERM);
  const nlohmann::json report = Reports().back();
  EXPECT_EQ(report.at("final"), true);
  EXPECT_GE(report.at("missed_ticks"), 10);
  EXPECT_GE(report.at("latency_ms").at("max"), 200);
  EXPECT_EQ(Json("posewire sessions list --json").at("sessions").size(), 0);
}

TEST_F(Load, AFailureEndsTheRunWithItsReport) {
  StartServer();
  StartEndless("");
  EXPECT_TRUE(SeeMore("hits"));
  DeleteItsSession();
  const Outcome outcome = endless.get();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("load-"));
  EXPECT_EQ(Reports().back().at("failures"), 1);
}

TEST_F(Load, KeepsGoingThroughALostSessionAndAServerThatLostEverything) {
  StartServer({"--listen", address()});
  StartEndless("--keep-going");
  EXPECT_TRUE(SeeMore("hits"));
  EXPECT_TRUE(RecoversFrom([&] { DeleteItsSession(); }));
  EXPECT_TRUE(RecoversFrom([&] {
    server().Signal(SIGKILL);
    server().Wait();
    StartServer({"--listen", address()});
  }));
  EXPECT_THAT(Finish().err, HasSubstr("trying again"));
  EXPECT_GE(Reports().back().at("failures"), 2);
}

TEST_F(Load, RefusesWhatItCannotDo) {
  EXPECT_THAT(Refusal("posewire load"), HasSubstr("cannot reach a Posewire server"));
  for (const std::string flags :
       {"--sessions 0", "--characters 1", "--tick-rate 0", "--duration -1", "--warmup -1",
        "--report-every 0", "--encoding quantized", "--characters 99999999999"}) {
    EXPECT_THAT(Refusal("posewire load " + flags, 2), HasSubstr(flags.substr(0, flags.find(' '))));
  }
}

}  // namespace
}  // namespace posewire
