// The fields of random nodes that aim or place bones, apart from their inputs and weights.
#pragma once

#include <string>

#include "tests/support/random_graph.h"

namespace posewire::test {

class RandomControls {
 public:
  RandomControls(RandomText& random, const v1::Rig& rig, Features features)
      : random_(random), rig_(rig), everything_(features == Features::kEverything) {}

  // The items of an aim offset's `samples`.
  std::string AimSamples();

  std::string TwoBoneIk();
  std::string LookAt();
  std::string TransformBone();
  std::string FootPlacement();
  std::string OrientationWarping();
  std::string StrideWarping();

 private:
  std::string Space() { return random_.OneOf({"model", "world"}); }

  RandomText& random_;
  const v1::Rig& rig_;
  bool everything_;
};

}  // namespace posewire::test
