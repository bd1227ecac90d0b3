// The contract between the update and each kind of node.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/runtime/fields.h"
#include "core/runtime/graph/character.h"

namespace posewire {

class Emitter;
class UpdateContext;

struct PoseAssets;

inline constexpr int kNone = -1;

// Facts about a node at one tick, for people.
struct Description {
  struct Detail {
    int child = kNone;  // The one that it is about, if any.
    std::string name;
    std::string value;
  };

  void Add(std::string name, std::string value) {
    AddToChild(kNone, std::move(name), std::move(value));
  }
  void AddToChild(int child, std::string name, std::string value) {
    details.push_back({child, std::move(name), std::move(value)});
  }

  std::vector<Detail> details;
};

// A node's immutable part, shared by all characters; its state is fields of the Character. Each
// kind is a struct of plain data, which lists it in POSEWIRE_FIELDS and which the compiler fills.
class Node {
 public:
  virtual ~Node() = default;

  // Sets each child's weight and whatever else Emit() needs, from values and state. Runs from
  // consumers to producers, at spawn and perhaps twice in a step, so it must only derive.
  virtual void Weigh(UpdateContext& context) const = 0;

  // Appends the operations that make the node's pose, from state alone. Runs from producers to
  // consumers. Gives kNoPose only if all its children do.
  virtual PoseId Emit(Emitter& emitter) const = 0;

  // A child's share in the root motion of the bone in that slot, given all its children's weights.
  virtual double ShareAtBone(const PoseAssets& /*assets*/, const double* weights, int child,
                             int /*slot*/) const {
    return weights[child];
  }

  // Whether its pose is there to be shared, so that only a consumer which is playing keeps it from
  // restarting with a state.
  virtual bool IsShared() const { return false; }

  virtual void Describe(const Character& /*character*/, Description& /*description*/) const {}
};

// A node that chooses among its children over time. It also runs while only a montage hides it.
class SwitchingNode : public Node {
 public:
  // Moves its state on by one step. Runs once, before Weigh().
  virtual void Decide(UpdateContext& context) const = 0;

  // Runs after Decide(), once every clock has advanced, from producers to consumers.
  virtual void Settle(UpdateContext& /*context*/) const {}

  // Sends the events that it still owes, as it stops being active, restarts or goes.
  virtual void Release(UpdateContext& /*context*/) const {}

  virtual int CurrentChild(const Character& character) const = 0;

  // How long that child had been current when this step began.
  virtual Time TimeInChild(const Character& character) const = 0;
};

// The kind of pose that a node needs from a child.
enum class PoseNeed : uint8_t {
  kAlike,  // Whole or additive, like its other such children; the node's own pose is the same.
  kWhole,
  kAdditive,
};

// What a node weighs: another node, a clip player, or neither, as a slot's montages are.
struct Child {
  std::string label;
  int node = kNone;
  int player = kNone;
  Field<double> rate;  // The player's.
  PoseNeed need = PoseNeed::kAlike;
  // The node may hide it, but does not weigh it down: its machines keep deciding at any weight.
  bool only_hidden = false;
  bool has_variants = false;  // The player has.

  POSEWIRE_FIELDS(label, node, player, rate, need, only_hidden, has_variants)
};

// A node and its place in the graph.
struct GraphNode {
  Field<double> ChildWeight(int child) const { return {first_child_weight + child}; }

  void SetBehaviour(std::unique_ptr<Node> node) {
    switching = dynamic_cast<const SwitchingNode*>(node.get());
    behaviour = std::move(node);
  }

  std::unique_ptr<Node> behaviour;
  const SwitchingNode* switching = nullptr;  // The same object, if it is one.
  std::vector<Child> children;
  uint32_t first_child_weight = 0;
  Field<double> weight;  // In the character's pose at the last tick.
  bool tick_when_irrelevant = false;
  bool has_players = false;  // Then all its children are.

  std::string id;
  std::string kind;
  std::vector<uint32_t> restarted_values;
  std::vector<uint32_t> restarted_captures;
  // By mask: the index of its MaskFade, or kNone if an expression drives it.
  std::vector<int> mask_fades;
  int inertia = kNone;  // For a slot with inertial montages: the index in CompiledGraph::inertias.

  POSEWIRE_FIELDS(children, first_child_weight, weight, tick_when_irrelevant, has_players, id, kind,
                  restarted_values, restarted_captures, mask_fades, inertia)
};

// The nodes of one state, at any depth, which stand together in file order.
struct NodeRange {
  bool Contains(int node) const { return node >= first && node < end; }

  int first = 0;
  int end = 0;

  POSEWIRE_FIELDS(first, end)
};

// A list of nodes that another node holds.
struct Subgraph {
  NodeRange nodes;
  bool holds_one_shot = false;  // Whether one of them plays a clip that does not loop.

  POSEWIRE_FIELDS(nodes, holds_one_shot)
};

// How one node reads the weight of another's child.
struct ChildWatch {
  int node = 0;
  bool shows_montages = false;  // Then its children are weighed from those, as of this step.
  Field<double> weight;         // Otherwise: as of the node's last update before this step.

  POSEWIRE_FIELDS(node, shows_montages, weight)
};

}  // namespace posewire
