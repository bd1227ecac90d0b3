// The demo's tour does what its comments say.

#include <gmock/gmock.h>

#include "tests/end_to_end/shell.h"

namespace posewire {
namespace {

using testing::ContainsRegex;
using testing::DoubleNear;
using testing::IsEmpty;
using testing::Pointwise;

using Point = std::vector<double>;

class Tour : public ShellTest {};

TEST_F(Tour, EveryMoveMeetsItsMark) {
  Output("posewire demo written --write-only");
  std::vector<nlohmann::json> results;
  for (const auto& step : JsonLines("posewire run written/tour/tour.yaml --json")) {
    for (const auto& result : step.value("results", nlohmann::json::array()))
      results.push_back(result);
  }
  ASSERT_EQ(results.size(), 8);

  const auto& feet = results[0]["pose"]["bones"];
  const auto height = [&](const char* foot) -> double { return feet[foot]["position"][1]; };
  EXPECT_NEAR(height("foot_l") - height("foot_r"), 0.25, 0.01);
  EXPECT_THAT(Point(results[1]["pose"]["bones"]["root"]["position"]),
              Pointwise(DoubleNear(1e-3), Point{0, 1.3, 4.4}));

  const auto& blocked = results[2]["raycast"]["hits"][0];
  EXPECT_EQ(blocked["hitbox"], "shield");
  EXPECT_EQ(blocked["windows"], nlohmann::json::array({"parry"}));
  EXPECT_EQ(results[3]["raycast"]["hits"][0]["hitbox"], "chest");
  EXPECT_THAT(results[4]["overlap"]["hits"], IsEmpty());

  EXPECT_THAT(
      Point(results[5]["pose"]["bones"]["hand_l"]["position"]),
      Pointwise(DoubleNear(1e-3), Point(results[6]["sockets"]["sockets"]["hilt"]["position"])));
  EXPECT_EQ(results[7]["melee_sweep"]["hits"][0]["character"], 2);

  EXPECT_THAT(Output("posewire run written/tour/tour.yaml"), ContainsRegex("shield .* parry\n"));
}

}  // namespace
}  // namespace posewire
