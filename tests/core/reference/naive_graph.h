// A graph's nodes, linked to one another, with the state that one character has in each.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tests/core/reference/naive_clip.h"
#include "tests/core/reference/naive_fades.h"
#include "tests/core/reference/naive_inertia.h"

namespace posewire::naive {

struct Node {
  const v1::Node* message = nullptr;
  Node* machine = nullptr;  // The one whose state holds it.
  std::vector<Node*> children;
  // In file order, so that sums of weights always round alike.
  std::vector<Node*> consumers;
  // The nodes of each state, at any depth.
  std::vector<std::set<Node*>> states;

  // These are of the last finished update. The shares are the weights within this node of its
  // children, or of a blend space's samples.
  double weight = 0;
  std::vector<double> shares;
  // The weight depends on a sum whose last bit may change with the order of its terms.
  bool weight_is_rounded = false;

  // A clip's, or one for each sample of a blend space.
  std::vector<Clock> clocks;
  std::string sync_group;
  std::vector<MaskFade> masks;
  FadeStack stack;
  // It applies to all that the stack shows, later fades included.
  std::optional<Inertia> inertia;
  // Whether a selector ran in the previous step.
  bool ran = false;
  // For a random node.
  bool has_chosen = false;
  uint64_t draws = 0;
  // A machine's pose at the last tick, and kVelocitySpan before it.
  Pose last_pose;
  Pose earlier_pose;

  void Restart();
};

class Graph {
 public:
  // The messages must outlive this.
  Graph(const v1::Rig& rig, const v1::Graph& message);
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  const v1::Rig& rig() const { return rig_; }
  const v1::Graph& message() const { return message_; }
  const Clip& clip(const std::string& name) const { return clips_.at(name); }
  const std::vector<Extent>& extents() const { return extents_; }

  // In file order.
  std::deque<Node>& nodes() { return nodes_; }
  const std::deque<Node>& nodes() const { return nodes_; }
  Node& node(const std::string& id) { return *by_id_.at(id); }

 private:
  std::set<Node*> AddNodes(const google::protobuf::RepeatedPtrField<v1::Node>& list, Node* machine);
  void AddClocks(Node& node) const;
  void MeasureExtents();
  std::vector<std::string> InputIds(const v1::Node& node) const;

  const v1::Rig& rig_;
  const v1::Graph& message_;
  std::map<std::string, Clip> clips_;
  std::vector<Extent> extents_;
  std::deque<Node> nodes_;
  std::map<std::string, Node*> by_id_;
};

}  // namespace posewire::naive
