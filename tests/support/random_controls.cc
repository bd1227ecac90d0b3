#include "tests/support/random_controls.h"

namespace posewire::test {

std::string RandomControls::AimSamples() {
  // The rules leave open whether a still frame keeps its clip's travel.
  const auto clip = [&] {
    return everything_ ? random_.Clip() : "c" + random_.Whole(0, kFirstTravellingClip - 1);
  };
  return Fill(
      "{clip: $0}, {clip: $1, yaw: -1}, {clip: $2, yaw: 1, time: 0.2}, {clip: $3, pitch: 1}",
      {clip(), clip(), clip(), clip()});
}

std::string RandomControls::TwoBoneIk() {
  return Fill(
      "end_bone: b$0, target: aim, $1space: $2, keep_end_rotation: $3",
      {random_.Whole(2, 4), random_.OneOf({"", "pole: [0, 1, 1], "}), Space(), random_.Flag()});
}

std::string RandomControls::LookAt() {
  if (everything_) {
    return Fill("bone: $0, target: aim * 2, space: $1, max_angle: $2",
                {random_.Bone(rig_), Space(), random_.OneOf({"180", "f0 * 90"})});
  }
  return Fill("bone: $0, target: $1, space: $2, $3$4",
              {random_.Bone(rig_), random_.Chance(0.5) ? "aim" : random_.Point(3), Space(),
               random_.OneOf({"", "max_angle: 40, ", "max_angle: 100, "}),
               random_.Chance(0.3) ? "axis: " + random_.Point(1) : ""});
}

std::string RandomControls::TransformBone() {
  return Fill("bone: b$0, translation: aim, rotation: $1, scale: $2, space: $3",
              {random_.Whole(0, 4), everything_ ? "aim * 90" : "angles",
               everything_ ? random_.OneOf({"1", "2.5", "[1, 2, 0.5]"})
                           : random_.OneOf({"1", "1.25", "[1, 1.3, 0.7]"}),
               random_.OneOf({"local", "model", "world"})});
}

}  // namespace posewire::test
