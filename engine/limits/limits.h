// What a server lets its callers use. docs/limits.md explains each limit.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "core/base/limits.h"

namespace posewire {

inline constexpr uint64_t kMebibyte = uint64_t{1} << 20U;
inline constexpr uint64_t kGibibyte = uint64_t{1} << 30U;
// More than any machine has.
inline constexpr uint64_t kBoundlessBytes = uint64_t{1} << 50U;

struct Limits {
  using Member = uint64_t Limits::*;

  // The refusal for passing `limit`, which `what` describes.
  absl::Status Refuse(Member limit, std::string_view field, std::string_view what) const;

  // Refuses an `amount` above the limit, as "`subject` has `amount` `unit`".
  absl::Status Check(Member limit, std::string_view field, std::string_view subject,
                     uint64_t amount, std::string_view unit) const;

  uint64_t message_bytes = 64 * kMebibyte;
  uint64_t watch_request_bytes = 64 << 10;
  uint64_t asset_bytes = kGibibyte;
  uint64_t snapshot_bytes = kGibibyte;
  uint64_t reply_bytes = 256 * kMebibyte;

  // These four start at the most that the core can run.
  uint64_t bones = 4096;
  uint64_t nodes = 4096;
  uint64_t nesting = 16;
  uint64_t expression_length = 4096;

  uint64_t sessions = 10'000;
  uint64_t characters = 100'000;
  uint64_t commands = 1'000'000;
  uint64_t queries = 10'000;
  uint64_t query_work = 100'000'000;
  uint64_t events = 100'000;
  uint64_t history_seconds = 60;
  uint64_t watchers = 1024;
  uint64_t watches_per_token = 8;
  uint64_t recording_bytes = 10 * kGibibyte;

  // A server's program lowers these to suit its machine.
  uint64_t memory_bytes = kBoundlessBytes;
  uint64_t session_memory_bytes = kBoundlessBytes;
  uint64_t working_bytes = kBoundlessBytes;
  uint64_t connections = 65'536;

  uint64_t call_rate = 100'000;
  uint64_t wasted_call_rate = 200;
  uint64_t calls = 65'536;
  uint64_t calls_per_connection = 16'384;
  uint64_t queued_calls = 32'768;
  uint64_t queued_calls_per_session = 1024;
  uint64_t buffered_bytes = kGibibyte;
};

struct LimitSpec {
  // Reads a value such as "4096" or, for bytes, "64MiB".
  absl::StatusOr<uint64_t> Parse(std::string_view text) const;
  bool counts_bytes() const { return id.name.ends_with("-bytes"); }

  LimitName id;
  Limits::Member member;
  // It can be set from 1 to this.
  uint64_t most;
  std::string_view help;
};

std::span<const LimitSpec> AllLimits();
Limits HighestLimits();
const LimitSpec& SpecOf(Limits::Member limit);

}  // namespace posewire
