#include "core/runtime/geometry/blend_field.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "gmock/gmock.h"
#include "tests/support/random.h"

namespace posewire::test {
namespace {

using Points = std::vector<Point2>;

// A weight for every sample.
std::vector<double> WeightsOf(const BlendField& field, size_t count, Point2 point) {
  std::vector<double> weights(count);
  for (const auto& [sample, weight] : field.WeightsAt(point)) weights.at(sample) += weight;
  return weights;
}

std::vector<double> WeightsOf(const Points& samples, Point2 point) {
  return WeightsOf(BlendField(samples), samples.size(), point);
}

auto AreAbout(const std::vector<double>& weights) {
  return testing::Pointwise(testing::DoubleNear(1e-9), weights);
}

// Distinct points of a grid with uneven steps, where many are in line and many lengths tie.
Points RandomGrid(Random& random) {
  Points samples;
  for (int i = random.Int(1, 40); i > 0; --i) {
    const Point2 point{random.Int(0, 6) * 0.1 - 0.3, random.Int(0, 6) * 70.0};
    if (std::ranges::count(samples, point) == 0) samples.push_back(point);
  }
  return samples;
}

TEST(BlendFieldTest, ALoneSampleHasAllTheWeight) {
  EXPECT_THAT(WeightsOf({{3, 4}}, {-9, 9}), AreAbout({1}));
}

TEST(BlendFieldTest, OnALineTheTwoNeighboursShare) {
  const Points line = {{4, 0}, {0, 0}, {1, 0}};
  EXPECT_THAT(WeightsOf(line, {0.25, 0}), AreAbout({0, 0.75, 0.25}));
  EXPECT_THAT(WeightsOf(line, {3.25, 7}), AreAbout({0.75, 0, 0.25}));
  EXPECT_THAT(WeightsOf(line, {-5, 0}), AreAbout({0, 1, 0}));
  EXPECT_THAT(WeightsOf(line, {1e300, 0}), AreAbout({1, 0, 0}));
}

TEST(BlendFieldTest, EdgesOfEqualLengthGoInOrderOfIndex) {
  EXPECT_THAT(WeightsOf({{0, 0}, {1, 0}, {0, 1}, {1, 1}}, {0.75, 0.5}),
              AreAbout({0.25, 0.25, 0, 0.5}));
  EXPECT_THAT(WeightsOf({{1, 0}, {0, 0}, {0, 1}, {1, 1}}, {0.75, 0.5}),
              AreAbout({0.5, 0, 0.25, 0.25}));
}

TEST(BlendFieldTest, APointOutsideMovesToTheNearestEdgeInScaledUnits) {
  const Points triangle = {{0, 0}, {100, 0}, {0, 1}};
  EXPECT_THAT(WeightsOf(triangle, {100, 1}), AreAbout({0, 0.5, 0.5}));
  EXPECT_THAT(WeightsOf(triangle, {25, -1e9}), AreAbout({0.75, 0.25, 0}));
}

TEST(BlendFieldTest, TakesAnyFiniteSpan) {
  EXPECT_THAT(WeightsOf({{-1e308, 0}, {1e308, 0}}, {5e307, 0}), AreAbout({0.25, 0.75}));
  EXPECT_THAT(WeightsOf({{0, 0}, {1e-300, 0}}, {1e300, 0}), AreAbout({0, 1}));
}

TEST(BlendFieldTest, WeightsRebuildAnyPointAmongTheSamples) {
  Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const Points samples = RandomGrid(random);
    const BlendField field(samples);
    for (size_t i = 0; i < samples.size(); ++i) {
      EXPECT_NEAR(WeightsOf(field, samples.size(), samples[i])[i], 1, 1e-9);
      const Point2 a = samples[i];
      const Point2 b = random.Pick(samples);
      const double t = random.Real(0, 1);
      Point2 rest{Lerp(a.x, b.x, t), Lerp(a.y, b.y, t)};
      for (const auto& [sample, weight] : field.WeightsAt(rest)) {
        rest = {rest.x - samples[sample].x * weight, rest.y - samples[sample].y * weight};
      }
      EXPECT_LT(std::hypot(rest.x, rest.y), 1e-9) << trial;
    }
  }
}

TEST(BlendFieldTest, WeightsAreContinuousAndSumToOne) {
  Random random(2);
  for (int trial = 0; trial < 40; ++trial) {
    const Points samples = RandomGrid(random);
    const BlendField field(samples);
    const Point2 from{-0.4, random.Real(-100, 500)};
    const Point2 to{0.4, random.Real(-100, 500)};
    std::vector<double> before = WeightsOf(field, samples.size(), from);
    for (int i = 1; i <= 1000; ++i) {
      const Point2 point{Lerp(from.x, to.x, i / 1000.0), Lerp(from.y, to.y, i / 1000.0)};
      const std::vector<double> weights = WeightsOf(field, samples.size(), point);
      double sum = 0;
      for (size_t s = 0; s < samples.size(); ++s) {
        ASSERT_TRUE(weights[s] >= 0 && std::abs(weights[s] - before[s]) < 0.1) << trial;
        sum += weights[s];
      }
      ASSERT_NEAR(sum, 1, 1e-12);
      before = weights;
    }
  }
}

}  // namespace
}  // namespace posewire::test
