// The bones that a watch has chosen, and their poses.
#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "engine/watch/shared_view.h"
#include "posewire/v1/watch.pb.h"

namespace posewire {

// A spectator cannot know which graphs will turn up, so none ends its watch. A graph without the
// LOD gives every bone. A rig gives those of the bones that it has, or else its first.
class WatchedPoses {
 public:
  using PoseBatches = google::protobuf::RepeatedPtrField<v1::PoseBatch>;

  explicit WatchedPoses(const v1::WatchRequest& request);

  // Refuses bones and LODs that none of the session's graphs has, even while it has no characters.
  absl::Status Check(const std::vector<GraphHandle>& graphs) const;

  // At the view's latest tick, in which the characters are all present.
  absl::StatusOr<PoseBatches> Batches(SharedView& view,
                                      const std::vector<uint64_t>& characters) const;
  // For one of those.
  absl::StatusOr<v1::PoseLayout> LayoutOf(const v1::PoseBatch& batch, SharedView& view) const;

 private:
  // For the characters of a batch, with the bones that its graph can give.
  v1::PackedPosesQuery QueryFor(const v1::PoseBatch& batch, const CompiledGraph& graph) const;

  v1::PackedPosesQuery query_;
};

}  // namespace posewire
