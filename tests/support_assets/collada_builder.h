// Small Collada files.
#pragma once

#include <string>

namespace posewire {

// An `animation` element of one channel. By default it slides the arm 100 along its Z in 1 s.
struct DaeAnimation {
  std::string id = "a";
  std::string target = "id1/place.Z";
  std::string times = "0 1";
  std::string values = "0 100";
  std::string interpolation;
  std::string in_tangents;
  std::string out_tangents;

  std::string Text() const;
};

// In centimetres with Z up: an arm (`id1`), and a hand (`id2`) 50 along its Y. Each has a
// translation called `place`. `more` is further libraries.
std::string ArmDae(const std::string& animations, const std::string& more = "");

// The same with a square of 100, moved up by 10 when bound. Its far edge is skinned to the hand.
std::string SkinnedArmDae(const std::string& animations);

}  // namespace posewire
