// Running a recording again.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "posewire/v1/session.pb.h"

namespace posewire {

struct ReplayOptions {
  // If set, gets each step once its hash is compared, with its recorded queries answered again.
  std::function<void(const v1::StepRequest& request, const v1::StepResponse& reply)> on_step;
  // If set, is told after each step how much of the file has been read.
  std::function<void(uint64_t done, uint64_t total)> on_progress;
};

struct ReplaySummary {
  // The name of the session that was recorded.
  std::string session;
  uint64_t steps = 0;
  uint64_t first_tick = 0;
  uint64_t last_tick = 0;
  // After the last step.
  std::string hash;
  // False if the file ends between two steps without its end mark: the recording was still being
  // made, or its server was killed.
  bool finished = false;
  // Set if a release of this earlier behaviour version recorded any of it. Those steps are applied
  // by this release's rules, so their hashes need not match.
  std::optional<uint32_t> earlier_behavior_version;
  // The first of those steps' ticks whose hash does not.
  std::optional<uint64_t> first_differing_tick;
};

// Applies every step of the recording, and compares each hash with the recorded one. Fails with
// DATA_LOSS for the reason REPLAY_DIVERGED, naming the tick, at the first of this behaviour version
// that differs. A damaged, cut-off or newer file fails with its reason.
absl::StatusOr<ReplaySummary> Replay(const std::filesystem::path& recording,
                                     const ReplayOptions& options = {});

}  // namespace posewire
