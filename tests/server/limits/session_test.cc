// The limits on sessions and their steps, each at its edge.
#include "engine/archive/replay.h"
#include "tests/server/limits/limited_server.h"
#include "tests/support_guard/raw_call.h"
#include "tests/support_guard/secrets.h"

namespace posewire::test {
namespace {

Match NewMatch(const LimitedServer& server, const std::string& more = "") {
  UploadWalker(server.client());
  return Match::Create(server.client(), "match", more);
}

TEST(SessionLimits, Sessions) {
  const LimitedServer server("max-sessions", 2);
  const Match match = NewMatch(server);
  Match::Create(server.client(), "second");
  server.ExpectRefusal(server.client().CreateSession(Yaml("{graph: walker}")));
  server.ExpectRefusal(server.client().RestoreSnapshot(Yaml("{session: copy}"), match.Snapshot()));
  EXPECT_EQ(Outcome(server.client().RestoreSnapshot(Yaml("{replace: true}"), match.Snapshot())),
            "OK");
  Must(server.client().DeleteSession(match.With()));
  EXPECT_EQ(Outcome(server.client().CreateSession(Yaml("{graph: walker}"))), "OK");
}

TEST(SessionLimits, Characters) {
  const LimitedServer server("max-characters", 3);
  Match match = NewMatch(server);
  const std::string hash = match.Step(Walkers(1, 3)).hash();
  server.ExpectRefusal(match.TryStep("{character: 4, spawn: {}}"));
  EXPECT_EQ(match.Info().hash(), hash);
  EXPECT_EQ(match.Step("{character: 1, despawn: {}}, {character: 4, spawn: {}}").tick(), 2);
}

TEST(SessionLimits, Commands) {
  const LimitedServer server("max-commands", 2);
  Match match = NewMatch(server);
  const std::string two = "{character: 1, spawn: {}}, {character: 2, spawn: {}}";
  server.ExpectRefusal(match.TryStep(two + ", {character: 3, spawn: {}}"));
  EXPECT_EQ(match.Step(two).tick(), 1);
}

TEST(SessionLimits, Queries) {
  const LimitedServer server("max-queries", 1);
  Match match = NewMatch(server);
  const std::string two = "queries: [{packed_poses: {}}, {packed_poses: {}}]";
  server.ExpectRefusal(match.TryStep("", two));
  server.ExpectRefusal(server.client().Query(match.With(two)));
  EXPECT_EQ(match.Step("", "queries: {packed_poses: {}}").tick(), 1);
}

TEST(SessionLimits, ReplyBytesFailOnlyTheQueryThatPassesThem) {
  // 100 characters of 4 bones at 40 bytes take 16,000, and a little for their ids.
  const LimitedServer server("max-reply-bytes", 20'000);
  const v1::StepResponse reply =
      NewMatch(server).Step(Walkers(1, 100), "queries: [{packed_poses: {}}, {packed_poses: {}}]");
  EXPECT_FALSE(reply.results(0).has_error());
  server.ExpectRefusal(FromError(reply.results(1).error()));
}

TEST(SessionLimits, HistorySeconds) {
  const LimitedServer server("max-history-seconds", 2);
  NewMatch(server, "options: {history: 2}");
  server.ExpectRefusal(
      server.client().CreateSession(Yaml("{graph: walker, options: {history: 2.001}}")));
}

TEST(SessionLimits, EventsStayAsTheSessionBeganWhereverItGoes) {
  const LimitedServer server("max-events", 10);
  UploadWalker(server.client(), "walker", "1000");
  server.ExpectRefusal(
      server.client().CreateSession(Yaml("{graph: walker, options: {max_events: 11}}")));
  Match match = Match::Create(server.client(), "match", "recording: take");
  EXPECT_EQ(match.Info().options().max_events(), 10);

  // A hundred passes of a clip with two notifies.
  const v1::StepResponse first = match.Step(Walkers(1, 1));
  EXPECT_THAT(first.events_size(), testing::AllOf(testing::Ge(10), testing::Le(14)));
  EXPECT_EQ(first.events_size() + first.dropped_events(), 200);
  EXPECT_EQ(server.Refusals(), 2);

  const auto unlimited = NewInProcessClient();
  Must(unlimited->RestoreSnapshot({}, match.Snapshot()));
  const v1::StepResponse here = match.Step();
  const v1::StepResponse there = Match(*unlimited, "match").Step();
  EXPECT_EQ(there.dropped_events(), here.dropped_events());
  EXPECT_EQ(there.hash(), here.hash());
  const ScratchDirectory scratch;
  EXPECT_EQ(Must(Replay(match.FinishRecording(scratch.path() / "take"))).hash, here.hash());
}

TEST(SessionLimits, ARecordingReplaysWhateverLimitsItWasMadeUnder) {
  const LimitedServer server("max-queries", 10'001);
  const Match match = NewMatch(server, "recording: take");
  v1::StepRequest request = match.With("want_hash: true");
  for (int i = 0; i < 10'001; ++i) request.add_queries()->mutable_packed_poses();
  v1::StepResponse reply;
  Must(server.client().Step(request, &reply));
  const ScratchDirectory scratch;
  EXPECT_EQ(Must(Replay(match.FinishRecording(scratch.path() / "take"))).hash, reply.hash());
}

// Opens two watches, has a third refused, and gets it once one has gone.
void ExpectTwoWatchesAtMost(const LimitedServer& server, const RawOptions& options) {
  const RawChannel channel = OpenRawChannel(server.process().address());
  const auto watch = [&] {
    auto call = std::make_unique<RawCall>(channel, "Watch", options);
    call->Write(BytesOf(v1::WatchRequest(Yaml("{session: match}"))));
    return call;
  };
  const auto first = watch();
  const auto second = watch();
  ASSERT_TRUE(first->Read() && second->Read());
  server.ExpectRefusal(watch()->Finish());
  first->Cancel();
  EXPECT_TRUE(Eventually([&] { return watch()->Read(); }));
}

TEST(SessionLimits, Watchers) {
  const LimitedServer server("max-watchers", 2);
  NewMatch(server);
  ExpectTwoWatchesAtMost(server, {});
}

TEST(SessionLimits, WatchesPerToken) {
  const ScratchDirectory scratch;
  WriteFile(scratch.path() / "tokens", ThreeTokens());
  const LimitedServer server("max-watches-per-token", 2,
                             {"--tokens-file", scratch.path() / "tokens"});
  const auto game = NewRemoteClient(server.process().address(), {.token = kWriterToken});
  UploadWalker(*game);
  const Match match = Match::Create(*game, "match");
  const auto token = [&] { return Must(game->CreateWatchToken(match.With())).token(); };
  const auto other_player = NewRemoteClient(server.process().address(), {.token = token()});
  const auto other_watch = other_player->Watch(match.With());
  v1::WatchResponse update;
  ASSERT_TRUE(Must(other_watch->Next(&update)));
  ExpectTwoWatchesAtMost(server, {.authorization = "Bearer " + token()});
}

}  // namespace
}  // namespace posewire::test
