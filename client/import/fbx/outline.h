// An FBX file's nodes and takes as its records give them, to hold assimp's reading against.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "client/import/fbx/records.h"

namespace posewire {

using FbxTriple = std::array<double, 3>;

struct FbxModel {
  // A property's first three numbers, from the node or else the file's defaults.
  FbxTriple Property(std::string_view property, double otherwise = 0) const;

  std::string name;
  bool joint = false;
  int parents = 0;
  // It gives some part of its transform twice, with different values.
  bool contradictory = false;
  const FbxRecord* own = nullptr;
  const FbxRecord* defaults = nullptr;
};

struct FbxKey {
  double seconds = 0;
  double value = 0;
  // Of the segment that follows: whether it is a line, and the steeper of its ends' slopes.
  bool straight = true;
  double slope = 0;
};

struct FbxCurve {
  std::vector<FbxKey> keys;
  // It repeats or carries on outside its keys.
  bool extrapolates = false;
};

// What a take does to one property of one node.
struct FbxChannel {
  size_t model = 0;
  std::string property;
  // By axis. An axis without keys may have a value of the take's own.
  std::array<FbxCurve, 3> curves;
  std::array<std::optional<double>, 3> values;
};

struct FbxTake {
  std::string name;
  // Seconds; both 0 if the take lasts as long as its keys.
  double start = 0;
  double stop = 0;
  // It has several layers, or one that does not count in full.
  bool layered = false;
  std::vector<FbxChannel> channels;
};

struct FbxOutline {
  std::vector<FbxModel> models;
  std::vector<FbxTake> takes;
  bool constraints = false;
  // Newer files may count time in a longer unit, which assimp takes for the old one.
  double time_stretch = 1;
};

// Text FBX writes a quote in a name as `&quot;`, and assimp leaves it so.
std::string UnescapedFbxName(const std::string& name);

// The outline refers to the records.
FbxOutline OutlineFbx(const FbxRecord& root);

}  // namespace posewire
