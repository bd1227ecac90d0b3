// The `nodes` of a random graph.
#pragma once

#include <string>

#include "tests/support/random_graph.h"

namespace posewire::test {

struct RandomNodes {
  // The items of the top-level list.
  std::string items;
  std::string output;
  // The first is `action`, which is at the top level.
  Strings slots;
};

// The top level also holds `layers`, whose mask 0 takes commands. Additive layers play the clips
// `add0` and `add1`.
RandomNodes MakeRandomNodes(RandomText& random, const v1::Rig& rig, Features features,
                            const std::string& kind);

}  // namespace posewire::test
