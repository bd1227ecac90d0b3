// What a game sends one session, tick after tick, built for any rig.
#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "client/bench/workload.h"
#include "client/import/import.h"
#include "core/runtime/math/vec3.h"

namespace posewire::load {

// Every character plays the benchmarks' layered graph, and has a parameter set at each tick.
class Script {
 public:
  // Players also run about an arena, and at every tick each fires a ray at another, as that one
  // stood 20 to 150 ms ago. The clips' travel becomes root motion, and hitboxes are fitted to the
  // asset, which should come with its meshes.
  static absl::StatusOr<Script> Match(const ImportedRig& asset, int players, double rate);

  // Every tick asks for every character's whole pose.
  static absl::StatusOr<Script> Crowd(const v1::Rig& rig, int characters, double rate,
                                      v1::Encoding encoding = v1::ENCODING_FLOATS);

  const v1::Rig& rig() const { return rig_; }
  const v1::Graph& graph() const { return graph_; }
  int characters() const { return characters_; }
  double rate() const { return rate_; }
  bool is_match() const { return match_; }

  // The step that makes tick 1. It spawns the characters, each at its own phase.
  v1::StepRequest Opening() const;

  // A later step. Vary() turns it into the one that makes a given tick, and allocates nothing.
  const v1::StepRequest& Tick() const { return tick_; }
  void Vary(uint64_t tick, v1::StepRequest& request) const;

 private:
  static absl::StatusOr<Script> Layered(const v1::Rig& rig, int characters, double rate);
  absl::Status MeasureBody();
  // Radians around the player's own circle, and the place there.
  double Bearing(int player, double tick) const;
  Vec3 Place(int player, double tick) const;
  void Aim(int player, uint64_t tick, v1::RaycastQuery& ray) const;

  v1::Rig rig_;
  v1::Graph graph_;
  v1::StepRequest tick_;
  int characters_ = 0;
  double rate_ = 0;
  bool match_ = false;
  // Of the box around the hitboxes' centres. The arena is laid out in these sizes.
  Vec3 body_centre_;
  double body_size_ = 0;
};

// The first command or query of a step that failed, or OK.
absl::Status CheckOutcome(const v1::StepResponse& reply);

// How many of a step's rays hit someone.
int CountHits(const v1::StepResponse& reply);

}  // namespace posewire::load
