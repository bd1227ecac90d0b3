// A small rig whose poses can be worked out by hand, and the means to build others.
#pragma once

#include <string>
#include <vector>

#include "core/runtime/math/transform.h"
#include "posewire/v1/rig.pb.h"

namespace posewire::test {

// No bone is turned or scaled at rest. With their model-space positions:
//
//   root [0, 0, 0]
//     hips [0, 1, 0]
//       spine [0, 1.25, 0] > chest [0, 1.5, 0]
//         head [0, 1.75, 0]
//         arm [0.25, 1.5, 0] > forearm [0.5, 1.5, 0] > hand [0.75, 1.5, 0]
//       thigh [0.125, 1, 0] > shin [0.125, 0.5, 0] > foot [0.125, 0, 0]
//     dial_a, dial_b, dial_c, dial_one, dial_two [0, 0, 0]
//
// A dial clip moves only its own dial, to [1, time, 0]. So any blend shows each one's weight and
// time, which Stage::Weight and Stage::Time read.
//
//   a, b, c    dial clips of 4 s
//   one, two   dial clips of 1 s and 2 s
//   rest       1 s, no tracks
//   still      0 s, the head 1 m along Z from its rest position
//   shift      1 s, every bone but the dials 1 m along Z from its rest position
//   lean       1 s, the hips turned 90 degrees about Z
//   twist      1 s, spine, chest, head, arm and forearm each turned 60 degrees about Y
//   wave       1 s, the arm turns from 0 to 90 degrees about Z
//   walk       1 s, the root travels 2 m along Z
//   strafe     1 s, the root travels 1 m along X
//   corner     1 s, the root travels 1 m along Z while it turns 90 degrees about Y
v1::Rig TestRig();

// The index of a bone that the rig has.
int BoneIndex(const v1::Rig& rig, const std::string& bone);

// An empty `parent` makes a root.
void AddBone(v1::Rig& rig, const std::string& name, const std::string& parent,
             const Transform& rest);

// Later tracks go to this clip.
void AddClip(v1::Rig& rig, const std::string& name, double duration);

// Each adds a track to the rig's last clip. Cubic keys take three values each.
void AddPositions(v1::Rig& rig, const std::string& bone, const std::vector<double>& times,
                  const std::vector<Vec3>& values,
                  v1::Interpolation interpolation = v1::INTERPOLATION_LINEAR);
void AddRotations(v1::Rig& rig, const std::string& bone, const std::vector<double>& times,
                  const std::vector<Quat>& values,
                  v1::Interpolation interpolation = v1::INTERPOLATION_LINEAR);
void AddScales(v1::Rig& rig, const std::string& bone, const std::vector<double>& times,
               const std::vector<Vec3>& values,
               v1::Interpolation interpolation = v1::INTERPOLATION_LINEAR);

}  // namespace posewire::test
