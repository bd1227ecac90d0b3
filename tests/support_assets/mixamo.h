// FBX text laid out as Mixamo's downloads are: centimetres, joint orientations, an empty take, and
// one that is always called `mixamo.com`.
#pragma once

#include <string>

namespace posewire {

// A biped who faces +Z, with his hips 1 m up and his head 0.5 m above them. In the clip he bows by
// 30 degrees, evenly, or else strides: his left foot lands a quarter through it, and his right half
// a cycle later.
struct MixamoFbx {
  std::string prefix = "mixamorig:";
  bool skin = false;
  int frames = 30;  // At 30 a second.
  // Metres a second; 0 for a bow.
  double speed = 0;
  bool in_place = false;

  std::string Text() const;
};

}  // namespace posewire
