// Random pieces of YAML for the rigs of random_rig.h.
#pragma once

#include <string>

#include "core/base/messages.h"
#include "tests/support/random.h"
#include "tests/support/random_rig.h"
#include "tests/support/stage.h"

namespace posewire::test {

// 0 as a rule, so that tests repeat exactly. With --gtest_shuffle it is GoogleTest's own seed, so
// adding --gtest_repeat searches further.
inline uint64_t SeedRound() {
  return GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0;
}

// Pass these to Fill in braces, which fixes the order in which they are drawn.
class RandomText : public Random {
 public:
  using Random::Random;

  std::string Number(double low, double high) { return NumberText(Real(low, high)); }
  std::string Whole(int low, int high) { return std::to_string(Int(low, high)); }
  std::string Flag(double probability = 0.5) { return Chance(probability) ? "true" : "false"; }
  std::string OneOf(std::initializer_list<const char*> choices) { return Pick(choices); }
  std::string Seconds() { return OneOf({"0", "0.1", "0.25", "0.4", "1"}); }
  std::string Clip() { return "c" + Whole(0, kRandomClipCount - 1); }
  std::string Bone(const v1::Rig& rig) { return "b" + Whole(0, rig.bones_size() - 1); }

  std::string Point(double size) {
    return Fill("[$0, $1, $2]", {Number(-size, size), Number(-size, size), Number(-size, size)});
  }
  std::string Orientation() {
    return Fill("[$0, $1, $2, $3]", {Number(-1, 1), Number(-1, 1), Number(-1, 1), Number(0.1, 1)});
  }

  // From `least` to `most` items, separated by commas. `item` is given each one's index.
  template <typename Item>
  std::string Several(int least, int most, const Item& item) {
    std::string text;
    for (int i = 0, count = Int(least, most); i < count; ++i) {
      text += (i == 0 ? "" : ", ") + item(i);
    }
    return text;
  }
};

}  // namespace posewire::test
