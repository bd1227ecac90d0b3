#include "client/sdk/remote/retry.h"

#include <grpcpp/channel.h>

#include <algorithm>
#include <random>
#include <thread>
#include <utility>

namespace posewire {
namespace {

// Without a thread that waits on it, gRPC takes up to 5 s to notice that it has connected.
void LetConnect(Connection& connection, std::chrono::milliseconds patience) {
  connection.line()->channel->WaitForConnected(std::chrono::system_clock::now() + patience);
}

}  // namespace

bool Retry::Again(const absl::Status& outcome) {
  if (!absl::IsUnavailable(outcome)) return false;
  if (!connection_.expects_server()) {
    // So that a later call finds a server that has come meanwhile.
    LetConnect(connection_, std::chrono::milliseconds(2));
    return false;
  }
  if (!std::exchange(has_failed_, true)) {
    NoteInterruption();
    // A stream that died while it lay idle is the commonest cause, and needs no wait.
    return true;
  }
  if (waited() >= patience_) {
    // One wait is enough: later calls fail at once, until the server is back.
    if (HasReason(outcome, Reason::kServerUnreachable)) connection_.set_expects_server(false);
    return false;
  }
  BackOff();
  LetConnect(connection_, std::chrono::milliseconds(100));
  return true;
}

void Retry::NoteInterruption() {
  if (!std::exchange(interrupted_, true)) broken_at_ = Clock::now();
}

void Retry::BackOff() {
  constexpr int kMostDoublings = 6;
  const int longest_us = 1500 << std::min(back_offs_++, kMostDoublings);
  std::random_device random;
  std::this_thread::sleep_for(
      std::chrono::microseconds(std::uniform_int_distribution(longest_us / 4, longest_us)(random)));
}

void Retry::Succeed() const {
  const auto& report = connection_.options().on_recovery;
  if ((!interrupted_ && replayed_steps_ == 0) || !report) return;
  report({.session = std::string(session_),
          .pause = Clock::now() - start_,
          .replayed_steps = replayed_steps_});
}

Retry::Clock::duration Retry::waited() const {
  return interrupted_ ? Clock::now() - broken_at_ : Clock::duration::zero();
}

}  // namespace posewire
