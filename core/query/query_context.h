// What the answers to one batch of queries share.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/base/clock.h"
#include "core/base/executor.h"
#include "core/pose/curves.h"
#include "core/query/bone_poser.h"

namespace posewire {

using Names = google::protobuf::RepeatedPtrField<std::string>;

// A hit before it is written.
struct FoundHit {
  uint64_t character = 0;
  const CompiledGraph* graph = nullptr;
  const Hitbox* hitbox = nullptr;
  Contact contact;
  double order = 0;  // Its distance, or for a melee sweep its tick.
};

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
  std::vector<int> selected;
  std::vector<int> attached_bones;
  std::vector<const Appearance*> appearances;
  std::vector<uint32_t> graphs;
  std::vector<const Appearance*> batch;
  std::vector<std::unique_ptr<CrowdScratch>> crowd;  // By part.
  std::vector<float> floats;
  std::vector<uint64_t> ignored;
  std::vector<FoundHit> hits;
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

  // The instant of a query that has a `tick`.
  template <typename Query>
  absl::StatusOr<Instant> Locate(const Query& query) const {
    return history.Locate(query.has_tick() ? std::optional(query.tick()) : std::nullopt);
  }

  // Takes room in the reply, or fails with RESOURCE_EXHAUSTED.
  absl::Status Reserve(size_t bytes);

  // The named items of a table, or without names all of them. Lasts until the next selection.
  absl::StatusOr<std::span<const int>> Select(const NameTable& table, std::string_view noun,
                                              std::string_view field, const Names& names);

  // The bones that a pose query asks for, likewise.
  absl::StatusOr<std::span<const int>> SelectBones(const CompiledGraph& graph, const Names& bones,
                                                   const std::string& lod);

  const History& history;
  QueryScratch& scratch;
  size_t reply_limit = 0;
  Executor* executor = nullptr;
  NanoClock clock = nullptr;
  size_t reply_bytes = 0;
  int64_t pose_ns = 0;
  double melee_samples = 0;
};

// NOT_FOUND, for a name that one character's graph lacks.
absl::Status NotInGraph(std::string_view field, std::string_view noun, std::string_view name,
                        const NameTable& table);

}  // namespace posewire
