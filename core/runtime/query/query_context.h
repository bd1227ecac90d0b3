// What the answers to one batch of queries share.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/runtime/base/clock.h"
#include "core/runtime/base/executor.h"
#include "core/runtime/pose/curves.h"
#include "core/runtime/query/bone_poser.h"
#include "core/runtime/query/character_tree.h"
#include "core/runtime/query/work_meter.h"

namespace posewire {

// A character's nearest or earliest contact.
struct Hit {
  uint64_t character() const { return target.character_frame->id; }

  CharacterInstant target;  // As it was hit.
  const Hitbox* hitbox = nullptr;
  Contact contact;
  double order = 0;  // Its distance, or for a melee sweep its tick.
};

// The work of posing a character once, in a WorkMeter's units.
inline uint64_t PoseWork(const Frame& frame, const CharacterFrame& character_frame) {
  const uint64_t blocks = frame.GraphOf(character_frame).poses.rest.size();
  return (character_frame.op_count + uint64_t{2}) * (2 * blocks + 8);
}
inline uint64_t PoseWork(const CharacterInstant& character) {
  const uint64_t first = PoseWork(*character.instant.frame, *character.character_frame);
  if (character.next == nullptr) return first;
  return first + PoseWork(*character.instant.next, *character.next);
}

// What one thread needs to pose its part of a crowd.
struct alignas(64) CrowdScratch {
  BonePoser bones;
  std::vector<PoseTask> tasks;
};

// Reused from batch to batch, so that a warm one allocates nothing.
struct QueryScratch {
  // Of what grows with a crowd or a rig.
  size_t MemoryBytes() const;

  BonePoser bones;
  CurveEvaluator curves;
  std::vector<int> socket_bones;
  std::vector<std::unique_ptr<CrowdScratch>> crowd;  // By part.
  CharacterTrees trees;
  std::vector<uint32_t> near;
  std::vector<uint64_t> ignored;
  std::vector<Hit> hits;
  std::vector<const std::string*> window_names;
};

struct QueryContext {
  // Counts the time until it goes as posing. Does nothing without a clock.
  class PoseTimer {
   public:
    explicit PoseTimer(QueryContext& context)
        : context_(context), start_(context.clock != nullptr ? context.clock() : 0) {}
    PoseTimer(const PoseTimer&) = delete;
    PoseTimer& operator=(const PoseTimer&) = delete;
    ~PoseTimer() {
      if (context_.clock != nullptr) context_.pose_ns += context_.clock() - start_;
    }

   private:
    QueryContext& context_;
    int64_t start_;
  };

  const History& history;
  QueryScratch& scratch;
  Executor* executor = nullptr;
  NanoClock clock = nullptr;
  int64_t pose_ns = 0;
  double melee_samples = 0;
  WorkMeter work{};
};

}  // namespace posewire
