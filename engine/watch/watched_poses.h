// The characters and bones that a watch has chosen, and their poses.
#pragma once

#include "absl/status/statusor.h"
#include "core/messages/session/message_session.h"
#include "posewire/v1/watch.pb.h"

namespace posewire {

// A spectator cannot know which graphs will turn up, so none ends its watch. A graph without the
// LOD gives every bone. A rig gives those of the bones that it has, or else its first.
class WatchedPoses {
 public:
  using PoseBatches = google::protobuf::RepeatedPtrField<v1::PoseBatch>;

  explicit WatchedPoses(const v1::WatchRequest& request);

  // Refuses bones and LODs that none of the session's graphs has, even while it has no characters.
  absl::Status Check(const MessageSession& session) const;

  // In rising order; none stands for everyone.
  const google::protobuf::RepeatedField<uint64_t>& characters() const {
    return query_.characters();
  }

  // At the session's latest tick.
  absl::StatusOr<PoseBatches> Batches(MessageSession& session) const;
  // For one of those.
  absl::StatusOr<v1::PoseLayout> LayoutOf(const v1::PoseBatch& batch,
                                          MessageSession& session) const;

 private:
  // For the characters of a batch, with the bones that its graph can give.
  v1::PackedPosesQuery QueryFor(const v1::PoseBatch& batch, const CompiledGraph& graph) const;

  v1::PackedPosesQuery query_;
};

}  // namespace posewire
