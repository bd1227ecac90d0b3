// The work that benchmarks measure, built for any rig.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "posewire/v1/graph.pb.h"
#include "posewire/v1/rig.pb.h"
#include "posewire/v1/session.pb.h"

namespace posewire::bench {

inline constexpr double kTickSeconds = 1.0 / 60;

enum class WorkloadKind : uint8_t {
  kClip,      // One clip, posed.
  kLayered,   // Three synced clips, a masked layer and an additive layer, posed.
  kRewind,    // The same, posed at a random past tick.
  kUpdate,    // The same, with no pose asked for.
  kInertial,  // The same, posed, with every character starting an inertial transition at each step.
};

// By WorkloadKind.
inline constexpr std::array<const char*, 5> kWorkloadNames = {"clip", "layered", "rewind", "update",
                                                              "inertial"};

// The weights of the two layers.
inline constexpr double kMaskWeight = 0.7;
inline constexpr double kAdditiveWeight = 0.5;

// In [0, 1), the same for the same two numbers.
double Scatter(uint64_t a, uint64_t b);

struct Workload {
  // The first step. It spawns characters 1 to `characters`, and leaves each at its own phase.
  static v1::StepRequest Opening(int characters);

  // A measured step, which gives every character a command. Vary() changes it for each use.
  v1::StepRequest Tick(int characters) const;
  void Vary(uint64_t next_tick, uint64_t oldest_tick, v1::StepRequest& tick) const;

  WorkloadKind kind = WorkloadKind::kClip;
  v1::Graph graph;
  // Indices into the rig's clips: three for locomotion, the masked one, and the additive one's
  // source.
  std::array<int, 5> clips{};
  int mask_bone = 0;
};

// Fails if the rig has no clip that lasts.
absl::StatusOr<Workload> MakeWorkload(const v1::Rig& rig, WorkloadKind kind);

}  // namespace posewire::bench
