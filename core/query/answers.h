// The answer to each kind of query. Each takes a checked query, and fails only for what depends on
// the session's state, with a path within the query's own message. Each writes over what `out`
// holds.
#pragma once

#include "core/query/query_context.h"
#include "posewire/v1/query.pb.h"

namespace posewire {

absl::Status Answer(const v1::PoseQuery& query, QueryContext& context, v1::Pose* out);
absl::Status Answer(const v1::CurvesQuery& query, QueryContext& context, v1::CurveValues* out);
absl::Status Answer(const v1::SocketsQuery& query, QueryContext& context,
                    v1::SocketTransforms* out);

absl::Status Answer(const v1::PackedPosesQuery& query, QueryContext& context, v1::PackedPoses* out);

absl::Status Answer(const v1::HitboxesQuery& query, QueryContext& context, v1::HitboxShapes* out);
absl::Status Answer(const v1::RaycastQuery& query, QueryContext& context, v1::Hits* out);
absl::Status Answer(const v1::SphereSweepQuery& query, QueryContext& context, v1::Hits* out);
absl::Status Answer(const v1::OverlapQuery& query, QueryContext& context, v1::Hits* out);

absl::Status Answer(const v1::MeleeSweepQuery& query, QueryContext& context, v1::Hits* out);

}  // namespace posewire
