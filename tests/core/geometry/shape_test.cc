#include "core/runtime/geometry/shape.h"

#include <cmath>
#include <limits>

#include "gmock/gmock.h"
#include "tests/support/near.h"

namespace posewire::test {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();
constexpr Shape kBall{Shape::Kind::kSphere, {}, 1};
constexpr Shape kPill{Shape::Kind::kCapsule, {0, 1, 0}, 0.5};
constexpr Shape kBrick{Shape::Kind::kBox, {1, 2, 3}, 0};

PlacedShape Placed(const Shape& shape, const Vec3& position, const Vec3& scale = kUnitScale) {
  return {shape, ToAffine({position, {}, scale})};
}

void ExpectContact(const std::optional<Contact>& contact, const Contact& expected) {
  ASSERT_TRUE(contact.has_value());
  const Contact actual = contact.value_or(Contact{});
  EXPECT_NEAR(actual.distance, expected.distance, 1e-6);
  EXPECT_THAT(actual.point, IsNear(expected.point, 1e-6));
  EXPECT_THAT(actual.normal, IsNear(expected.normal, 1e-6));
}

void ExpectTouch(const std::optional<SegmentContact>& touch, double fraction,
                 const Contact& expected) {
  ASSERT_TRUE(touch.has_value());
  EXPECT_NEAR(touch.value_or(SegmentContact{}).fraction, fraction, 1e-7);
  ExpectContact(touch.value_or(SegmentContact{}).contact, expected);
}

TEST(ShapeTest, BoundingRadiusReachesTheFarthestPoint) {
  EXPECT_EQ(BoundingRadius(kBall), 1);
  EXPECT_EQ(BoundingRadius(kPill), 1.5);
  EXPECT_EQ(BoundingRadius(kBrick), std::sqrt(14));
}

TEST(ShapeTest, DistanceToSegmentClampsToItsEnds) {
  EXPECT_EQ(DistanceToSegment({1, 3, 0}, {{}, {2, 0, 0}}), 3);
  EXPECT_EQ(DistanceToSegment({5, 4, 0}, {{}, {2, 0, 0}}), 5);
  EXPECT_EQ(DistanceToSegment({3, 4, 0}, {}), 5);
}

TEST(RaycastTest, MeetsEachKindOfShape) {
  ExpectContact(Raycast(Placed(kBall, {0, 0, 5}), {}, kZ, kEndless), {4, {0, 0, 4}, -kZ});
  ExpectContact(Raycast(Placed(kPill, {0, 0.9, 5}), {}, kZ, kEndless), {4.5, {0, 0, 4.5}, -kZ});
  ExpectContact(Raycast(Placed(kPill, {0, 5, 0}), {}, kY, kEndless), {3.5, {0, 3.5, 0}, -kY});
  ExpectContact(Raycast(Placed(kBrick, {-5, 2, 0}), {}, -kX, kEndless), {4, {-4, 0, 0}, kX});
}

TEST(RaycastTest, DistancesAreInMetresUnderScaleAndMirroring) {
  ExpectContact(Raycast(Placed(kBall, {0, 0, 5}, {1, 1, -3}), {}, kZ, 9), {2, {0, 0, 2}, -kZ});
}

TEST(RaycastTest, MaxDistanceIsInclusive) {
  EXPECT_TRUE(Raycast(Placed(kBall, {0, 0, 5}), {}, kZ, 4));
  EXPECT_FALSE(Raycast(Placed(kBall, {0, 0, 5}), {}, kZ, 3.999));
}

TEST(RaycastTest, ACapsuleOfNoLengthIsASphere) {
  ExpectContact(Raycast(Placed({Shape::Kind::kCapsule, {}, 1}, {0, 0, 5}), {}, kZ, 9),
                {4, {0, 0, 4}, -kZ});
}

TEST(ShapeTest, ATestThatStartsInsideHitsAtItsOwnPoint) {
  const Vec3 inside{0.1, 0.2, 0.1};
  for (const Shape& shape : {kBall, kPill, kBrick}) {
    const PlacedShape target = Placed(shape, {}, {1, 2, 1});
    ExpectContact(Raycast(target, inside, kX, 0), {0, inside, -kX});
    ExpectContact(SweepSphere(target, inside, kX, 0.1, 0), {0, inside, -kX});
    ExpectContact(OverlapSphere(target, inside, 0), {0, inside, kY});
    ExpectTouch(SweepSegment(target, {inside, inside}, {inside + kZ, inside + kZ}, 0), 0,
                {0, inside, -kZ});
  }
}

TEST(ShapeTest, NothingHitsAFlattenedShape) {
  const PlacedShape flat = Placed(kBall, {}, {1, 0, 1});
  EXPECT_FALSE(Raycast(flat, kY, -kY, kEndless));
  EXPECT_FALSE(SweepSphere(flat, kY, -kY, 1, kEndless));
  EXPECT_FALSE(OverlapSphere(flat, {}, 1));
  EXPECT_FALSE(SweepSegment(flat, {kY, kY}, {-kY, -kY}, 1));
}

TEST(ShapeTest, ADistantOriginLosesNoPrecision) {
  const PlacedShape small = Placed(kBall, {0, 0, 1e7}, {0.01, 0.02, 0.01});
  ExpectContact(Raycast(small, {}, kZ, kEndless), {1e7 - 0.01, {0, 0, 1e7 - 0.01}, -kZ});
  ExpectContact(SweepSphere(small, {}, kZ, 0.5, kEndless), {1e7 - 0.51, {0, 0, 1e7 - 0.01}, -kZ});
}

TEST(SweepSphereTest, TheSphereStaysRoundAgainstAStretchedShape) {
  const PlacedShape target = Placed(kBall, {0, 0, 5}, {1, 1, 3});
  ExpectContact(SweepSphere(target, {}, kZ, 0.5, kEndless), {1.5, {0, 0, 2}, -kZ});
  EXPECT_FALSE(SweepSphere(target, {}, kZ, 0.5, 1.49));
  EXPECT_TRUE(SweepSphere(target, {1.4999, 0, 0}, kZ, 0.5, kEndless));
  EXPECT_FALSE(SweepSphere(target, {1.5001, 0, 0}, kZ, 0.5, kEndless));
}

TEST(SweepSphereTest, RoundsTheEdgesOfABox) {
  ExpectContact(SweepSphere(Placed(kBrick, {}), {1.6, 0, -10}, kZ, 1, kEndless),
                {6.2, {1, 0, -3}, {0.6, 0, -0.8}});
}

TEST(SweepSphereTest, OneThatStartsTouchingHitsTheSurfaceAtZeroEvenIfItLeaves) {
  ExpectContact(SweepSphere(Placed(kBall, {}), {1.2, 0, 0}, kX, 0.5, 9), {0, kX, kX});
}

TEST(OverlapSphereTest, GivesTheNearestPointWithinAnInclusiveRadius) {
  ExpectContact(OverlapSphere(Placed(kBrick, {}), {4, 6, 0}, 5), {5, {1, 2, 0}, {0.6, 0.8, 0}});
  EXPECT_FALSE(OverlapSphere(Placed(kBrick, {}), {4, 6, 0}, 4.999));
}

TEST(SweepSegmentTest, DoesNotTunnelThroughAThinShape) {
  const PlacedShape sheet = Placed({Shape::Kind::kBox, {1, 1, 1e-5}, 0}, {});
  const Vec3 far = kZ * 1000;
  ExpectTouch(SweepSegment(sheet, {-far, -far}, {far, far}, 0), 0.5 - 5e-9,
              {0, {0, 0, -1e-5}, -kZ});
}

TEST(SweepSegmentTest, TheMiddleOfTheSegmentHits) {
  ExpectTouch(
      SweepSegment(Placed(kBall, {}), {{-3, 0, -4}, {5, 0, -4}}, {{-3, 0, 4}, {5, 0, 4}}, 1), 0.25,
      {3, -kZ, -kZ});
}

TEST(SweepSegmentTest, OneThatStartsThroughTheShapeHitsWhereItEnters) {
  const Segment through{{-3, 0, 0}, {3, 0, 0}};
  ExpectTouch(SweepSegment(Placed(kBall, {}), through, through, 0.1), 0, {2, -kX, -kX});
}

TEST(SweepSegmentTest, TellsAHairsBreadthMissFromAHitWhileTurning) {
  for (const Vec3& scale : {kUnitScale, Vec3{2, 1, 0.5}}) {
    const auto spins_at = [&](double height) {
      return SweepSegment(Placed(kBall, {}, scale), {{-5, height, -4}, {5, height, 3}},
                          {{-5, height, 4}, {5, height, -2}}, 0);
    };
    EXPECT_FALSE(spins_at(1 + 2e-6));
    EXPECT_TRUE(spins_at(1 - 2e-6));
  }
}

}  // namespace
}  // namespace posewire::test
