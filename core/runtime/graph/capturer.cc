#include "core/runtime/graph/capturer.h"

#include <algorithm>

#include "core/runtime/math/weight.h"

namespace posewire {

CaptureHandle Capturer::Take(const Character& character, const StepScratch& scratch, int node,
                             Moment moment, Time nudge) {
  WeighFrom(character, node == kNone ? character.graph->output : node);
  const EmitScope scope = node == kNone ? EmitScope::kPose : EmitScope::kNode;
  const Recipe recipe =
      emitter_.Run({character, scratch, nodes_, weights_, moment, nudge, 0, scope}, store_);
  CaptureHandle capture = maker_.FromRecipe(character.graph->poses, recipe);
  store_.Clear();
  return capture;
}

void Capturer::WeighFrom(const Character& character, int node) {
  const CompiledGraph& graph = *character.graph;
  weights_.assign(graph.nodes.size(), 0);
  weights_[node] = 1;
  nodes_.clear();
  for (const int index : graph.order) {
    if (!IsRelevant(weights_[index])) continue;
    nodes_.push_back(index);
    weights_[index] = std::min(weights_[index], 1.0);
    const GraphNode& parent = graph.nodes[index];
    for (int i = 0; i < static_cast<int>(parent.children.size()); ++i) {
      if (parent.children[i].node == kNone) continue;
      // What hides a child may have changed since it was weighed; the node drops what it does not
      // show.
      const double share =
          parent.children[i].only_hidden ? 1 : character.Get(parent.ChildWeight(i));
      weights_[parent.children[i].node] += weights_[index] * share;
    }
  }
}

}  // namespace posewire
