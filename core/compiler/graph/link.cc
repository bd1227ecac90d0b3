#include "core/compiler/graph/link.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/runtime/base/hash.h"

namespace posewire {
namespace {

class Linker {
 public:
  Linker(const Draft& draft, CompiledGraph& graph, Problems& problems)
      : draft_(draft), graph_(graph), problems_(problems), visits_(graph.nodes.size()) {}

  void Run() {
    graph_.output = kNone;
    for (const PendingInput& input : draft_.inputs) FindInput(input);
    if (graph_.output != kNone) Visit(graph_.output);
    graph_.order.assign(finished_.rbegin(), finished_.rend());
    for (const int node : finished_) {
      if (graph_.nodes[node].switching != nullptr) graph_.switching_nodes.push_back(node);
    }
    for (int node = 0; node < graph_.node_ids.size(); ++node) Visit(node);
    if (!has_cycle_) CheckPoseKinds();
    for (const PendingWatch& watch : draft_.watches) BindWatch(watch);
    if (problems_.any()) return;
    WatchSharedInputs();
    // FindRestarts() searches them by node.
    std::ranges::stable_sort(graph_.watched_weights, {}, &WatchedWeight::node);
    WarnOfPruned();
  }

 private:
  enum class VisitState : uint8_t { kNew, kOpen, kFinished };

  void FindInput(const PendingInput& input) {
    const bool is_output = input.node == kNone;
    const std::string field =
        is_output ? "output" : draft_.nodes[input.node].child_fields[input.child];
    int& target = is_output ? graph_.output : graph_.nodes[input.node].children[input.child].node;
    if (input.list == kNone) {
      const std::optional<int> save =
          problems_.Find(field, "saved pose", input.name, draft_.save_names);
      if (save) target = draft_.saves[*save];
      return;
    }
    const std::optional<int> found = FindName(graph_.node_ids, input.name);
    if (found && draft_.nodes[*found].list == input.list) {
      target = *found;
    } else if (found) {
      problems_.Fail(
          field,
          "node " + Quoted(input.name) +
              " is in another `nodes` list; share it with save_cached_pose and use_cached_pose");
    } else {
      NameTable neighbours;
      for (int node = 0; node < graph_.node_ids.size(); ++node) {
        if (draft_.nodes[node].list == input.list && node != input.node)
          neighbours.Add(graph_.node_ids[node]);
      }
      problems_.Find(field, "node", input.name, neighbours);
    }
  }

  // Depth first, so that a pose is used soon after it is made.
  void Visit(int node) {
    if (visits_[node] == VisitState::kFinished) return;
    if (visits_[node] == VisitState::kOpen) {
      ReportCycle(node);
      return;
    }
    visits_[node] = VisitState::kOpen;
    open_.push_back(node);
    for (const Child& child : graph_.nodes[node].children) {
      if (child.node != kNone) Visit(child.node);
    }
    open_.pop_back();
    visits_[node] = VisitState::kFinished;
    finished_.push_back(node);
  }

  void ReportCycle(int start) {
    constexpr int kMostMembersShown = 32;
    has_cycle_ = true;
    std::string members;
    auto node = std::find(open_.begin(), open_.end(), start);
    for (int shown = 0; node != open_.end() && shown < kMostMembersShown; ++node, ++shown) {
      members += Quoted(graph_.node_ids[*node]);
      if (draft_.nodes[*node].is_save())
        members += " (saved pose " + Quoted(draft_.nodes[*node].save_name) + ")";
      members += " -> ";
    }
    if (node != open_.end()) members += "... -> ";
    problems_.Fail(draft_.nodes[start].path,
                   "these nodes form a cycle, each an input of the one before: " + members +
                       Quoted(graph_.node_ids[start]));
  }

  void CheckPoseKinds() {
    std::vector<bool> additive(graph_.nodes.size());
    for (const int node : finished_) {
      additive[node] = CheckChildKinds(node, additive);
      // A whole pose's capture cannot stand in for a difference, nor one graph's difference for
      // another's.
      if (!additive[node]) continue;
      for (const uint32_t slot : graph_.nodes[node].restarted_captures) {
        graph_.layout.captures.Sign(slot, HashText(graph_.id()));
      }
    }
    if (graph_.output != kNone && additive[graph_.output]) {
      problems_.Fail("output",
                     "gives an additive pose; put it on a whole one with an `additive` node");
    }
  }

  // Returns whether the node's own pose is additive.
  bool CheckChildKinds(int node, const std::vector<bool>& additive) {
    std::optional<bool> own;
    const std::vector<Child>& children = graph_.nodes[node].children;
    for (size_t i = 0; i < children.size(); ++i) {
      const Child& child = children[i];
      if (child.node == kNone && child.player == kNone) continue;
      const bool is_additive = child.node != kNone
                                   ? additive[child.node]
                                   : graph_.clips[graph_.players[child.player].clip].additive;
      if (child.need == PoseNeed::kAlike && !own) own = is_additive;
      const bool wanted = child.need == PoseNeed::kAlike ? *own : child.need == PoseNeed::kAdditive;
      if (is_additive == wanted) continue;
      problems_.Fail(
          draft_.nodes[node].child_fields[i],
          is_additive
              ? "gives an additive pose where a whole one is needed"
              : "gives a whole pose where an additive one is needed; see `additive` under `clips`");
    }
    return own.value_or(false);
  }

  void BindWatch(const PendingWatch& pending) {
    const std::optional<int> index =
        problems_.Find(pending.field + ".node", "node", pending.spec.node, graph_.node_ids);
    if (!index) return;
    const GraphNode& node = graph_.nodes[*index];
    const bool is_slot = draft_.nodes[*index].is_slot();
    const uint32_t child = pending.spec.child.value_or(0);
    *pending.watch = {*index, is_slot};
    if (!pending.spec.child) {
      if (is_slot) return;
      problems_.Fail(pending.field + ".node", "slot_not_playing needs a slot, but " +
                                                  Quoted(node.id) + " is a " + node.kind);
    } else if (child >= node.children.size()) {
      problems_.Fail(pending.field + ".child",
                     absl::StrCat("node ", Quoted(node.id), " has no child ", child, "; it has ",
                                  node.children.size(), ", counted from 0"));
    } else if (!is_slot && WouldLatch(pending, *index)) {
      problems_.Fail(
          pending.field + ".node",
          "the check would latch: " + Quoted(node.id) +
              " is reached only through this mask, so it stops updating once the mask is off");
    } else if (!is_slot) {
      pending.watch->weight = {graph_.layout.values.Add(
          {node.id, node.children[child].label + ".checked_weight"}, true, {})};
      graph_.watched_weights.push_back({*index, static_cast<int>(child), pending.watch->weight});
    }
  }

  // A restart through a saved pose asks which consumers of a shared node used it in the last step.
  void WatchSharedInputs() {
    if (draft_.saves.empty() || graph_.switching_nodes.empty()) return;
    std::vector<int> consumers(graph_.nodes.size());
    for (const int index : graph_.order) {
      for (const Child& child : graph_.nodes[index].children) {
        if (child.node != kNone) ++consumers[child.node];
      }
    }
    for (const int index : graph_.order) {
      const GraphNode& node = graph_.nodes[index];
      for (int i = 0; node.children.size() > 1 && i < std::ssize(node.children); ++i) {
        const Child& child = node.children[i];
        if (child.node == kNone || consumers[child.node] < 2) continue;
        // A stored state that lacks the field counts the input as used.
        const uint32_t field =
            graph_.layout.values.Add({node.id, child.label + ".last_weight"}, true, {.initial = 1});
        graph_.watched_weights.push_back({index, i, {field}});
      }
    }
  }

  bool WouldLatch(const PendingWatch& watch, int checked) const {
    if (graph_.order.empty() || has_cycle_) return false;
    std::vector<bool> reached(graph_.nodes.size());
    reached[graph_.output] = true;
    for (const int node : graph_.order) {
      if (node == checked) return !reached[node];
      const std::vector<Child>& children = graph_.nodes[node].children;
      for (int i = 0; reached[node] && i < static_cast<int>(children.size()); ++i) {
        const bool gated = node == watch.owner && i == watch.spec.gated_child;
        if (children[i].node != kNone && !gated) reached[children[i].node] = true;
      }
    }
    return false;
  }

  // Warns of the top of each unused part; what lies below it is unused only for that reason.
  void WarnOfPruned() {
    std::vector<bool> consumed(graph_.nodes.size());
    consumed[graph_.output] = true;
    for (const GraphNode& node : graph_.nodes) {
      for (const Child& child : node.children) {
        if (child.node != kNone) consumed[child.node] = true;
      }
    }
    for (size_t node = graph_.order.size(); node < finished_.size(); ++node) {
      graph_.outlines[finished_[node]].pruned = true;
    }
    for (int node = 0; node < graph_.node_ids.size(); ++node) {
      const bool is_save = draft_.nodes[node].is_save();
      if (!graph_.outlines[node].pruned || (consumed[node] && !is_save)) continue;
      problems_.Warn(draft_.nodes[node].path, is_save ? "nothing uses the saved pose " +
                                                            Quoted(draft_.nodes[node].save_name) +
                                                            ", so it is pruned"
                                                      : "nothing uses this node, so it is pruned");
    }
  }

  const Draft& draft_;
  CompiledGraph& graph_;
  Problems& problems_;
  std::vector<VisitState> visits_;
  std::vector<int> open_;      // The path being visited.
  std::vector<int> finished_;  // Producers first; those that the output depends on come first.
  bool has_cycle_ = false;
};

}  // namespace

void LinkNodes(const Draft& draft, CompiledGraph& graph, Problems& problems) {
  Linker(draft, graph, problems).Run();
}

}  // namespace posewire
