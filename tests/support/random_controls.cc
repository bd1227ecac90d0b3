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
  if (random_.Chance(0.3)) {
    return Fill(
        "end_bone: b4, target: aim, $0space: $1, match_rotation: $2",
        {random_.OneOf({"", "target_bone: b0, ", "target_bone: b1, "}), Space(), random_.Flag()});
  }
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

std::string RandomControls::FootPlacement() {
  return Fill("pelvis: b$0, space: $1, feet: {bone: b4, height: $2, normal: $3$4}",
              {random_.Whole(0, 1), everything_ ? Space() : "model",
               everything_ ? "f0 - 0.5" : random_.Number(-0.06, 0.06),
               random_.OneOf({"[0, 1, 0]", "[0.2, 1, -0.3]", "aim"}),
               everything_ ? random_.OneOf({"", ", lock: p1", ", lock: f0 > 0.3"}) : ""});
}

std::string RandomControls::OrientationWarping() {
  return Fill("pelvis: b$0, spine: $1, direction: $2",
              {random_.Whole(0, 1), random_.OneOf({"b2", "[b2, b4]"}),
               everything_ ? "bearing" : random_.Number(-180, 180)});
}

std::string RandomControls::StrideWarping() {
  return Fill("pelvis: b$0, feet: b4, speed: $1",
              {random_.Whole(0, 1), random_.OneOf({"f0", "f1", "0.6"})});
}

}  // namespace posewire::test
