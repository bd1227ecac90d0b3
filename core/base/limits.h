// Refusals that name the limit that was passed. docs/limits.md lists them all.
#pragma once

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"

namespace posewire {

struct LimitName {
  // As in `Error.limit`, and the server's flag.
  std::string_view name;
  std::string_view reason;
};

// Those that a session enforces by itself.
inline constexpr LimitName kCharactersLimit = {"max-characters", "TOO_MANY_CHARACTERS"};
inline constexpr LimitName kCommandsLimit = {"max-commands", "TOO_MANY_COMMANDS"};
inline constexpr LimitName kQueriesLimit = {"max-queries", "TOO_MANY_QUERIES"};
inline constexpr LimitName kReplyBytesLimit = {"max-reply-bytes", "REPLY_TOO_LARGE"};

// Those of the queues in front of sessions.
inline constexpr LimitName kQueuedCallsLimit = {"max-queued-calls", "QUEUE_FULL"};
inline constexpr LimitName kQueuedCallsPerSessionLimit = {"max-queued-calls-per-session",
                                                          "QUEUE_FULL"};

// RESOURCE_EXHAUSTED, reading "`what`; the limit NAME is `most`".
absl::Status PastLimit(const LimitName& limit, uint64_t most, std::string_view field,
                       std::string_view what);

}  // namespace posewire
