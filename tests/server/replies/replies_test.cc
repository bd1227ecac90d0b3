#include <algorithm>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "server/replies/reply_pool.h"
#include "server/replies/shared_bytes.h"

namespace posewire {
namespace {

std::string& AddPoses(v1::StepResponse& reply, size_t size) {
  std::string& data = *reply.add_results()->mutable_packed_poses()->add_batches()->mutable_data();
  data.resize(size);
  return data;
}

std::vector<grpc::Slice> SlicesOf(const grpc::ByteBuffer& bytes) {
  std::vector<grpc::Slice> slices;
  EXPECT_TRUE(bytes.Dump(&slices).ok());
  return slices;
}

TEST(SerialiseShared, GivesProtobufsOwnBytesForFieldsOfAnySize) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    const auto reply = std::make_shared<v1::StepResponse>();
    for (int part = 0; part < round % 12; ++part) {
      std::ranges::generate(AddPoses(*reply, random() % (1U << (random() % 16))),
                            [&] { return static_cast<char>(random()); });
      for (auto events = random() % 60; events > 0; --events) {
        reply->add_events()->set_name(std::string(random() % 200, 'e'));
      }
      reply->set_dropped_events(random());
    }
    grpc::ByteBuffer bytes;
    ASSERT_TRUE(SerialiseShared(reply, &bytes));
    std::string joined;
    for (const grpc::Slice& slice : SlicesOf(bytes)) joined.append(slice.begin(), slice.end());
    ASSERT_EQ(joined, reply->SerializeAsString()) << round;
  }
}

TEST(SerialiseShared, PointsIntoPosesAndKeepsTheirReplyFromThePoolMeanwhile) {
  const auto pool = std::make_shared<ReplyPool>(1 << 20);
  std::shared_ptr<v1::StepResponse> reply = pool->Take();
  const void* poses = AddPoses(*reply, 100'000).data();
  grpc::ByteBuffer bytes;
  ASSERT_TRUE(SerialiseShared(reply, &bytes));
  reply.reset();
  std::vector<grpc::Slice> in_flight = SlicesOf(bytes);
  bytes.Clear();
  EXPECT_EQ(in_flight.back().begin(), poses);
  const std::shared_ptr<v1::StepResponse> other = pool->Take();
  EXPECT_EQ(other->results_size(), 0);

  in_flight.clear();
  EXPECT_EQ(pool->Take()->results(0).packed_poses().batches(0).data().data(), poses);
}

TEST(ReplyPool, AFewPosesInALargeBufferAreNotWorthSendingFromIt) {
  v1::StepResponse reply;
  std::string& poses = AddPoses(reply, 100'000);
  EXPECT_TRUE(FillsItsBuffers(reply));
  poses.resize(10'000);
  EXPECT_FALSE(FillsItsBuffers(reply));
}

TEST(ReplyPool, KeepsNoMoreThanItsBound) {
  const auto pool = std::make_shared<ReplyPool>(250'000);
  std::vector<std::shared_ptr<v1::StepResponse>> replies;
  for (int i = 0; i < 4; ++i) AddPoses(*replies.emplace_back(pool->Take()), 100'000);
  replies.clear();
  int reused = 0;
  for (int i = 0; i < 4; ++i) reused += replies.emplace_back(pool->Take())->results_size();
  EXPECT_EQ(reused, 2);
}

}  // namespace
}  // namespace posewire
