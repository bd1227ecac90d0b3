// The answer to each kind of query. Each takes a query whose form is checked, and fails for its
// numbers or for the session's state, with a path within the query's own message. Each writes over
// what `out` holds.
#pragma once

#include "core/messages/query/reply_context.h"
#include "posewire/v1/query.pb.h"

namespace posewire {

absl::Status Answer(const v1::PoseQuery& query, ReplyContext& context, v1::Pose* out);
absl::Status Answer(const v1::CurvesQuery& query, ReplyContext& context, v1::CurveValues* out);
absl::Status Answer(const v1::SocketsQuery& query, ReplyContext& context,
                    v1::SocketTransforms* out);

absl::Status Answer(const v1::PackedPosesQuery& query, ReplyContext& context, v1::PackedPoses* out);

absl::Status Answer(const v1::HitboxesQuery& query, ReplyContext& context, v1::HitboxShapes* out);
absl::Status Answer(const v1::RaycastQuery& query, ReplyContext& context, v1::Hits* out);
absl::Status Answer(const v1::SphereSweepQuery& query, ReplyContext& context, v1::Hits* out);
absl::Status Answer(const v1::OverlapQuery& query, ReplyContext& context, v1::Hits* out);

absl::Status Answer(const v1::MeleeSweepQuery& query, ReplyContext& context, v1::Hits* out);

absl::Status Answer(const v1::PosePacketQuery& query, ReplyContext& context, v1::PosePacket* out);
absl::Status Answer(const v1::CharacterStateQuery& query, ReplyContext& context,
                    v1::CharacterState* out);

}  // namespace posewire
