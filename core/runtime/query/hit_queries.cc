#include "core/runtime/query/hit_queries.h"

#include <algorithm>

#include "core/runtime/base/ranges.h"
#include "core/runtime/query/hit_search.h"

namespace posewire {
namespace {

// Stands for no limit: it is farther than any two points can be apart.
constexpr double kFarthest = 8 * kLargestCoordinate;

MaybeError CheckCast(const CastQuery& query) {
  if (auto error = RangeError("radius", query.radius, 0, kLargestCoordinate)) return error;
  if (auto error = VectorError("origin", query.origin)) return error;
  if (auto error = VectorError("direction", query.direction)) return error;
  if (query.direction == Vec3{})
    return Error{Reason::kInvalidField, "direction", "must not be zero"};
  return RangeError("max_distance", query.max_distance, 0, std::numeric_limits<double>::infinity());
}

// Finds each character's nearest contact under `test(shape)`, which stays in the corridor.
template <typename Query, typename Test>
Result<std::span<const Hit>> FindNearest(const Query& query, const Corridor& path,
                                         QueryContext& context, Test test) {
  const Result<Instant> instant = context.history.Locate(query.tick);
  if (!instant.ok()) return instant.error();
  const QueryContext::PoseTimer timer(context);
  HitSearch search(query.ignore, context);
  search.ForEachNear(*instant, path, [&](const CharacterInstant& target) {
    search.ForEachHitbox(target, path, [&](const Hitbox& hitbox, const PlacedShape& shape) {
      if (const std::optional<Contact> contact = test(shape)) {
        search.Offer(target, hitbox, *contact, contact->distance);
      }
    });
  });
  return search.Finish();
}

}  // namespace

Result<std::span<const Hit>> FindHits(const CastQuery& query, QueryContext& context) {
  if (const MaybeError error = CheckCast(query)) return *error;
  const Vec3& origin = query.origin;
  const Vec3 direction = NormalizedOr(query.direction, {});
  const double length = std::min(query.max_distance, kFarthest);
  const double radius = query.radius;
  return FindNearest(query, {{origin, origin + direction * length}, radius}, context,
                     [&](const PlacedShape& shape) {
                       return radius > 0 ? SweepSphere(shape, origin, direction, radius, length)
                                         : Raycast(shape, origin, direction, length);
                     });
}

Result<std::span<const Hit>> FindHits(const OverlapQuery& query, QueryContext& context) {
  if (const auto error = RangeError("radius", query.radius, 0, kLargestCoordinate)) return *error;
  if (const auto error = VectorError("center", query.center)) return *error;
  return FindNearest(
      query, {{query.center, query.center}, query.radius}, context,
      [&](const PlacedShape& shape) { return OverlapSphere(shape, query.center, query.radius); });
}

}  // namespace posewire
