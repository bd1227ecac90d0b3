// Every kind of call at once. They are sharpest in a build with -DPOSEWIRE_SANITIZE=thread.
#include <future>
#include <thread>

#include "absl/strings/str_cat.h"
#include "core/base/outcome.h"
#include "engine/archive/replay.h"
#include "tests/server/recovery/cluster.h"

namespace posewire::test {
namespace {

// Runs each chore over and over on a thread of its own, until it is destroyed.
class Chores {
 public:
  void Add(std::function<void()> chore) {
    std::atomic<int>& rounds = rounds_.emplace_back(0);
    threads_.emplace_back([chore = std::move(chore), &rounds](const std::stop_token& stop) {
      for (; !stop.stop_requested(); ++rounds) {
        chore();
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      }
    });
  }

  bool EachHasRun(int times) const {
    return std::ranges::all_of(rounds_, [times](int rounds) { return rounds >= times; });
  }

 private:
  std::deque<std::atomic<int>> rounds_;
  std::vector<std::jthread> threads_;
};

// Reads a few messages, and lets go. Gives why the watch was refused or ended, if it was.
absl::Status WatchBriefly(Replica& replica, const std::string& fields) {
  POSEWIRE_ASSIGN_OR_RETURN(const auto watcher, replica->Watch(Yaml("{" + fields + "}")));
  absl::Status status;
  for (int i = 0; i < 3 && status.ok(); ++i) {
    const auto read = std::make_shared<std::promise<absl::Status>>();
    std::future<absl::Status> outcome = read->get_future();
    watcher->Next([read](const Watcher::Update& update) { read->set_value(update.status()); });
    if (outcome.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout) {
      watcher->Cancel();
    }
    status = outcome.get();
  }
  return status;
}

class Threaded : public Cluster {
 protected:
  Threaded() { options().checkpoint_interval = std::chrono::milliseconds(10); }
};

TEST_F(Threaded, ACrowdThatIsReadWatchedSwappedAndStoredMeanwhileReplaysToItsHash) {
  Replica& a = StartMatch("recording: take, options: {history: 0.3}");
  // Enough for its steps to be shared out among threads.
  Must(a.Step("commands: [" + Walkers(3, 300) + "]"));
  const v1::QueryRequest query = Yaml(
      "{session: match, queries: [{packed_poses: {}}, "
      "{raycast: {origin: [0, 1.5, -5], direction: [0, 0, 1]}}]}");
  std::string hash;
  {
    Chores chores;
    chores.Add([&] { EXPECT_EQ(Outcome(a->Query(query)), "OK"); });
    chores.Add([&] { EXPECT_EQ(Outcome(WatchBriefly(a, "session: match")), "OK"); });
    chores.Add([&] { EXPECT_EQ(Outcome(WatchBriefly(a, "session: match, rate: 100")), "OK"); });
    chores.Add([&] { EXPECT_EQ(Outcome(a->SaveSnapshot(Yaml("{session: match}"))), "OK"); });
    chores.Add([&] { EXPECT_EQ(Must(a->ListSessions({})).sessions_size(), 1); });
    chores.Add([&] { EXPECT_EQ(a->Measure().characters, 300); });
    for (int step = 1; step <= 12 || !chores.EachHasRun(3); ++step) {
      UploadWalkerTo(a, "next", absl::StrCat(1 + step));
      hash = Must(a.Step(absl::StrCat("queries: {packed_poses: {}}, commands: [{character: ",
                                      1 + step % 300, ", swap_graph: {graph: next}}, ",
                                      "{character: 300, play_montage: {name: wave}}]")))
                 .hash();
      Must(a->library().DeleteGraph(Yaml("{graph: next}")));
    }
  }
  Must(a->StopRecording(Yaml("{session: match}")));
  EXPECT_EQ(Must(Replay(RecordingOn("disk"))).hash, hash);
}

TEST_F(Threaded, CallsThatRaceForOneSessionOnTwoReplicasEndInKnownWays) {
  Replica& a = StartMatch();
  Replica& b = Start("b");
  const std::string snapshot = Must(a->SaveSnapshot(Yaml("{session: match}")));
  const auto expect_known = [](const auto& result) {
    if (result.ok()) return;
    EXPECT_THAT(
        ToError(StatusIn(result)).reason(),
        testing::AnyOf("SESSION_NOT_FOUND", "SESSION_EXISTS", "SESSION_MOVED", "SESSION_ELSEWHERE",
                       "SHUTTING_DOWN", "CLOCK_RUNNING", "CLOCK_STOPPED", "STEPS_LOST"))
        << Outcome(result);
  };
  Chores chores;
  for (Replica* replica : {&a, &b}) {
    chores.Add([&, replica] { expect_known(replica->Step()); });
    chores.Add([&, replica] { expect_known(WatchBriefly(*replica, "session: match")); });
    chores.Add([&, &engine = *replica] {
      expect_known(engine->SetClock(Yaml("{session: match, tick_rate: 500}")));
      expect_known(engine->QueueCommands(
          Yaml("{session: match, commands: {character: 1, play_montage: {name: wave}}}")));
      expect_known(engine->SetClock(Yaml("{session: match}")));
      expect_known(engine->CheckpointSession(Yaml("{session: match}")));
      expect_known(engine->ReleaseSession(Yaml("{session: match}")));
    });
    chores.Add([&, &engine = *replica] {
      expect_known(engine->RestoreSnapshot(Yaml("{replace: true}"), snapshot));
      expect_known(engine->DeleteSession(Yaml("{session: match}")));
      expect_known(engine->CreateSession(Yaml("{name: match, graph: walker}")));
    });
  }
  EXPECT_TRUE(Eventually([&] { return chores.EachHasRun(20); }));
  for (Replica* replica : {&a, &b}) {
    (*replica)->Drain();
    EXPECT_EQ((*replica)->Measure().sessions, 0);
  }
}

TEST_F(Threaded, ADrainHandsOverASessionThatWasBeingMade) {
  Replica& a = Start("a");
  UploadWalkerTo(a, "walker", "1");
  std::future<void> drained;
  a.BeforeStoreCalls([&](std::string_view method) {
    if (method != "CreateSession") return;
    drained = std::async(std::launch::async, [&] { a->Drain(); });
    // Ample for a drain that does not wait.
    drained.wait_for(std::chrono::milliseconds(100));
  });
  Must(a->CreateSession(Yaml("{name: match, graph: walker}")));
  drained.get();
  a.BeforeStoreCalls(nullptr);
  EXPECT_EQ(a.Count(OwnershipChange::kReleased), 1);
  EXPECT_EQ(Must(Start("b").Info()).setbacks(), 0);
}

}  // namespace
}  // namespace posewire::test
