#include "engine/limits/limits.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/names.h"

namespace posewire {
namespace {

// Protobuf parses nothing larger.
constexpr uint64_t kLargestMessage = 2 * kGibibyte - 1;
constexpr uint64_t kMillion = 1'000'000;

constexpr auto kSpecs = std::to_array<LimitSpec>({
    {{"max-message-bytes", Reason::kMessageTooLarge},
     &Limits::message_bytes,
     kLargestMessage,
     "One request"},
    {{"max-watch-request-bytes", Reason::kMessageTooLarge},
     &Limits::watch_request_bytes,
     kLargestMessage,
     "One request to watch"},
    {{"max-asset-bytes", Reason::kUploadTooLarge},
     &Limits::asset_bytes,
     kLargestMessage,
     "A serialised rig or graph"},
    {{"max-snapshot-bytes", Reason::kUploadTooLarge},
     &Limits::snapshot_bytes,
     kLargestMessage,
     "A snapshot to restore"},
    {kReplyBytesLimit, &Limits::reply_bytes, kGibibyte, "The answers to one call's queries"},
    {{"max-bones", Reason::kTooManyBones}, &Limits::bones, Limits().bones, "Bones in a rig"},
    {{"max-nodes", Reason::kTooManyNodes}, &Limits::nodes, Limits().nodes, "Nodes in a graph"},
    {{"max-nesting", Reason::kNestedTooDeeply},
     &Limits::nesting,
     Limits().nesting,
     "State machines inside one another"},
    {{"max-expression-length", Reason::kExpressionTooLong},
     &Limits::expression_length,
     Limits().expression_length,
     "Characters in an expression"},
    {{"max-sessions", Reason::kTooManySessions},
     &Limits::sessions,
     kMillion,
     "Sessions on this server"},
    {kCharactersLimit, &Limits::characters, kMillion, "Characters in a session"},
    {kCommandsLimit, &Limits::commands, 10 * kMillion, "Commands in a step"},
    {kQueriesLimit, &Limits::queries, kMillion, "Queries in a step or a call"},
    {kQueryWorkLimit, &Limits::query_work, kMillion* kMillion,
     "The work of one call's queries, in units of about 10 ns"},
    {{"max-events", Reason::kTooManyEvents}, &Limits::events, 10 * kMillion, "Events in a step"},
    {{"max-history-seconds", Reason::kHistoryTooLong},
     &Limits::history_seconds,
     Limits().history_seconds,
     "A session's history"},
    {{"max-watchers", Reason::kTooManyWatchers},
     &Limits::watchers,
     kMillion,
     "Watches of a session"},
    {{"max-watches-per-token", Reason::kTooManyWatchers},
     &Limits::watches_per_token,
     kMillion,
     "Watches that one watch token keeps open"},
    {{"max-recording-bytes", Reason::kStoreFull},
     &Limits::recording_bytes,
     kBoundlessBytes,
     "All recordings in the data directory together"},
    {{"max-memory-bytes", Reason::kMemoryFull},
     &Limits::memory_bytes,
     kBoundlessBytes,
     "Rigs, graphs, sessions and uploads together; default: 60% of the memory at hand"},
    {{"max-session-memory-bytes", Reason::kSessionTooLarge},
     &Limits::session_memory_bytes,
     kBoundlessBytes,
     "One session with its history; default: an eighth of --max-memory-bytes"},
    {kWorkingBytesLimit, &Limits::working_bytes, kBoundlessBytes,
     "Commands and answers of the calls that are running; default: 15% of the memory at hand"},
    {{"max-connections", Reason::kTooManyCalls},
     &Limits::connections,
     kMillion,
     "Open connections; default: one for each 512 KiB of the memory at hand"},
    {{"max-call-rate", Reason::kTooManyCalls},
     &Limits::call_rate,
     1000 * kMillion,
     "Calls that one address starts in a second"},
    {{"max-wasted-call-rate", Reason::kTooManyCalls},
     &Limits::wasted_call_rate,
     1000 * kMillion,
     "Those of them that it cancels unanswered, or that are turned away"},
    {{"max-calls", Reason::kTooManyCalls}, &Limits::calls, 10 * kMillion, "Open calls and streams"},
    {{"max-calls-per-connection", Reason::kTooManyCalls},
     &Limits::calls_per_connection,
     10 * kMillion,
     "The same, of one connection"},
    {kQueuedCallsLimit, &Limits::queued_calls, 10 * kMillion, "Requests that wait for their turn"},
    {kQueuedCallsPerSessionLimit, &Limits::queued_calls_per_session, 10 * kMillion,
     "The same, of one session"},
    {{"max-buffered-bytes", Reason::kBuffersFull},
     &Limits::buffered_bytes,
     kBoundlessBytes,
     "Unanswered requests and unread replies; default: 15% of the memory at hand"},
});
static_assert(kSpecs.size() * sizeof(uint64_t) == sizeof(Limits), "Each limit needs a line.");

constexpr auto kByteUnits = std::to_array<std::pair<std::string_view, uint64_t>>(
    {{"KiB", 1024}, {"MiB", kMebibyte}, {"GiB", kGibibyte}});

}  // namespace

absl::Status Limits::Refuse(Member limit, std::string_view field, std::string_view what) const {
  return PastLimit(SpecOf(limit).id, this->*limit, field, what);
}

absl::Status Limits::Check(Member limit, std::string_view field, std::string_view subject,
                           uint64_t amount, std::string_view unit) const {
  if (amount <= this->*limit) return absl::OkStatus();
  return Refuse(limit, field,
                absl::StrCat(std::string(subject), " has ", amount, " ", std::string(unit)));
}

absl::StatusOr<uint64_t> LimitSpec::Parse(std::string_view text) const {
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const std::string_view suffix(end, text.end());
  uint64_t unit = suffix.empty() ? 1 : 0;
  for (const auto& [name, bytes] : kByteUnits) {
    if (counts_bytes() && suffix == name) unit = bytes;
  }
  if (error == std::errc() && unit > 0 && number > 0 && number <= most / unit) return number * unit;
  return absl::InvalidArgumentError(
      absl::StrCat(Quoted(text), " is not a whole number from 1 to ", most,
                   counts_bytes() ? ", which KiB, MiB or GiB may follow" : ""));
}

std::span<const LimitSpec> AllLimits() { return kSpecs; }

Limits HighestLimits() {
  Limits limits;
  for (const LimitSpec& spec : kSpecs) limits.*spec.member = spec.most;
  return limits;
}

const LimitSpec& SpecOf(Limits::Member limit) {
  return *std::ranges::find(kSpecs, limit, &LimitSpec::member);
}

}  // namespace posewire
