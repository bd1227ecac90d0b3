// Refusals that name the limit that was passed. docs/limits.md lists them all.
#pragma once

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "core/runtime/base/reason.h"

namespace posewire {

struct LimitName {
  // As in `Error.limit`, and the server's flag.
  std::string_view name;
  Reason reason;
};

// Those that a session enforces by itself.
inline constexpr LimitName kCharactersLimit = {"max-characters", Reason::kTooManyCharacters};
inline constexpr LimitName kCommandsLimit = {"max-commands", Reason::kTooManyCommands};
inline constexpr LimitName kQueriesLimit = {"max-queries", Reason::kTooManyQueries};
inline constexpr LimitName kReplyBytesLimit = {"max-reply-bytes", Reason::kReplyTooLarge};
inline constexpr LimitName kQueryWorkLimit = {"max-query-work", Reason::kTooManyQueries};
inline constexpr LimitName kWorkingBytesLimit = {"max-working-bytes", Reason::kMemoryFull};

// Those of the queues in front of sessions.
inline constexpr LimitName kQueuedCallsLimit = {"max-queued-calls", Reason::kQueueFull};
inline constexpr LimitName kQueuedCallsPerSessionLimit = {"max-queued-calls-per-session",
                                                          Reason::kQueueFull};

// RESOURCE_EXHAUSTED, reading "`what`; the limit NAME is `most`".
absl::Status PastLimit(const LimitName& limit, uint64_t most, std::string_view field,
                       std::string_view what);

}  // namespace posewire
