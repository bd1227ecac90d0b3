// One step's transitions and weights, found by recursion from each node to its consumers.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "tests/core/reference/naive_graph.h"
#include "tests/core/reference/naive_inputs.h"

namespace posewire::naive {

class Updater {
 public:
  Updater(Graph& graph, Inputs& inputs, bool local_human_player, Time dt)
      : graph_(graph),
        plays_(inputs.plays),
        values_(inputs.parameters),
        local_human_player_(local_human_player),
        dt_(dt) {}

  // Runs machines and selectors, and leaves each node's weight and shares in it. Call it once.
  void Run();

 private:
  // Weights are found twice: first as if no montage hid anything, which is when machines run.
  enum class View { kUncovered, kActual };

  double Coverage(const std::string& slot) const;
  double MaskWeight(const Node& node, int index) const;
  double ChildWeight(const Node& node, int child, View view) const;
  std::vector<double> Shares(const Node& node) const;
  double Weight(Node& node, View view);

  void RunSelector(Node& node) const;
  void RunRandom(Node& node) const;
  void RunMachine(Node& node);
  void Take(Node& node, const v1::StateMachineNode::Transition& transition, int target);

  Graph& graph_;
  std::vector<Play>& plays_;
  const Parameters& values_;
  bool local_human_player_;
  Time dt_;
  std::set<Time> stop_durations_;  // Of the transitions that stop montages.
  std::map<std::pair<const Node*, View>, double> weights_;
};

}  // namespace posewire::naive
