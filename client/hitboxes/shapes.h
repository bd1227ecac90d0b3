// The simple shape that best stands for a cloud of points.
#pragma once

#include <span>

#include "core/runtime/math/vec3.h"
#include "posewire/v1/graph.pb.h"

namespace posewire {

// Sets the hitbox's shape to the smallest sphere, capsule or box that holds about nine in ten of
// the points, so that a spike or a strap does not swell it. `points` must not be empty.
void FitShape(std::span<const Vec3> points, v1::Hitbox& hitbox);

// Rounds to two or three digits of the radius. A capsule of next to no length is a sphere.
void SetCapsule(const Vec3& a, const Vec3& b, double radius, v1::Hitbox& hitbox);

}  // namespace posewire
