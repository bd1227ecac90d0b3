// One character, updated and posed by recursion over the graph's own messages. It shares nothing
// with the engine but core/math, and knows the graphs of Features::kLayering.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "posewire/v1/session.pb.h"
#include "tests/core/reference/naive_fades.h"

namespace posewire::naive {

class Character {
 public:
  // The messages must outlive this.
  Character(const v1::Rig& rig, const v1::Graph& graph, bool local_human_player);

  // Applies the commands, whomever they name, and returns the new pose.
  Pose Step(const v1::StepRequest& step);

 private:
  struct Node {
    const v1::Node* message = nullptr;
    Node* machine = nullptr;  // The one whose state holds it.
    std::vector<Node*> children;
    std::set<Node*> consumers;
    double last_weight = 0;

    Time time = 0;
    std::vector<MaskFade> masks;
    FadeStack stack;
    Pose last_pose;
    std::vector<std::vector<Node*>> states;
  };

  // Weights are found twice: first as if no montage hid anything, which is when machines run.
  enum class View { kUncovered, kActual };

  std::vector<Node*> AddNodes(const google::protobuf::RepeatedPtrField<v1::Node>& list,
                              Node* machine);
  std::vector<std::string> InputIds(const v1::Node& node) const;
  void Apply(const v1::Command& command);

  double Read(const v1::Value& value, double fallback) const;
  double Share(const v1::Value& value, double fallback) const;
  double Coverage(const std::string& slot) const;
  double MaskWeight(const Node& node, int index) const;
  double ChildWeight(const Node& node, int child, View view) const;
  double Weight(Node& node, View view);

  void RunMachine(Node& node);
  void Take(Node& node, const v1::StateMachineNode::Transition& transition, int target);
  bool HoldsOneShot(const std::vector<Node*>& nodes) const;
  void Restart(const std::vector<Node*>& nodes);
  void AdvanceClip(Node& node, Time dt) const;

  const v1::ClipNotes* Notes(const std::string& clip) const;
  const v1::Clip& SourceClip(const std::string& clip) const;
  Pose SampleClip(const std::string& clip, Time time) const;
  Pose Evaluate(const Node& node) const;
  Pose EvaluateSlot(const Node& node) const;

  const v1::Rig& rig_;
  const v1::Graph& graph_;
  bool local_human_player_;
  std::map<std::string, Node> nodes_;
  std::map<std::string, double> parameters_;
  std::vector<Play> plays_;

  // Of the present step.
  Time dt_ = 0;
  std::set<Time> stop_durations_;  // Of this step's transitions that stop montages.
  std::map<std::pair<const Node*, View>, double> weights_;
};

}  // namespace posewire::naive
