// What a node may read and do while one character updates.
#pragma once

#include <algorithm>

#include "core/runtime/graph/capturer.h"
#include "core/runtime/graph/step_scratch.h"
#include "core/runtime/math/weight.h"

namespace posewire {

class UpdateContext final : public Probes {
 public:
  UpdateContext(Character& character, Time dt, StepScratch& scratch, EventSink& events,
                Capturer& capturer)
      : graph_(*character.graph),
        character_(character),
        values_(character.values.data()),
        dt_(dt),
        scratch_(scratch),
        events_(events),
        capturer_(capturer) {}

  // Chooses the node that the calls below concern.
  void SetNode(int index) { SetNode(index, graph_.nodes[index]); }
  void SetNode(int index, const GraphNode& node) {
    index_ = index;
    node_ = &node;
    child_weights_ = values_ + node.first_child_weight;
  }

  int node() const { return index_; }
  Time dt() const { return dt_; }
  Character& character() { return character_; }
  const CompiledGraph& graph() const { return graph_; }

  double Number(const Expression& expression) const { return expression.Evaluate(values_, *this); }
  double Weight(const Expression& expression) const { return ClampWeight(Number(expression)); }
  Vec3 Vector(const Expression& expression) const {
    return expression.EvaluateVector(values_, *this);
  }

  const double* child_weights() const { return child_weights_; }
  void SetChildWeight(int child, double weight) { child_weights_[child] = weight; }
  void ClearChildWeights() { std::fill_n(child_weights_, node_->children.size(), 0.0); }
  // For a child that is a player.
  void SetRate(int child, double rate) {
    values_[node_->children[child].rate.index] = Clamped(rate, -kFastestRate, kFastestRate);
  }
  // The other children are only fading out.
  void SetLeadingChild(int child) { scratch_.nodes[index_].leading_child = child; }

  // At the last tick.
  bool WasRelevant(int node) const { return IsRelevant(character_.Get(graph_.nodes[node].weight)); }

  // The rest is for switching nodes, and for those that keep a pose.

  // Whether the node has decided in this step.
  bool IsRunning() const { return scratch_.nodes[index_].decided; }

  // Whether the node counts for the game: it is relevant or only hidden, and not only fading out.
  bool IsActive() const {
    const NodeStep& step = scratch_.nodes[index_];
    return step.leading && IsRelevant(step.unhidden_weight);
  }

  void Send(EventKind kind, const std::string& name) {
    events_.Send({index_, &node_->id, scratch_.weights[index_]}, kind, name);
  }

  // Restarts a state of this machine; see FindRestarts().
  void Restart(NodeRange state);
  // Whether that would restart a clip that does not loop.
  bool WouldRestartOneShot(NodeRange state);
  // Restarts the nodes behind a child that had no weight in the previous step.
  void RestartIdleNodesBehind(int child);

  void StopMontages(Time blend_out);

  // For a child that is a player: whether its clock runs in this step, the player itself or its
  // main variant, and a way to start them all over.
  bool RunsClocks() const {
    return IsRelevant(scratch_.weights[index_]) || node_->tick_when_irrelevant;
  }
  const ClipPlayer& PlayerOf(int child) const {
    return graph_.MainVariant(character_, node_->children[child].player);
  }
  void RestartPlayer(int child);

  // The node's, or before any SetNode() the character's.
  CaptureHandle CapturePose(Moment moment, Time nudge = 0) {
    return capturer_.Take(character_, scratch_, index_, moment, nudge);
  }
  CaptureHandle CaptureChild(int child, Moment moment) {
    return capturer_.Take(character_, scratch_, node_->children[child].node, moment, 0);
  }
  CaptureMaker& capture_maker() { return capturer_.maker(); }

  // Sends the events that a node owes: the ends of its windows, and the exit from its state.
  void Release(int node);

  double Probe(uint32_t index) const override;

 private:
  void RestartNode(int index);
  double SecondsRemaining(int node) const;

  const CompiledGraph& graph_;
  Character& character_;
  double* values_;
  Time dt_;
  StepScratch& scratch_;
  EventSink& events_;
  Capturer& capturer_;
  int index_ = kNone;
  const GraphNode* node_ = nullptr;
  double* child_weights_ = nullptr;
};

}  // namespace posewire
