// `posewire run --server` prints what an undisturbed run prints, whatever befalls the servers.
#include <algorithm>
#include <csignal>

#include "engine/archive/replay.h"
#include "tests/recovery/deployments.h"
#include "tests/recovery/paced_run.h"
#include "tests/support_server/match.h"

namespace posewire::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;

// The outputs are too long to print.
void ExpectUndisturbedOutput(PacedRun& run) {
  const std::string actual = run.Finish();
  const std::string expected = PacedRun("").Finish();
  ASSERT_TRUE(expected.ends_with("status 0\n")) << expected.substr(0, 500);
  ASSERT_NE(expected.find("\"events\""), std::string::npos);
  const auto same =
      static_cast<size_t>(std::ranges::mismatch(actual, expected).in1 - actual.begin());
  EXPECT_EQ(actual.substr(same, 300), expected.substr(same, 300)) << "after " << same << " bytes";
}

TEST(Run, SurvivesTwoKillsOfALoneServer) {
  RestartableServer server;
  PacedRun run("--record take.pwrec --server " + server.address());
  for (const std::string kill : {"the first kill", "the second kill"}) {
    run.Through(kill, [&] { server.Restart(SIGKILL); });
    EXPECT_EQ(server.Metric("posewire_recoveries_total{kind=\"crash\"}"), 1);
  }
  run.Through("a restart", [&] { server.Restart(SIGTERM); });
  EXPECT_EQ(server.Metric("posewire_recoveries_total{kind=\"handover\"}"), 1);
  ExpectUndisturbedOutput(run);

  const ReplaySummary recording = Must(Replay(run.folder() / "take.pwrec"));
  EXPECT_EQ(recording.steps, 2501);
  EXPECT_TRUE(recording.finished);
  const auto client = NewRemoteClient(server.address());
  EXPECT_EQ(Must(client->ListSessions({})).sessions_size(), 0);
  EXPECT_EQ(Must(client->ListRigs({})).rigs_size(), 0);
}

TEST(Run, GivesUpOnceItsWaitIsOver) {
  RestartableServer server;
  PacedRun run("--wait 0.2 --server " + server.address());
  run.Advance();
  server.Stop(SIGKILL);
  const std::string output = run.Finish();
  EXPECT_THAT(output.substr(output.size() - 300),
              AllOf(HasSubstr("cannot reach a Posewire server at " + server.address()),
                    EndsWith("status 1\n")));
}

TEST(Run, SurvivesAKillARollingRestartAFreezeAndARedisRestart) {
  Replicas replicas;
  PacedRun run("--server " + replicas.address());
  run.Advance();

  int owner = replicas.Owner();
  run.Through("a kill", [&] { replicas[owner].Stop(SIGKILL); });
  replicas[owner].Start();
  replicas.AwaitBoth();

  // The owner goes first, so that the session moves twice.
  for (int turn = 0; turn < 2; ++turn) {
    owner = replicas.Owner();
    run.Through("a rolling restart", [&] { EXPECT_EQ(replicas[owner].Stop(SIGTERM), 0); });
    replicas[owner].Start();
    replicas.AwaitBoth();
    EXPECT_NE(replicas.Owner(), owner);
  }

  owner = replicas.Owner();
  run.Through("SIGSTOP", [&] { replicas[owner].process().Signal(SIGSTOP); });
  run.Through("SIGCONT", [&] {
    replicas[owner].process().Signal(SIGCONT);
    EXPECT_TRUE(
        Eventually([&] { return replicas[owner].Metric("posewire_sessions_fenced_total") == 1; }));
  });
  replicas.AwaitBoth();
  EXPECT_NE(replicas.Owner(), owner);

  run.Through("a Redis restart", [&] { replicas.redis().Restart(); });
  // What Redis came back with must be enough.
  owner = replicas.Owner();
  run.Through("a kill after it", [&] { replicas[owner].Stop(SIGKILL); });
  ExpectUndisturbedOutput(run);
}

}  // namespace
}  // namespace posewire::test
