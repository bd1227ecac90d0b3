// Finding where two runs of a session part.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "absl/status/statusor.h"

namespace posewire {

struct Divergence {
  uint64_t tick = 0;
  // Absent if it concerns the session as a whole, such as its time or its last tick.
  std::optional<uint64_t> character;
  // A node's id; empty for the character's own fields, parameters, variables and montages.
  std::string node;
  std::string field;
  // The two values, as text.
  std::string left;
  std::string right;
  // Set if the node, field and values are those of this later tick. A snapshot without rollback
  // holds only poses for the ticks before its last.
  std::optional<uint64_t> as_of_tick;
};

// Such as `tick 12, character 3, node "walk", field "time": 0.25 against 0.3`.
std::string Describe(const Divergence& difference);

// The first difference between two recordings or two snapshots, or nothing if they agree.
// Recordings are compared over the ticks that both have, as each tick stood after any rollback;
// snapshots over the history that both hold. If those agree, a different last tick is still a
// difference. That two runs had different graphs, or that two recordings are of different behaviour
// versions, is reported only if nothing else differs. A failure names the file at fault.
absl::StatusOr<std::optional<Divergence>> DiffFiles(const std::filesystem::path& left,
                                                    const std::filesystem::path& right);

}  // namespace posewire
