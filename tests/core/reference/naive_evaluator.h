// Poses the nodes of an updated graph, by recursion.
#pragma once

#include <map>

#include "tests/core/reference/naive_graph.h"
#include "tests/core/reference/naive_inputs.h"

namespace posewire::naive {

class Evaluator {
 public:
  // Clips are sampled where they were `rewind` ago, going by their present rates.
  Evaluator(const Graph& graph, const Inputs& inputs, Time rewind)
      : graph_(graph),
        rig_(graph.rig()),
        inputs_(inputs),
        values_(inputs.parameters),
        rewind_(rewind) {}

  const Pose& Evaluate(const Node& node);

 private:
  Pose Compute(const Node& node);
  Pose Clips(const Node& node) const;
  Pose Fades(const Node& node);
  Pose Slot(const Node& node);
  Pose Layers(const Node& node);
  Pose Aim(const v1::AimOffsetNode& node, const Pose& source) const;
  Pose Reach(const v1::TwoBoneIkNode& node, const Pose& input, double alpha) const;
  Pose Control(const v1::Node& node, const Pose& input) const;
  Vec3 ModelPoint(const v1::Value& point, v1::Space space) const;

  const Graph& graph_;
  const v1::Rig& rig_;
  const Inputs& inputs_;
  const Parameters& values_;
  Time rewind_;
  std::map<const Node*, Pose> poses_;
};

// A control's `alpha` or an aim offset's `weight`, and 1 for any other node.
double Strength(const v1::Node& node, const Parameters& values);

}  // namespace posewire::naive
