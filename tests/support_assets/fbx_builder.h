// Small FBX files.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace posewire {

// Ticks in one frame, at 30 a second.
inline constexpr int64_t kFbxFrame = 46'186'158'000 / 30;

// A line of a list of properties.
std::string FbxPropertyLine(const std::string& name, const std::string& numbers);

// The properties that limit a take.
std::string FbxTakeOfFrames(int64_t first, int64_t last);

// The records that give a curve's keys the same flags and data. 2 is a step, 4 a line and 8 a
// cubic.
std::string FbxKeysOfKind(int64_t flags, const std::string& data = "0,0,0,0");

// An arm (id 1) with a hand (2) 100 cm along its X, and a take (3) at 30 frames a second, whose
// layer (4) turns the arm about Z by a curve node (5) and a curve (6). Each text member is a list
// of properties, records or objects to add.
struct ArmFbx {
  std::string settings;
  std::string arm;
  std::string hand;
  std::string objects;
  std::vector<int64_t> frames = {0, 1, 2};
  std::string values = "0,45,90";
  std::string take;
  std::string curve_node;
  std::string curve;
  std::string connections;
  // What the curve drives.
  std::string property = "Lcl Rotation";
  std::string axis = "Z";

  // Adds a layer that holds the arm's property at "x,y,z".
  ArmFbx& AddLayer(const std::string& layer_properties, const std::string& driven,
                   const std::string& numbers);
  // Adds a node (20) with a square of 100 cm, whose far edge is skinned to the hand, and a blend
  // shape (25) called `smile`.
  ArmFbx& AddMesh(const std::string& node_properties = "", const std::string& percent = "0");

  std::string Text() const;
};

// An arm that a take slides 100 cm along X in 1 s, as a binary file without a footer.
struct BinaryArmFbx {
  uint32_t version = 7400;
  bool big_endian = false;
  // Stands in for the compressed values of its keys.
  std::string deflated;

  std::string Bytes() const;
};

}  // namespace posewire
