// Each folder in releases/ was written by that release, and must open whole for ever.
// writer/main.cc says what is in one.
#include <algorithm>

#include "absl/strings/str_replace.h"
#include "core/base/messages.h"
#include "engine/archive/diff.h"
#include "engine/archive/replay.h"
#include "engine/archive/versions.h"
#include "google/protobuf/util/message_differencer.h"
#include "tests/support_server/match.h"
#include "tests/support_server/server_process.h"
#include "tests/support_services/services.h"

namespace posewire::test {
namespace {

namespace fs = std::filesystem;
using google::protobuf::Message;
using google::protobuf::util::DefaultFieldComparator;
using google::protobuf::util::MessageDifferencer;

// A later release may give more fields, and pack clips or correct a result within `margin`.
void ExpectToHold(const Message& actual, const Message& expected, double margin = 0) {
  DefaultFieldComparator comparator;
  comparator.set_float_comparison(DefaultFieldComparator::APPROXIMATE);
  comparator.SetDefaultFractionAndMargin(0, margin);
  std::string report;
  bool holds = false;
  {
    MessageDifferencer differencer;
    differencer.set_scope(MessageDifferencer::PARTIAL);
    differencer.set_message_field_comparison(MessageDifferencer::EQUIVALENT);
    differencer.set_field_comparator(&comparator);
    differencer.ReportDifferencesToString(&report);
    holds = differencer.Compare(expected, actual);
  }
  EXPECT_TRUE(holds) << report;
}

// 1.0.0's look_at rolled the head, so of its rotation only the way that it faces is kept.
v1::QueryResponse WithoutHeadRoll(v1::QueryResponse history) {
  for (v1::QueryResult& result : *history.mutable_results()) {
    if (!result.has_pose()) continue;
    v1::Quat* head = result.mutable_pose()->mutable_bones(0)->mutable_rotation();
    const Vec3 facing = Rotate(ToQuat(*head), {0, 0, 1});
    Write(Quat{facing.x, facing.y, facing.z, 0}, head);
  }
  return history;
}

std::vector<std::string> Releases() {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(POSEWIRE_STORED_RELEASES)) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

class StoredByRelease : public testing::TestWithParam<std::string> {
 protected:
  StoredByRelease() {
    fs::copy(fs::path(POSEWIRE_STORED_RELEASES) / GetParam(), scratch_.path(),
             fs::copy_options::recursive);
  }

  // In the test's own copy.
  fs::path File(const std::string& name) const { return scratch_.path() / name; }

  template <typename Kept>
  Kept Read(const std::string& name) const {
    Kept kept;
    EXPECT_TRUE(kept.ParseFromString(ReadFile(File(name))) && kept.ByteSizeLong() > 0) << name;
    return kept;
  }

  // The stored sessions are long past their expiry.
  void Serve(const std::string& store) {
    server_ = Must(ServerProcess::Start(
        {"--store", store, "--data-dir", File("data"), "--session-expiry", "0"}));
    client_ = NewRemoteClient(server_->address());
  }
  void ServeFromRedis() {
    redis_ = RedisProcess::Start(
        {"--appendonly", "no", "--dir", scratch_.path(), "--dbfilename", "redis.rdb"});
    Serve(redis_->url());
  }
  Client& client() { return *client_; }

  void ExpectTheLibrary() {
    const auto rigs = Read<v1::ListRigsResponse>("answers/rigs.binpb");
    const auto graphs = Read<v1::ListGraphsResponse>("answers/graphs.binpb");
    ExpectToHold(Must(client().ListRigs({})), rigs);
    ExpectToHold(Must(client().ListGraphs({})), graphs);
    for (const v1::GraphInfo& listed : graphs.graphs()) {
      // Each still compiles, and would still be accepted as an upload.
      const std::string request = "{want_source: true, graph: '" + listed.id() + "'}";
      v1::CreateGraphRequest graph;
      graph.set_rig(listed.rig().id());
      *graph.mutable_graph() = Must(client().GetGraph(Yaml(request))).source();
      EXPECT_EQ(Outcome(client().UploadGraph(graph)), "OK");
    }
  }

  // The session `match` holds all that the snapshot does, and goes on as it was recorded to.
  void ExpectTheMatch() {
    WriteFile(File("again.pwsnap"), Match(client(), "match").Snapshot());
    const std::optional<Divergence> lost =
        Must(DiffFiles(File("match.pwsnap"), File("again.pwsnap")));
    EXPECT_EQ(lost ? Describe(*lost) : "", "");
    const auto now = Must(client().Query(Read<v1::QueryRequest>("answers/history_query.binpb")));
    const auto then = Read<v1::QueryResponse>("answers/history.binpb");
    if (GetParam() == "1.0.0") {
      ExpectToHold(WithoutHeadRoll(now), WithoutHeadRoll(then), 1e-3);
    } else {
      ExpectToHold(now, then, 1e-3);
    }

    const auto follow = [&](v1::StepRequest request, const v1::StepResponse& replayed) {
      request.set_session("match");
      request.set_want_hash(true);
      v1::StepResponse reply;
      Must(client().Step(request, &reply));
      EXPECT_EQ(reply.DebugString(), replayed.DebugString());
    };
    const ReplaySummary sequel =
        Must(Replay(File("data/recordings/sequel.pwrec"), {.on_step = follow}));
    EXPECT_GT(sequel.steps, 10);
    EXPECT_TRUE(sequel.finished);
  }

  void ExpectTheWholeStore() {
    ExpectToHold(Must(client().ListSessions({})),
                 Read<v1::ListSessionsResponse>("answers/sessions.binpb"));
    ExpectTheLibrary();
    EXPECT_TRUE(DownloadRecording(client(), "sequel") ==
                ReadFile(File("data/recordings/sequel.pwrec")));

    ExpectTheMatch();
    const Match match(client(), "match");
    EXPECT_EQ(match.Info().setbacks(), 0);
    const ReplaySummary whole = Must(Replay(match.FinishRecording(File("whole.pwrec"))));
    EXPECT_EQ(ReadFile(File("whole.pwrec")).at(8), kFormatVersion);
    EXPECT_EQ(whole.first_tick, 0);
    EXPECT_EQ(whole.hash, match.Info().hash());

    // Stopping the clock applies the queued spawn.
    EXPECT_THAT(Must(client().SetClock(Yaml("{session: clocked}"))).characters(),
                testing::ElementsAre(7));
  }

 private:
  ScratchDirectory scratch_;
  std::unique_ptr<RedisProcess> redis_;
  std::unique_ptr<ServerProcess> server_;
  std::unique_ptr<Client> client_;
};

TEST_P(StoredByRelease, TheDataDirectoryOpensWhole) {
  Serve("sqlite");
  ExpectTheWholeStore();
}

TEST_P(StoredByRelease, TheRedisContentsOpenWhole) {
  ServeFromRedis();
  ExpectTheWholeStore();
}

TEST_P(StoredByRelease, TheSnapshotOpensWholeOnAnEmptyServer) {
  Serve("none");
  Must(client().RestoreSnapshot({}, ReadFile(File("match.pwsnap"))));
  ExpectTheMatch();
}

INSTANTIATE_TEST_SUITE_P(Every, StoredByRelease, testing::ValuesIn(Releases()),
                         [](const auto& release) {
                           return absl::StrReplaceAll(release.param, {{".", "_"}});
                         });

}  // namespace
}  // namespace posewire::test
