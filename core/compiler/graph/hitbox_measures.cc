#include "core/compiler/graph/hitbox_measures.h"

#include <numbers>

namespace posewire {
namespace {

// `reach` is from the hitbox's bone to its farthest point.
void SetBounds(const Hitbox& hitbox, double reach, size_t lane, HitboxBounds& bounds) {
  const Shape& shape = hitbox.shape;
  Vec3 half_axis = shape.kind == Shape::Kind::kSphere ? Vec3{} : shape.extent;
  double radius = shape.radius;
  if (shape.kind == Shape::Kind::kBox) {
    const auto [x, y, z] = shape.extent;
    half_axis = y >= z ? Vec3{0, y, 0} : Vec3{0, 0, z};
    if (x >= y && x >= z) half_axis = {x, 0, 0};
    radius = Length(shape.extent - half_axis);
  }
  const auto put = [lane](const Vec3& v, std::array<BlockFloats, 3>& rows) {
    rows[0][lane] = static_cast<float>(v.x);
    rows[1][lane] = static_cast<float>(v.y);
    rows[2][lane] = static_cast<float>(v.z);
  };
  put(hitbox.placement.position, bounds.centre);
  put(TransformDirection(hitbox.placement, half_axis), bounds.half_axis);
  bounds.radius[lane] = static_cast<float>(radius + (kReachMargin - 1) * reach);
  // Axes that lean together stretch by up to their diagonal.
  bounds.sheared_radius[lane] = static_cast<float>(reach * kReachMargin * std::numbers::sqrt3);
}

}  // namespace

void MeasureHitboxes(CompiledGraph& graph) {
  graph.poses.hitbox_count = graph.hitbox_names.size();
  for (const Hitbox& hitbox : graph.hitboxes) {
    const double reach = Length(hitbox.placement.position) + BoundingRadius(hitbox.shape);
    const size_t lane = graph.hitbox_bones.size() % kBlockBones;
    if (lane == 0) graph.hitbox_bounds.emplace_back();
    SetBounds(hitbox, reach, lane, graph.hitbox_bounds.back());
    graph.hitbox_bones.push_back(hitbox.bone);
    graph.hitbox_reach.Include(graph.poses, graph.poses.layout.slots[hitbox.bone], reach);
  }
}

}  // namespace posewire
