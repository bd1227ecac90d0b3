#include "core/runtime/geometry/corridor.h"

#include <limits>

#include "gmock/gmock.h"
#include "tests/support/random.h"

namespace posewire::test {
namespace {

TEST(Corridor, IsTouchedByJustTheBallsThatComeWithinItsRadius) {
  Random random(1);
  for (int trial = 0; trial < 1000; ++trial) {
    const Vec3 start = random.Vector(-5, 5);
    const double length = random.Pick({0.0, 1e-120, 1.0, 1e9});
    const Segment segment{start, start + random.Vector(-1, 1) * length};
    const Vec3 centre = random.Vector(-5, 5);
    const double distance = DistanceToSegment(centre, segment);
    const Corridor corridor(segment, distance / 2);
    EXPECT_TRUE(corridor.MayTouch(centre, distance / 2 + 1e-9)) << trial;
    EXPECT_FALSE(corridor.MayTouch(centre, distance / 2 - 1e-9)) << trial;
  }
}

TEST(Corridor, RulesOutNothingThatIsUnbounded) {
  constexpr double kEndless = std::numeric_limits<double>::infinity();
  EXPECT_TRUE(Corridor({}, kEndless).MayTouch({1e9, 0, 0}, 0));
  EXPECT_TRUE(Corridor({}, 0).MayTouch({1e9, 0, 0}, kEndless));
  EXPECT_TRUE(Corridor({}, 0).MayTouch({1e9, 0, 0}, std::numeric_limits<double>::quiet_NaN()));
}

}  // namespace
}  // namespace posewire::test
