// Hitbox shapes, raycasts, sphere sweeps and overlaps, each at one instant.

#include <algorithm>
#include <limits>

#include "core/base/messages.h"
#include "core/query/answers.h"
#include "core/query/hit_search.h"

namespace posewire {
namespace {

// Stands for no limit: it is farther than any two points can be apart.
constexpr double kFarthest = 8 * kLargestCoordinate;

// Finds each character's nearest contact under `test(shape)`, which stays in the corridor.
template <typename Query, typename Test>
absl::Status FindNearest(const Query& query, const Corridor& path, QueryContext& context,
                         v1::Hits* out, Test test) {
  POSEWIRE_ASSIGN_OR_RETURN(const Instant instant, context.Locate(query));
  HitSearch search(query.ignore(), context);
  {
    const QueryContext::PoseTimer timer(context);
    search.ForEachNear(instant, path, [&](const Subject& subject) {
      search.ForEachHitbox(subject, path, [&](const Hitbox& hitbox, const PlacedShape& shape) {
        if (const std::optional<Contact> contact = test(shape)) {
          search.Offer(subject, hitbox, *contact, contact->distance);
        }
      });
    });
  }
  return search.Write(/*order_is_tick=*/false, out);
}

template <typename Query>
absl::Status Cast(const Query& query, double radius, QueryContext& context, v1::Hits* out) {
  const Vec3 origin = ToVec3(query.origin());
  const Vec3 direction = NormalizedOr(ToVec3(query.direction()), {});
  const double length =
      query.has_max_distance() ? std::min(query.max_distance(), kFarthest) : kFarthest;
  return FindNearest(query, {{origin, origin + direction * length}, radius}, context, out,
                     [&](const PlacedShape& shape) {
                       return radius > 0 ? SweepSphere(shape, origin, direction, radius, length)
                                         : Raycast(shape, origin, direction, length);
                     });
}

void WriteShape(const PlacedShape& placed, v1::HitboxShape* out) {
  const auto& [shape, transform] = placed;
  Write(transform.position, out->mutable_position());
  out->clear_axes();
  for (const Vec3& axis : {transform.x, transform.y, transform.z}) Write(axis, out->add_axes());
  switch (shape.kind) {
    case Shape::Kind::kSphere:
      out->mutable_sphere()->set_radius(static_cast<float>(shape.radius));
      break;
    case Shape::Kind::kCapsule:
      Write(shape.extent, out->mutable_capsule()->mutable_half_segment());
      out->mutable_capsule()->set_radius(static_cast<float>(shape.radius));
      break;
    case Shape::Kind::kBox:
      Write(shape.extent, out->mutable_box()->mutable_half_extents());
      break;
  }
}

}  // namespace

absl::Status Answer(const v1::HitboxesQuery& query, QueryContext& context, v1::HitboxShapes* out) {
  POSEWIRE_ASSIGN_OR_RETURN(const Instant instant, context.Locate(query));
  const QueryContext::PoseTimer timer(context);
  HitSearch search(query.ignore(), context);
  const Corridor anywhere({}, std::numeric_limits<double>::infinity());
  Overwriter shapes(out->mutable_shapes());
  const auto add = [&](const Appearance* appearance) {
    if (appearance == nullptr || search.Ignores(appearance->id)) return absl::OkStatus();
    const Subject subject(instant, *appearance);
    for (const Hitbox& hitbox : subject.graph().hitboxes) {
      POSEWIRE_RETURN_IF_ERROR(context.Reserve(HitboxMessageBytes(subject.graph(), hitbox)));
    }
    search.ForEachHitbox(subject, anywhere, [&](const Hitbox& hitbox, const PlacedShape& placed) {
      v1::HitboxShape* shape = shapes.Next();
      NameHitbox(appearance->id, subject.graph(), hitbox, shape);
      WriteShape(placed, shape);
    });
    return absl::OkStatus();
  };
  for (const uint64_t id : query.characters())
    POSEWIRE_RETURN_IF_ERROR(add(instant.frame->Find(id)));
  if (!query.characters().empty()) return absl::OkStatus();
  for (const Appearance& appearance : instant.frame->appearances)
    POSEWIRE_RETURN_IF_ERROR(add(&appearance));
  return absl::OkStatus();
}

absl::Status Answer(const v1::RaycastQuery& query, QueryContext& context, v1::Hits* out) {
  return Cast(query, 0, context, out);
}

absl::Status Answer(const v1::SphereSweepQuery& query, QueryContext& context, v1::Hits* out) {
  return Cast(query, query.radius(), context, out);
}

absl::Status Answer(const v1::OverlapQuery& query, QueryContext& context, v1::Hits* out) {
  const Vec3 centre = ToVec3(query.center());
  return FindNearest(
      query, {{centre, centre}, query.radius()}, context, out,
      [&](const PlacedShape& shape) { return OverlapSphere(shape, centre, query.radius()); });
}

}  // namespace posewire
