#include "core/runtime/graph/restart.h"

#include <algorithm>
#include <ranges>

#include "core/runtime/math/weight.h"

namespace posewire {
namespace {

// What is known of a node until its turn comes.
constexpr uint8_t kReached = 1;  // A node that restarts consumes it.
constexpr uint8_t kSpared = 2;   // A node that carries on needs it.
constexpr uint8_t kAbove = 4;    // It is the machine, or depends on it.

// Whether the node gave this input any weight in the previous step. Its own field may already hold
// this step's, so this reads the watched weights, which the compiler sorts by node.
bool UsedInput(const Character& character, int node, int input) {
  return std::ranges::none_of(
      std::ranges::equal_range(character.graph->watched_weights, node, {}, &WatchedWeight::node),
      [&](const WatchedWeight& watched) {
        return watched.child == input && character.Get(watched.field) == 0;
      });
}

}  // namespace

void FindRestarts(const Character& character, int machine, NodeRange state,
                  std::vector<uint8_t>& restarts) {
  const CompiledGraph& graph = *character.graph;
  std::vector<uint8_t>& marks = restarts;
  marks.assign(graph.nodes.size(), 0);
  // A save in the state may use the machine's own pose, and the machine must not restart itself.
  for (const int index : std::views::reverse(graph.order)) {
    const auto is_above = [&](const Child& c) { return c.node != kNone && marks[c.node] != 0; };
    if (index == machine || std::ranges::any_of(graph.nodes[index].children, is_above)) {
      marks[index] = kAbove;
    }
  }

  const auto played = [&](int node) { return IsRelevant(character.Get(graph.nodes[node].weight)); };
  const auto spares = [&](int consumer, int input) {
    const int child = graph.nodes[consumer].children[input].node;
    if (state.Contains(child) &&
        (consumer == machine || !graph.nodes[child].behaviour->IsShared())) {
      return state.Contains(consumer);
    }
    return played(consumer) && played(child) && UsedInput(character, consumer, input);
  };
  for (const int index : graph.order) {
    const bool starts_over =
        state.Contains(index) ? (marks[index] & kSpared) == 0 : marks[index] == kReached;
    restarts[index] = starts_over ? 1 : 0;
    for (int input = 0; input < std::ssize(graph.nodes[index].children); ++input) {
      const Child& child = graph.nodes[index].children[input];
      if (child.node == kNone) continue;
      if (starts_over) {
        marks[child.node] |= kReached;
      } else if (spares(index, input)) {
        marks[child.node] |= kSpared;
      }
    }
  }
}

}  // namespace posewire
