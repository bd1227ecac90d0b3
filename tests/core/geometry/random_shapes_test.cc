// Holds the hit tests to brute force, on shapes that are stretched, sheared and mirrored.
#include <cmath>

#include "core/runtime/geometry/shape.h"
#include "gmock/gmock.h"
#include "tests/support/near.h"
#include "tests/support/random.h"

namespace posewire::test {
namespace {

constexpr int kTrials = 600;
constexpr double kExact = 1e-6;

PlacedShape RandomShape(Random& random) {
  const Shape shape{static_cast<Shape::Kind>(random.Int(0, 2)), random.Vector(0.05, 0.6),
                    random.Real(0.05, 0.5)};
  Affine transform = ToAffine({random.Vector(-0.3, 0.3), random.Rotation()});
  // Two uneven scales with a turn between them make shear.
  for (int i = random.Int(0, 2); i > 0; --i) {
    const Vec3 scale = random.Vector(0.2, 2) * Vec3{random.Pick({-1.0, 1.0}), 1, 1};
    transform = transform * ToAffine({{}, random.Rotation(), scale});
  }
  return {shape, transform};
}

// Negative inside and positive outside, in the shape's own units.
double Level(const PlacedShape& target, const Vec3& point) {
  const Vec3 p = TransformPoint(Inverse(target.transform).value_or(Affine{}), point);
  const auto& [kind, extent, radius] = target.shape;
  if (kind == Shape::Kind::kSphere) return Length(p) - radius;
  if (kind == Shape::Kind::kCapsule) return DistanceToSegment(p, {-extent, extent}) - radius;
  return std::max({std::abs(p.x) - extent.x, std::abs(p.y) - extent.y, std::abs(p.z) - extent.z});
}

// The greatest dot product of `normal` with a point of the shape.
double Reach(const PlacedShape& target, const Vec3& normal) {
  const Affine& m = target.transform;
  const Vec3 n{Dot(m.x, normal), Dot(m.y, normal), Dot(m.z, normal)};
  const auto& [kind, extent, radius] = target.shape;
  double own = radius * Length(n);
  if (kind == Shape::Kind::kCapsule) own += std::abs(Dot(n, extent));
  if (kind == Shape::Kind::kBox) own = Dot(extent, Max(n, -n));
  return own + Dot(m.position, normal);
}

// The point is on the surface, and the whole shape is behind the plane there. So it is the nearest
// point to anything along the normal.
void ExpectOnSurface(const PlacedShape& target, const Contact& contact) {
  EXPECT_NEAR(Level(target, contact.point), 0, kExact);
  EXPECT_NEAR(Length(contact.normal), 1, 1e-12);
  EXPECT_NEAR(Reach(target, contact.normal), Dot(contact.normal, contact.point), kExact);
}

class RandomShapesTest : public testing::Test {
 protected:
  // Draws a new shape, and a ray from outside that passes near it.
  void Draw() {
    target = RandomShape(random);
    origin = random.Direction() * 7;
    direction = NormalizedOr(random.Vector(-0.8, 0.8) - origin, kX);
  }

  Random random{7};
  PlacedShape target;
  Vec3 origin;
  Vec3 direction;
};

TEST_F(RandomShapesTest, ARayHitsAtTheFirstPointThatIsInside) {
  int hits = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    SCOPED_TRACE(trial);
    Draw();
    const auto hit = Raycast(target, origin, direction, 14);
    const double end = hit ? hit->distance : 14;
    for (int i = 0; i < 300; ++i) ASSERT_GT(Level(target, origin + direction * (end * i / 300)), 0);
    if (!hit) continue;
    ++hits;
    ExpectOnSurface(target, *hit);
    EXPECT_THAT(hit->point, IsNear(origin + direction * hit->distance, kExact));
    EXPECT_LE(Dot(hit->normal, direction), 0);
  }
  EXPECT_GT(hits, kTrials / 6);
}

TEST_F(RandomShapesTest, AnOverlapFindsTheNearestPoint) {
  for (int trial = 0; trial < 10 * kTrials; ++trial) {
    SCOPED_TRACE(trial);
    Draw();
    const Vec3 center = random.Vector(-1, 1);
    const Contact nearest = OverlapSphere(target, center, 100).value_or(Contact{-1});
    ASSERT_EQ(nearest.distance == 0, Level(target, center) <= 0);
    if (nearest.distance == 0) continue;
    ExpectOnSurface(target, nearest);
    EXPECT_THAT(nearest.point + nearest.normal * nearest.distance, IsNear(center, kExact));
    EXPECT_TRUE(OverlapSphere(target, center, nearest.distance + kExact));
    EXPECT_FALSE(OverlapSphere(target, center, nearest.distance - kExact));
  }
}

TEST_F(RandomShapesTest, ASphereStopsAtItsFirstOverlap) {
  int hits = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    SCOPED_TRACE(trial);
    Draw();
    const double radius = random.Pick({1e-7, 0.01, 0.2, 0.5});
    const auto hit = SweepSphere(target, origin, direction, radius, 14);
    const double end = hit ? hit->distance : 14;
    for (int i = 0; i < 200; ++i) {
      ASSERT_FALSE(OverlapSphere(target, origin + direction * (end * i / 200), radius));
    }
    if (!hit) continue;
    ++hits;
    ExpectOnSurface(target, *hit);
    EXPECT_THAT(hit->point + hit->normal * radius,
                IsNear(origin + direction * hit->distance, kExact));
    EXPECT_LE(Dot(hit->normal, direction), 0);
  }
  EXPECT_GT(hits, kTrials / 4);
}

TEST_F(RandomShapesTest, ASegmentStopsAtItsFirstTouch) {
  int hits = 0;
  for (int trial = 0; trial < 2 * kTrials; ++trial) {
    SCOPED_TRACE(trial);
    Draw();
    const Segment from{random.Vector(-2, 2), random.Vector(-2, 2)};
    const Segment to{random.Chance(0.3) ? from.a : random.Vector(-2, 2), random.Vector(-2, 2)};
    const double radius = random.Pick({0.0, 0.0, 0.02, 0.3});
    const auto at = [&](double t) { return Segment{Lerp(from.a, to.a, t), Lerp(from.b, to.b, t)}; };
    const auto touches = [&](const Segment& s) {
      return SweepSphere(target, s.a, NormalizedOr(s.b - s.a, kX), radius, Length(s.b - s.a));
    };

    const auto touch = SweepSegment(target, from, to, radius);
    const double end = touch ? touch->fraction : 1;
    ASSERT_EQ(end == 0, touches(from).has_value());
    if (end == 0) continue;
    for (int i = 0; i < 100; ++i) ASSERT_FALSE(touches(at(end * i / 100)));
    if (!touch) continue;
    ++hits;
    const auto& [distance, point, normal] = touch->contact;
    const Segment last = at(end);
    ExpectOnSurface(target, touch->contact);
    EXPECT_THAT(point + normal * radius,
                IsNear(last.a + NormalizedOr(last.b - last.a, kX) * distance, kExact));
  }
  EXPECT_GT(hits, kTrials / 4);
}

}  // namespace
}  // namespace posewire::test
