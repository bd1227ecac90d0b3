// noisy-client PORT flood|resets|oversized|deaf: misbehaves towards a test's server on loopback,
// which has the sessions `noisy` and `match`, until it is killed or two minutes have passed.
#include <unistd.h>

#include <deque>
#include <iostream>
#include <string>

#include "tests/support_guard/raw_call.h"
#include "tests/support_server/match.h"

namespace posewire::test {
namespace {

constexpr unsigned kLongestSeconds = 120;

std::string StepWithPoses(int copies) {
  // With the hash, a step takes longer to make than to ask for, on any machine.
  v1::StepRequest step = Yaml("{session: noisy, dt: 0.01, want_hash: true}");
  for (int i = 0; i < copies; ++i) step.add_queries()->mutable_packed_poses();
  return step.SerializeAsString();
}

// Rounds of 3,000 calls at once: steps of a crowd, and calls that belong to no session.
[[noreturn]] void Flood(const RawChannel& channel) {
  const std::string step = StepWithPoses(0);
  const std::string graph =
      v1::GetGraphRequest(Yaml("{graph: walker, want_source: true}")).SerializeAsString();
  while (true) {
    std::deque<RawCall> calls;
    for (int i = 0; i < 1000; ++i) {
      calls.emplace_back(channel, "Step").Write(step);
      calls.emplace_back(channel, "Step").Write(step);
      calls.emplace_back(channel, "GetGraph").Write(graph);
    }
    // The rest are abandoned.
    calls[3].Finish().IgnoreError();
  }
}

// Streams of steps, each cancelled as soon as it has been opened.
[[noreturn]] void Reset(const RawChannel& channel) {
  while (true) RawCall(channel, "StepStream").Cancel();
}

// In turn: too many bytes, too many commands, and too large an upload.
[[noreturn]] void SendOversized(const RawChannel& channel) {
  const std::string huge((64 << 20) + 1, 'x');
  v1::StepRequest step = Yaml("{session: noisy}");
  for (int i = 0; i <= 1'000'000; ++i) step.add_commands();
  const std::string commands = step.SerializeAsString();
  const std::string upload =
      v1::UploadRigRequest(Yaml("{chunk: {total_size: 2000000000}}")).SerializeAsString();
  while (true) {
    CallOnce(channel, "Step", huge).IgnoreError();
    CallOnce(channel, "Step", commands).IgnoreError();
    CallOnce(channel, "UploadRig", upload).IgnoreError();
  }
}

// Watches both sessions and asks for large replies, and reads none of it.
[[noreturn]] void StopReading(const RawChannel& channel) {
  std::deque<RawCall> watches;
  for (const std::string session : {"match", "noisy"}) {
    const v1::WatchRequest watch = Yaml("{session: " + session + ", encoding: matrices}");
    for (int i = 0; i < 32; ++i) {
      watches.emplace_back(channel, "Watch").Write(watch.SerializeAsString());
    }
  }
  const std::string step = StepWithPoses(4);
  std::deque<RawCall> unread;
  while (true) {
    unread.emplace_back(channel, "StepStream").Write(step);
    if (unread.size() > 1000) unread.pop_front();
    usleep(10'000);
  }
}

}  // namespace
}  // namespace posewire::test

int main(int argc, char** argv) try {
  namespace test = posewire::test;
  if (argc != 3) return 2;
  alarm(test::kLongestSeconds);
  const test::RawChannel channel = test::OpenRawChannel(std::string("127.0.0.1:") + argv[1]);
  const std::string kind = argv[2];
  if (kind == "flood") test::Flood(channel);
  if (kind == "resets") test::Reset(channel);
  if (kind == "oversized") test::SendOversized(channel);
  if (kind == "deaf") test::StopReading(channel);
  return 2;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
