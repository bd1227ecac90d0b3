// A BVH file.

#include "tests/fuzz/assets/import.h"

namespace posewire::fuzz {
namespace {

std::vector<std::string> Seeds() {
  return {R"(HIERARCHY
ROOT hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT left leg
  {
    OFFSET 1 0 0
    CHANNELS 2 Zrotation Yscale
    End Site toe
    {
      OFFSET 0 -2,5 0
    }
  }
}
ROOT prop { OFFSET 0 0 1 CHANNELS 1 Xposition End Site { OFFSET 0 1 0 } }
MOTION
Frames: 3
Frame Time: 0.008333
0 3 0 0 0 0 0 1 0
0.00 3.00 4.50 0.00 0.00 90.00 90.00 1.00 2.00
0.00 3.10 4.60 5.00 -7.00 91.00 80.00 1.10 2.50
)"};
}

}  // namespace

std::unique_ptr<Target> MakeTarget() { return std::make_unique<AssetTarget>(".bvh", Seeds()); }

}  // namespace posewire::fuzz
