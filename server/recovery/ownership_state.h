// The life of this server's hold on one session, from making or claiming it to dropping it.
#pragma once

#include <cstdint>
#include <optional>

namespace posewire {

enum class OwnershipState : uint8_t {
  // It may change at any moment, so a checkpoint may be behind it.
  kActive,
  // It does not change before the store has a new epoch, so a checkpoint is its latest state.
  kAtRest,
  // It refuses calls, while its last checkpoint is being written or may have been.
  kReleasing,
  // The rest are final: the session has left this server's memory.
  kReleased,
  // Another server owns it, and may be writing its recording.
  kFenced,
  kDeleted,
  // The server stopped without storing it, so its lease will lapse.
  kAbandoned,
};

enum class OwnershipEvent : uint8_t {
  // Its epoch has risen, for a writer that attaches or for another caller's change.
  kActivated,
  // Its writer has left, or it was loaded at its latest state; and it has no clock.
  kWentIdle,
  kReleaseBegan,
  kReleaseStored,
  // The store is known not to have the release, and will never take it.
  kReleaseFailed,
  kReleaseFailedAtShutdown,
  // The store has a later epoch or another owner.
  kClaimedElsewhere,
  // The store has its deletion on record. One that the store merely lacks is written back.
  kDeletedElsewhere,
  // By a caller, or by expiry.
  kDeleted,
};

// The state after the event; nothing if the event cannot happen in this state.
constexpr std::optional<OwnershipState> NextState(OwnershipState state, OwnershipEvent event) {
  using enum OwnershipState;
  constexpr std::nullopt_t kNo = std::nullopt;
  // clang-format off
  constexpr std::optional<OwnershipState> kTable[][3] = {
      //                              kActive     kAtRest     kReleasing
      /* kActivated */               {kActive,    kActive,    kNo},
      /* kWentIdle */                {kAtRest,    kAtRest,    kNo},
      /* kReleaseBegan */            {kReleasing, kReleasing, kNo},
      /* kReleaseStored */           {kNo,        kNo,        kReleased},
      /* kReleaseFailed */           {kNo,        kNo,        kActive},
      /* kReleaseFailedAtShutdown */ {kNo,        kNo,        kAbandoned},
      /* kClaimedElsewhere */        {kFenced,    kFenced,    kFenced},
      /* kDeletedElsewhere */        {kDeleted,   kDeleted,   kDeleted},
      /* kDeleted */                 {kDeleted,   kDeleted,   kDeleted},
  };
  // clang-format on
  return state > kReleasing ? kNo : kTable[static_cast<int>(event)][static_cast<int>(state)];
}

}  // namespace posewire
