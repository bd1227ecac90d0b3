// What one character's update works out on the way. None of it outlives the step.
#pragma once

#include <vector>

#include "core/graph/compiled_graph.h"

namespace posewire {

struct NodeStep {
  double unhidden_weight = 0;  // Its weight if slots hid nothing.
  int leading_child = kNone;   // If set, its other children are only fading out.
  bool leading = false;        // Something other than a fading-out state reaches it.
  bool running = false;        // It has been weighed in this pass.
};

struct PlayerStep {
  bool running = false;
  bool leading = false;
  bool sends_notifies = false;
  double weight = 0;     // In the character's pose; 0 if it runs silently.
  double influence = 0;  // In its sync group.
  Time start = 0;
  Time advance = 0;
  Motion travel;
};

struct StepScratch {
  std::vector<double> weights;  // By node: in the character's pose.
  std::vector<NodeStep> nodes;
  std::vector<uint8_t> decided;    // By node.
  std::vector<int> running_nodes;  // Consumers first.
  // A decision changed what earlier nodes were weighed from.
  bool weigh_again = false;
  int weigh_passes = 0;

  std::vector<PlayerStep> players;
  std::vector<int> running_players;

  std::vector<uint8_t> marks;  // By node, for restarts.
};

}  // namespace posewire
