// One character, stepped straight from the rules and from the graph's own messages. It shares
// nothing with the engine but core/runtime/math, and knows the graphs of Features::kReference.
#pragma once

#include <map>
#include <set>
#include <string>

#include "tests/core/reference/naive_graph.h"
#include "tests/core/reference/naive_inputs.h"
#include "tests/core/reference/naive_sync.h"

namespace posewire::naive {

class Character {
 public:
  // The messages must outlive this.
  Character(const v1::Rig& rig, const v1::Graph& graph, bool local_human_player);

  // Applies the commands, whomever they name, and returns the new pose.
  Pose Step(const v1::StepRequest& step);

  // The kinds of node that have at least this weight in the last pose, times their strength.
  std::set<v1::Node::KindCase> KindsShown(double least_weight) const;

 private:
  void Apply(const v1::Command& command);
  void PlayMontage(const v1::Montage& montage, double start_time);
  void AdvanceMasks(Time dt);
  void AdvanceClocks(Time dt);
  void Evaluate();

  Graph graph_;
  Inputs inputs_;
  bool local_human_player_;
  std::map<std::string, SyncGroup> sync_groups_;
  // Of the last tick. The rules leave open what a snapshot takes before the first.
  Pose pose_;
};

}  // namespace posewire::naive
