// The limits on open calls and on the bytes held for them.
#include "server/limits/traffic.h"

#include <deque>

#include "tests/server/limits/limited_server.h"
#include "tests/support_guard/raw_call.h"

namespace posewire::test {
namespace {

// Opens a stream, and waits until the server has.
std::unique_ptr<RawCall> OpenStream(const RawChannel& channel) {
  auto call = std::make_unique<RawCall>(channel, "StepStream");
  call->Write(BytesOf(v1::StepRequest(Yaml("{session: match}"))));
  EXPECT_TRUE(call->Read());
  return call;
}

void PrepareMatch(const ServerProcess& server, int characters) {
  const auto client = NewRemoteClient(server.address());
  UploadWalker(*client);
  Match::Create(*client, "match").Step(Walkers(1, characters));
}

TEST(TrafficLimits, CallsPerConnectionSpareOtherConnections) {
  const LimitedServer server("max-calls-per-connection", 4);
  PrepareMatch(server.process(), 1);
  const RawChannel channel = OpenRawChannel(server.process().address());
  std::vector<std::unique_ptr<RawCall>> streams(4);
  for (auto& stream : streams) stream = OpenStream(channel);
  server.ExpectRefusal(CallOnce(channel, "GetServerInfo", ""));
  EXPECT_EQ(Outcome(server.client().GetServerInfo()), "OK");
  streams.pop_back();
  EXPECT_TRUE(Eventually([&] { return CallOnce(channel, "GetServerInfo", "").ok(); }));
}

TEST(TrafficLimits, Calls) {
  const LimitedServer server("max-calls", 4);
  PrepareMatch(server.process(), 1);
  ASSERT_TRUE(Eventually([&] { return server.Metric("posewire_open_calls") == 0; }));
  std::vector<std::unique_ptr<RawCall>> streams(4);
  for (auto& stream : streams) stream = OpenStream(OpenRawChannel(server.process().address()));
  server.ExpectRefusal(server.client().GetServerInfo());
  EXPECT_EQ(Outcome(server.client().CheckHealth()), "OK");
}

TEST(TrafficLimits, ARequestCountsAsWhatItWouldTakeOnceParsed) {
  const LimitedServer server("max-buffered-bytes", 8 << 20);
  v1::StepRequest request;
  for (int i = 0; i < 500'000; ++i) request.add_commands();
  ASSERT_LT(request.ByteSizeLong(), 1 << 20);
  server.ExpectRefusal(
      CallOnce(OpenRawChannel(server.process().address()), "Step", BytesOf(request)));
  EXPECT_EQ(server.Metric("posewire_buffered_bytes"), 0);
}

TEST(TrafficLimits, AConnectionThatStopsReadingIsRefusedAndOthersAreNot) {
  const LimitedServer server("max-buffered-bytes", 4 << 20);
  PrepareMatch(server.process(), 100);
  v1::QueryRequest request = Yaml("{session: match}");
  for (int i = 0; i < 100; ++i) request.add_queries()->mutable_packed_poses();

  const RawChannel deaf = OpenRawChannel(server.process().address());
  auto unread = std::make_unique<RawCall>(deaf, "Query");
  unread->Write(BytesOf(request));
  ASSERT_TRUE(Eventually([&] { return server.Metric("posewire_buffered_bytes") > 1 << 20; }));
  const double unread_bytes = server.Metric("posewire_buffered_bytes");
  server.ExpectRefusal(CallOnce(deaf, "Query", BytesOf(request)));
  EXPECT_EQ(Outcome(server.client().Query(request)), "OK");
  // The server hears that a reply has been read after its reader has it.
  ASSERT_TRUE(Eventually([&] { return server.Metric("posewire_buffered_bytes") == unread_bytes; }));

  // With more such connections than there is room for, the longest unread go.
  std::deque<RawCall> more;
  for (int i = 0; i < 3; ++i) {
    more.emplace_back(OpenRawChannel(server.process().address()), "Query").Write(BytesOf(request));
  }
  ASSERT_TRUE(Eventually([&] { return server.Refusals() == 3; }));
  EXPECT_FALSE(unread->Finish().ok());
  EXPECT_LE(server.Metric("posewire_buffered_bytes"), 4 << 20);
  more.clear();
  EXPECT_TRUE(Eventually([&] { return server.Metric("posewire_buffered_bytes") == 0; }));
}

TEST(TrafficLimits, RequestsHaveAShareAndASmallOneAlwaysHasRoom) {
  Traffic traffic(Limits{.buffered_bytes = 16 * kMebibyte});
  std::deque<Traffic::Ticket> tickets;
  const auto hold = [&](const std::string& peer, uint64_t bytes) {
    Traffic::Ticket& ticket = tickets.emplace_back(traffic, [](const absl::Status&) { FAIL(); });
    Must(ticket.Open(peer, ""));
    return ticket.HoldRequest(bytes).ok();
  };
  EXPECT_FALSE(hold("a", 16 * kMebibyte + 1));
  EXPECT_TRUE(hold("a", 3 * kMebibyte));
  EXPECT_FALSE(hold("a", kMebibyte + 1));
  EXPECT_TRUE(hold("a", kMebibyte));
  EXPECT_FALSE(hold("b", 12 * kMebibyte + 1));
  EXPECT_TRUE(hold("b", 12 * kMebibyte));
  EXPECT_FALSE(hold("c", kMebibyte + 1));
  EXPECT_TRUE(hold("c", kMebibyte));
  EXPECT_TRUE(hold("b", Traffic::kUncountedBytes));
  EXPECT_EQ(traffic.buffered_bytes(), 17 * kMebibyte);
  tickets.clear();
  EXPECT_EQ(traffic.buffered_bytes(), 0);
  EXPECT_EQ(traffic.open_calls(), 0);
}

}  // namespace
}  // namespace posewire::test
