// What the game has told a character, apart from the weights of its masks.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/base/messages.h"
#include "posewire/v1/session.pb.h"
#include "tests/core/reference/naive_fades.h"

namespace posewire::naive {

// Reads values, of which an expression must be one parameter's name.
class Parameters {
 public:
  explicit Parameters(const v1::Graph& graph);

  void Set(const v1::ParameterValue& value);
  void ClearTriggers();

  // A number stands for the vector of three such.
  Vec3 Vector(const v1::Value& value, double fallback) const;
  double Number(const v1::Value& value, double fallback) const { return Vector(value, fallback).x; }
  // Clamped to [0, 1].
  double Share(const v1::Value& value, double fallback) const;

 private:
  std::map<std::string, Vec3> values_;
  std::vector<std::string> triggers_;
};

// What a pose depends on besides the state of the nodes.
struct Inputs {
  Parameters parameters;
  std::vector<Play> plays;
  std::map<std::string, Pose> snapshots;
  // In the world.
  Transform placement;
};

}  // namespace posewire::naive
