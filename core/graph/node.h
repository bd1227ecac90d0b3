// The contract between the update and each kind of node.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/graph/character.h"
#include "posewire/v1/inspection.pb.h"

namespace posewire {

class Emitter;
class UpdateContext;

// Adds facts to a node's inspection.
class Description {
 public:
  explicit Description(v1::Inspection::Node& node) : node_(node) {}

  void Add(const std::string& name, const std::string& value) {
    Fill(*node_.add_details(), name, value);
  }
  void AddToChild(int child, const std::string& name, const std::string& value) {
    Fill(*node_.mutable_children(child)->add_details(), name, value);
  }

 private:
  static void Fill(v1::Inspection::Detail& detail, const std::string& name,
                   const std::string& value) {
    detail.set_name(name);
    detail.set_value(value);
  }

  v1::Inspection::Node& node_;
};

// A node's immutable part, shared by all characters; its state is fields of the Character.
class Node {
 public:
  virtual ~Node() = default;

  // Sets each child's weight and whatever else Emit() needs, from values and state. Runs from
  // consumers to producers, at spawn and perhaps twice in a step, so it must only derive.
  virtual void Weigh(UpdateContext& context) const = 0;

  // Appends the operations that make the node's pose, from state alone. Runs from producers to
  // consumers. Gives kNoPose only if all its children do.
  virtual PoseId Emit(Emitter& emitter) const = 0;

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

inline constexpr int kNone = -1;

// What a node weighs: another node, a clip player, or neither, as a slot's montages are.
struct Child {
  std::string label;
  int node = kNone;
  int player = kNone;
  Field<double> rate;  // The player's.
  PoseNeed need = PoseNeed::kAlike;
};

// A node and its place in the graph.
struct GraphNode {
  Field<double> ChildWeight(int child) const { return {first_child_weight + child}; }

  std::unique_ptr<const Node> behaviour;
  const SwitchingNode* switching = nullptr;  // The same object, if it is one.
  std::vector<Child> children;
  uint32_t first_child_weight = 0;
  Field<double> weight;  // In the character's pose at the last tick.
  bool tick_when_irrelevant = false;
  bool is_slot = false;  // Its child 0 is hidden by montages, rather than weighed down.
  bool is_save = false;
  bool has_players = false;  // Then all its children are.

  std::string id;
  std::string kind;
  std::vector<uint32_t> restarted_values;
  std::vector<uint32_t> restarted_captures;
  // By mask: the index of its MaskFade, or kNone if an expression drives it.
  std::vector<int> mask_fades;
};

// The nodes of one state, at any depth, which stand together in file order.
struct NodeRange {
  bool Contains(int node) const { return node >= first && node < end; }

  int first = 0;
  int end = 0;
};

}  // namespace posewire
