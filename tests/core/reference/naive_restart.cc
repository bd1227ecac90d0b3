#include "tests/core/reference/naive_restart.h"

#include <algorithm>

namespace posewire::naive {
namespace {

// Adds a node and all that it depends on, through cached poses too.
void AddBehind(Node& node, std::set<Node*>& nodes) {
  nodes.insert(&node);
  for (Node* child : node.children) AddBehind(*child, nodes);
}

// Whether `consumer`, which does not restart, makes its input `node` carry on as well.
bool Keeps(Node& consumer, Node& node, const Node& machine, int state) {
  const std::set<Node*>& held = machine.states[state];
  if (&consumer == &machine && held.contains(&node)) return false;
  if (held.contains(&node) && !node.message->has_save_cached_pose()) return true;
  for (size_t i = 0; i < consumer.children.size(); ++i) {
    if (consumer.children[i] == &node && consumer.weight > 0 && consumer.shares[i] > 0) {
      return node.weight > 0;
    }
  }
  return false;
}

}  // namespace

std::set<Node*> RestartingWith(const Node& machine, int state) {
  const std::set<Node*>& held = machine.states[state];
  std::set<Node*> restarting;
  for (Node* node : held) AddBehind(*node, restarting);
  const auto carries_on = [&](Node* node) {
    bool reached = held.contains(node);
    for (Node* consumer : node->consumers) {
      if (restarting.contains(consumer)) {
        reached = true;
      } else if (Keeps(*consumer, *node, machine, state)) {
        return true;
      }
    }
    return !reached;
  };
  for (;;) {
    const auto found = std::ranges::find_if(restarting, carries_on);
    if (found == restarting.end()) return restarting;
    restarting.erase(found);
  }
}

void RestartIdle(Node& node) {
  if (node.weight > 0) return;
  node.Restart();
  for (Node* child : node.children) RestartIdle(*child);
}

}  // namespace posewire::naive
