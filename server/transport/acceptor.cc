#include "server/transport/acceptor.h"

#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "common/thread.h"

namespace posewire {
namespace {

using std::chrono::milliseconds;

// Room that is made sooner than this was never lacking.
constexpr milliseconds kFullAfter(100);
constexpr milliseconds kShortWait(20);
constexpr milliseconds kLongWait(1000);

}  // namespace

Acceptor::Acceptor(std::vector<Descriptor> listeners, ConnectionTable& table, Callbacks callbacks)
    : listeners_(std::move(listeners)),
      table_(table),
      callbacks_(std::move(callbacks)),
      wake_(eventfd(0, EFD_CLOEXEC)) {}

Acceptor::~Acceptor() {
  stopping_ = true;
  eventfd_write(wake_.number(), 1);
  if (thread_.joinable()) thread_.join();
}

absl::Status Acceptor::Start() {
  return StartThread(thread_, [this] { Run(); });
}

void Acceptor::Run() {
  // When it last had room, and nobody waiting for it.
  Clock::time_point caught_up = Clock::now();
  bool full = false;
  while (!stopping_) {
    const Round round = AcceptOne();
    ServeThoseDue();
    if (round == Round::kNobodyWaits) {
      if (std::exchange(full, false)) callbacks_.on_full(false);
      Wait(paused_.empty() ? kLongWait : kShortWait, /*for_connection=*/true);
      caught_up = Clock::now();
    } else if (round == Round::kNoRoom) {
      const auto behind = std::chrono::ceil<milliseconds>(Clock::now() - caught_up);
      if (behind > kFullAfter && !std::exchange(full, true)) callbacks_.on_full(true);
      Wait(std::clamp(behind / 4, milliseconds(1), kShortWait), /*for_connection=*/false);
    }
  }
}

Acceptor::Round Acceptor::AcceptOne() {
  const Clock::time_point now = Clock::now();
  const ConnectionTable::Room room = table_.FindRoom(now);
  if (room == ConnectionTable::Room::kNone) return Round::kNoRoom;
  if (room == ConnectionTable::Room::kHeldByIdle) {
    if (!Wait({}, /*for_connection=*/true)) return Round::kNobodyWaits;
    table_.EvictIdle(now);
    return Round::kNoRoom;
  }
  for (size_t tried = 0; tried < listeners_.size(); ++tried) {
    std::optional<Accepted> accepted = Accept(listeners_[next_listener_++ % listeners_.size()]);
    if (accepted) {
      const Clock::time_point due = table_.Add(*accepted, now);
      paused_.emplace(due, std::move(accepted->socket));
      return Round::kAccepted;
    }
    // Any other error is that of one connection, which has gone.
    if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM) {
      return Round::kNoRoom;
    }
  }
  return Round::kNobodyWaits;
}

void Acceptor::ServeThoseDue() {
  while (!paused_.empty() && paused_.begin()->first <= Clock::now()) {
    callbacks_.serve(std::move(paused_.extract(paused_.begin()).mapped()));
  }
}

bool Acceptor::Wait(milliseconds time, bool for_connection) const {
  std::vector<pollfd> watched = {{wake_.number(), POLLIN, 0}};
  for (const Descriptor& listener : listeners_) {
    if (for_connection) watched.push_back({listener.number(), POLLIN, 0});
  }
  return poll(watched.data(), watched.size(), static_cast<int>(time.count())) != 0;
}

}  // namespace posewire
