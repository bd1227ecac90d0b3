#include <cmath>
#include <limits>

#include "core/runtime/math/portable.h"
#include "core/runtime/math/time.h"
#include "core/runtime/math/transform.h"
#include "core/runtime/math/weight.h"
#include "gmock/gmock.h"
#include "tests/support/near.h"
#include "tests/support/random.h"

namespace posewire::test {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

TEST(PortableTest, AgreesWithTheLibrary) {
  Random random(1);
  for (int i = 0; i < 20000; ++i) {
    const double size = random.Pick({1e-6, 1.0, 10.0, 1e6});
    const double x = random.Real(-size, size);
    const double y = random.Real(-10, 10);
    ASSERT_NEAR(Sin(x), std::sin(x), 1e-15) << x;
    ASSERT_NEAR(Cos(x), std::cos(x), 1e-15) << x;
    ASSERT_NEAR(Atan2(y, x), std::atan2(y, x), 2e-15) << y << ", " << x;
    ASSERT_NEAR(Exp2(y * 100) / std::exp2(y * 100), 1, 1e-15) << y;
    ASSERT_NEAR(Log2(std::abs(x)), std::log2(std::abs(x)), 1e-14) << x;
  }
}

TEST(PortableTest, HandlesTheEdgesOfItsDomain) {
  EXPECT_TRUE(std::isnan(Sin(kInfinity)));
  EXPECT_LE(std::abs(Cos(1e300)), 1);
  EXPECT_EQ(Atan2(0, 0), 0);
  EXPECT_EQ(Atan2(0, -1), kPi);
  EXPECT_EQ(Exp2(10), 1024);
  EXPECT_EQ(Exp2(-kInfinity), 0);
  EXPECT_EQ(Exp2(5000), kInfinity);
  EXPECT_EQ(Log2(0.125), -3);
  EXPECT_EQ(Log2(0), -kInfinity);
  EXPECT_TRUE(std::isnan(Log2(-1)));
}

TEST(TimeTest, CommonTickRatesAreExact) {
  for (const int rate : {24, 25, 30, 60, 64, 120, 128, 144}) {
    EXPECT_EQ(FromSeconds(1.0 / rate) * rate, kSecond) << rate;
  }
}

TEST(TimeTest, RoundsToNearestWithHalvesAwayFromZero) {
  EXPECT_EQ(RoundToTime(0.49999999999999994), 0);
  EXPECT_EQ(Scaled(5, 0.5), 3);
  EXPECT_EQ(Scaled(5, -0.5), -3);
  EXPECT_EQ(Scaled(10, 0.14), 1);
}

TEST(TimeTest, AnAssetsTimeSnapsOnlyWithinFloatRounding) {
  for (Time i = 0; i < Time{600} * 3600; i += 997) {
    ASSERT_EQ(FromAssetSeconds(static_cast<float>(static_cast<double>(i) / 600)),
              i * kSecond / 600);
  }
  EXPECT_EQ(FromAssetSeconds(1.30001), FromSeconds(1.30001));
}

TEST(TimeTest, WrapsInBothDirections) {
  EXPECT_EQ(Wrapped(10, 10), 0);
  EXPECT_EQ(Wrapped(37, 10), 7);
  EXPECT_EQ(Wrapped(-1, 10), 9);
  EXPECT_EQ(Wrapped(-20, 10), 0);
}

TEST(WeightTest, RelevantIsExclusiveAndFullIsInclusive) {
  EXPECT_FALSE(IsRelevant(1e-5));
  EXPECT_TRUE(IsRelevant(1.01e-5));
  EXPECT_TRUE(IsFull(1 - 1e-5));
  EXPECT_FALSE(IsFull(1 - 1.01e-5));
}

TEST(QuatTest, TurnsAreRightHandedAndComposeFromTheRight) {
  EXPECT_THAT(Rotate(AboutAxis(kY, kPi / 2), kZ), IsNear(kX, 1e-15));
  EXPECT_THAT(Rotate(Turn(kZ, 90) * Turn(kY, 90), kZ), IsNear(kY, 1e-15));
}

TEST(QuatTest, InterpolationTakesTheShorterArc) {
  const Quat far_side = Turn(kY, 120) * -1;
  EXPECT_THAT(Slerp({}, far_side, 0.25), IsRotation(Turn(kY, 30), 1e-9));
  EXPECT_THAT(Nlerp({}, far_side, 0.5), IsRotation(Turn(kY, 60), 1e-9));
  EXPECT_THAT(Slerp(far_side, far_side, 0.3), IsRotation(far_side, 1e-9));
}

TEST(QuatTest, ShortestArcJoinsAnyTwoDirections) {
  Random random(2);
  for (int i = 0; i < 300; ++i) {
    const Vec3 from = random.Direction();
    const Vec3 to = random.Pick({from, -from, random.Direction()});
    EXPECT_THAT(Rotate(ShortestArc(from, to), from), IsNear(to, 1e-9));
    EXPECT_NEAR(Dot(Perpendicular(from), from), 0, 1e-12);
  }
}

TEST(QuatTest, NormalisingNothingGivesTheFallback) {
  EXPECT_EQ(Normalized({0, 0, 0, 0}), Quat{});
  EXPECT_EQ(Normalized({NAN, 0, 0, 1}), Quat{});
  EXPECT_EQ(NormalizedOr({}, kZ), kZ);
}

TEST(TransformTest, ScalesThenRotatesThenMoves) {
  EXPECT_THAT(TransformPoint(ToAffine({{0, 0, 5}, Turn(kZ, 90), {2, 3, 1}}), kX),
              IsNear({0, 2, 5}, 1e-12));
}

TEST(TransformTest, ProductsAndInversesHoldUnderShear) {
  Random random(3);
  for (int i = 0; i < 100; ++i) {
    const Affine a = ToAffine({random.Vector(-1, 1), random.Rotation(), random.Vector(-3, -0.3)});
    const Affine b = ToAffine({random.Vector(-1, 1), random.Rotation(), random.Vector(0.3, 3)});
    const Vec3 point = random.Vector(-1, 1);
    const Vec3 image = TransformPoint(a, TransformPoint(b, point));
    EXPECT_THAT(TransformPoint(a * b, point), IsNear(image, 1e-12));
    EXPECT_THAT(TransformPoint(Inverse(a * b).value_or(Affine{}), image), IsNear(point, 1e-10));
  }
  EXPECT_FALSE(Inverse(ToAffine({{}, {}, {1, 0, 1}})));
}

TEST(TransformTest, RotationUnderAFrameHasTheSameEffectOutsideItEvenInAMirror) {
  Random random(4);
  for (const Vec3& scale : {Vec3{2, 2, 2}, Vec3{-2, 2, 2}}) {
    const Affine frame = ToAffine({{}, random.Rotation(), scale});
    const Quat turn = random.Rotation();
    const Vec3 v = random.Direction();
    EXPECT_THAT(TransformDirection(frame, Rotate(RotationUnder(frame, turn), v)),
                IsNear(Rotate(turn, TransformDirection(frame, v)), 1e-12));
  }
}

}  // namespace
}  // namespace posewire::test
