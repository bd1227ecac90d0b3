// What one character's update works out on the way. None of it outlives the step.
#pragma once

#include <algorithm>
#include <vector>

#include "core/runtime/graph/compiled_graph.h"

namespace posewire {

struct NodeStep {
  double unhidden_weight = 0;  // Its weight if slots hid nothing.
  int leading_child = kNone;   // If set, its other children are only fading out.
  bool leading = false;        // Something other than a fading-out state reaches it.
  bool decided = false;        // In any pass of this step.
};

struct PlayerStep {
  bool running = false;  // Otherwise the rest is stale.
  bool leading = false;
  bool sends_notifies = false;
  double weight = 0;     // In the character's pose; 0 if it runs silently.
  double influence = 0;  // In its sync group.
  Time start = 0;        // As ClipPlayer::Position().
  Time advance = 0;
  Op sample{};        // Of where it arrived.
  RootMotion travel;  // Only if its clip travels.
};

// A list whose room is set beforehand, so that adding checks nothing.
class IndexList {
 public:
  IndexList() = default;
  IndexList(const IndexList&) = delete;
  IndexList& operator=(const IndexList&) = delete;

  void Reset(size_t room) {
    items_.resize(room);
    clear();
  }
  void clear() { end_ = items_.data(); }
  void push_back(int index) { *end_++ = index; }

  const int* begin() const { return items_.data(); }
  const int* end() const { return end_; }

 private:
  std::vector<int> items_;
  int* end_ = nullptr;
};

// An update finds all of it clear, and clears what it has touched as it ends.
struct StepScratch {
  bool Fits(const CompiledGraph& graph) const {
    return graph.nodes.size() <= nodes.size() && graph.players.size() <= players.size();
  }

  // Clears everything, with room for that graph.
  void Reset(const CompiledGraph& graph) {
    nodes.assign(std::max(nodes.size(), graph.nodes.size()), {});
    weights.assign(nodes.size(), 0);
    running_nodes.Reset(nodes.size());
    players.assign(std::max(players.size(), graph.players.size()), {});
    running_players.Reset(players.size());
  }

  void StopPlayers() {
    PlayerStep* const steps = players.data();
    for (const int player : running_players) steps[player].running = false;
    running_players.clear();
  }

  std::vector<double> weights;  // By node: in the character's pose.
  std::vector<NodeStep> nodes;
  IndexList running_nodes;  // Consumers first.
  // A decision changed what earlier nodes were weighed from.
  bool weigh_again = false;
  int weigh_passes = 0;

  std::vector<PlayerStep> players;
  IndexList running_players;

  std::vector<uint8_t> marks;  // By node, for restarts.
};

}  // namespace posewire
