// A graph in the form that sessions run.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/geometry/shape.h"
#include "core/graph/gated_weight.h"
#include "core/graph/mask_fade.h"
#include "core/graph/node.h"
#include "core/graph/parameters.h"
#include "core/graph/player.h"
#include "core/pose/growth.h"
#include "core/rig/rig.h"

namespace posewire {

// What the update needs of a clip; its keys are in PoseAssets, at the same index.
struct GraphClip {
  Time length = 0;
  bool additive = false;
  int motion_bone = kNone;  // Index into CompiledGraph::motion_slots.
  NotifyTrack notifies;
  Time loop_start = 0;
  NotifyTrack loop_notifies;  // Counted from `loop_start`, unless that is 0.
};

// A call in an expression that reads the character's state.
struct ProbeCall {
  enum class Kind : uint8_t {
    kDt,
    kField,           // `subject` is the index of a value.
    kMontagePlaying,  // `subject` is the montage.
    kInState,         // From here on, `subject` is a node.
    kStateTime,
    kTimeRemaining,
  };

  Kind kind = Kind::kDt;
  int subject = 0;
  int child = 0;
};

// A child's weight as of its parent's last update before this step, kept for a mask's rule.
struct WatchedWeight {
  int node = 0;
  int child = 0;
  Field<double> field;
};

// A curve's value at the last tick, kept for an expression.
struct WatchedCurve {
  int id = 0;
  Field<double> field;
};

struct Hitbox {
  std::string name;
  int bone = 0;
  std::vector<std::string> tags;
  Shape shape;
  Affine placement;  // In the bone's space.
  double reach = 0;  // From the bone to the shape's farthest point, at most.
};

struct Socket {
  int bone = 0;
  Transform placement;  // In the bone's space, as is `tip`.
  Vec3 tip;
  double radius = 0;
};

// Immutable once compiled, so any thread may use it. Each NameTable names the list beside it.
class CompiledGraph {
 public:
  CompiledGraph(std::string id, std::shared_ptr<const Rig> rig)
      : id_(std::move(id)), rig_(std::move(rig)) {}

  const std::string& id() const { return id_; }
  const Rig& rig() const { return *rig_; }
  const v1::GraphOutline& outline() const { return outline_; }
  const std::vector<v1::Problem>& warnings() const { return warnings_; }

  // Heap bytes held, approximately, without the rig's.
  size_t MemoryBytes() const;

  // Counted from the player's origin.
  const NotifyTrack& NotifiesOf(const Player& player) const {
    const GraphClip& clip = clips[player.clip];
    return player.origin > 0 ? clip.loop_notifies : clip.notifies;
  }

  // For the compiler.
  v1::GraphOutline& mutable_outline() { return outline_; }
  void AddWarning(const std::string& field, const std::string& message);

  StateLayout layout;

  NameTable parameter_names;
  std::vector<Parameter> parameters;
  std::vector<Parameter> smoothed_parameters;
  std::vector<Field<bool>> triggers;
  NameTable variable_names;
  std::vector<Variable> variables;
  std::vector<ProbeCall> probes;

  NameTable node_ids;
  std::vector<GraphNode> nodes;  // In file order.
  int output = 0;
  std::vector<int> order;            // The nodes that the output depends on, consumers first.
  std::vector<int> switching_nodes;  // Those of them that are, producers first.
  std::vector<MaskFade> mask_fades;
  std::vector<GatedWeight> gated_weights;
  std::vector<WatchedWeight> watched_weights;
  std::vector<WatchedCurve> watched_curves;
  bool reads_placement = false;  // Whether some control works in world space.

  std::vector<Player> players;
  std::vector<int> windowed_players;  // Those whose clips have windows.
  std::vector<SyncGroup> sync_groups;
  NameTable montage_names;
  std::vector<Montage> montages;
  NameTable snapshot_names;
  std::vector<CaptureSlot> snapshots;

  PoseAssets poses;
  NameTable clip_names;
  std::vector<GraphClip> clips;
  NameTable mask_names;     // Of poses.masks.
  NameTable control_names;  // Of poses.controls.
  NameTable curve_names;    // In alphabetical order.
  NameTable window_names;
  std::vector<int> motion_slots;  // The bones that clips take root motion from.

  NameTable lod_names;                      // The first is "full".
  std::vector<std::vector<int>> lod_bones;  // Those kept, in the rig's order.

  std::vector<Hitbox> hitboxes;
  std::vector<int> hitbox_bones;  // By hitbox.
  Reach hitbox_reach;
  NameTable tag_names;  // Those of the hitboxes, and those that the graph declares.
  NameTable socket_names;
  std::vector<Socket> sockets;

 private:
  std::string id_;
  std::shared_ptr<const Rig> rig_;
  v1::GraphOutline outline_;
  std::vector<v1::Problem> warnings_;
};

}  // namespace posewire
