// A graph in the form that sessions run.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "core/runtime/fields.h"
#include "core/runtime/geometry/shape.h"
#include "core/runtime/graph/clip_set.h"
#include "core/runtime/graph/clock_driver.h"
#include "core/runtime/graph/gated_weight.h"
#include "core/runtime/graph/inertia.h"
#include "core/runtime/graph/mask_fade.h"
#include "core/runtime/graph/motion_warping.h"
#include "core/runtime/graph/node.h"
#include "core/runtime/graph/parameters.h"
#include "core/runtime/graph/player.h"
#include "core/runtime/graph/warp_target.h"
#include "core/runtime/pose/bounds.h"
#include "core/runtime/pose/hitbox_bounds.h"

namespace posewire {

// What the update needs of a clip; its keys are in PoseAssets, at the same index.
struct GraphClip {
  Time length = 0;
  bool additive = false;
  int motion_bone = kNone;  // Index into CompiledGraph::motion_slots.
  NotifyTrack notifies;
  Time loop_start = 0;
  NotifyTrack loop_notifies;      // Counted from `loop_start`, unless that is 0.
  std::vector<WarpWindow> warps;  // In order of time.
  Vec3 velocity;  // Of its root motion along the ground: the mean, in its own moving frame.

  POSEWIRE_FIELDS(length, additive, motion_bone, notifies, loop_start, loop_notifies, warps,
                  velocity)
};

// A call in an expression that reads the character's state.
struct ProbeCall {
  enum class Kind : uint8_t {
    kDt,
    kField,           // `subject` is the index of a value.
    kMontagePlaying,  // `subject` is the montage.
    kInWindow,        // `subject` is among the window names.
    kInState,         // From here on, `subject` is a node.
    kStateTime,
    kTimeRemaining,
  };

  Kind kind = Kind::kDt;
  int subject = 0;
  int child = 0;

  POSEWIRE_FIELDS(kind, subject, child)
};

// A child's weight as of its parent's last update before this step, kept for a mask's rule.
struct WatchedWeight {
  int node = 0;
  int child = 0;
  Field<double> field;

  POSEWIRE_FIELDS(node, child, field)
};

// A curve's value at the last tick, kept for an expression.
struct WatchedCurve {
  int id = 0;
  Field<double> field;

  POSEWIRE_FIELDS(id, field)
};

struct Hitbox {
  std::string name;
  int bone = 0;
  std::vector<std::string> tags;
  Shape shape;
  Affine placement;  // In the bone's space.

  POSEWIRE_FIELDS(name, bone, tags, shape, placement)
};

// The `when` of a hitbox.
struct HitboxCondition {
  int hitbox = 0;
  Expression when;
  Field<bool> off;

  POSEWIRE_FIELDS(hitbox, when, off)
};

struct Socket {
  int bone = 0;
  Transform placement;  // In the bone's space, as is `tip`.
  Vec3 tip;
  double radius = 0;

  POSEWIRE_FIELDS(bone, placement, tip, radius)
};

// Where a node stands in the graph's file.
struct NodeOutline {
  struct Transition {
    std::string from;
    std::string to;
    std::string when;

    POSEWIRE_FIELDS(from, to, when)
  };

  std::string machine;  // The one whose state holds it, if any.
  std::string state;
  std::vector<Transition> transitions;
  bool pruned = false;  // The output does not depend on it.

  POSEWIRE_FIELDS(machine, state, transitions, pruned)
};

// Something in the graph's file that is legal, but may not be meant.
struct GraphWarning {
  std::string field;
  std::string message;

  POSEWIRE_FIELDS(field, message)
};

// Plain data, and immutable once compiled, so any thread may use it. Each NameTable names the list
// beside it.
class CompiledGraph {
 public:
  explicit CompiledGraph(std::string id = "") : id_(std::move(id)) {}

  // The caller's name for this content. It enters state hashes and snapshots.
  const std::string& id() const { return id_; }

  // Whether the two have bones of the same names in the same order.
  bool HasBonesOf(const CompiledGraph& other) const {
    return this == &other || std::ranges::equal(bone_names.names(), other.bone_names.names());
  }

  // Counted from the player's origin.
  const NotifyTrack& NotifiesOf(const ClipPlayer& player) const {
    const GraphClip& clip = clips[player.clip];
    return player.origin > 0 ? clip.loop_notifies : clip.notifies;
  }

  // That of its present section.
  int ClipOf(const PlayingMontage& playing) const {
    return SectionsOf(montages[playing.montage], playing)[playing.section].clip;
  }
  // The player, or whichever of its variants has the most weight.
  const ClipPlayer& MainVariant(const Character& character, int player) const;

  // Heap bytes held, approximately.
  size_t MemoryBytes() const;

  std::string rig_id;
  NameTable bone_names;
  std::vector<GraphWarning> warnings;

  StateLayout layout;
  Field<double> scale;
  Field<uint32_t> seed;
  std::vector<Latch> latches;

  NameTable parameter_names;
  std::vector<Parameter> parameters;
  std::vector<Parameter> smoothed_parameters;
  std::vector<Field<bool>> triggers;
  NameTable variable_names;
  std::vector<Variable> variables;
  std::vector<ProbeCall> probes;

  NameTable node_ids;
  std::vector<GraphNode> nodes;       // In file order.
  std::vector<NodeOutline> outlines;  // Likewise.
  int output = 0;
  std::vector<int> order;            // The nodes that the output depends on, consumers first.
  std::vector<int> switching_nodes;  // Those of them that are, producers first.
  std::vector<MaskFade> mask_fades;
  std::vector<GatedWeight> gated_weights;
  std::vector<WatchedWeight> watched_weights;
  std::vector<WatchedCurve> watched_curves;
  // The first is the whole pose's, for swaps. The others are those of slots.
  std::vector<Inertia> inertias;
  bool reads_placement = false;  // Whether some control works in world space.

  std::vector<ClipPlayer> players;
  std::vector<int> windowed_players;  // Those whose clips have windows.
  std::vector<int> varied_players;    // Those that have variants.
  std::vector<SyncGroup> sync_groups;
  std::vector<ClockDriver> clock_drivers;
  std::vector<ClipSet> clip_sets;
  NameTable montage_names;
  std::vector<Montage> montages;
  NameTable snapshot_names;
  std::vector<CaptureSlot> snapshots;
  NameTable warp_target_names;
  std::vector<WarpTarget> warp_targets;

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

  NameTable hitbox_names;
  std::vector<Hitbox> hitboxes;
  std::vector<HitboxCondition> hitbox_conditions;  // In order of hitbox.
  std::vector<int> hitbox_bones;                   // By hitbox.
  std::vector<HitboxBounds> hitbox_bounds;         // By block of hitboxes.
  Reach hitbox_reach;
  NameTable tag_names;  // Those of the hitboxes, and those that the graph declares.
  NameTable socket_names;
  std::vector<Socket> sockets;

  POSEWIRE_FIELDS(id_, rig_id, bone_names, warnings, layout, scale, seed, latches, parameter_names,
                  parameters, smoothed_parameters, triggers, variable_names, variables, probes,
                  node_ids, nodes, outlines, output, order, switching_nodes, mask_fades,
                  gated_weights, watched_weights, watched_curves, inertias, reads_placement,
                  players, windowed_players, varied_players, sync_groups, clock_drivers, clip_sets,
                  montage_names, montages, snapshot_names, snapshots, warp_target_names,
                  warp_targets, poses, clip_names, clips, mask_names, control_names, curve_names,
                  window_names, motion_slots, lod_names, lod_bones, hitbox_names, hitboxes,
                  hitbox_conditions, hitbox_bones, hitbox_bounds, hitbox_reach, tag_names,
                  socket_names, sockets)

 private:
  std::string id_;
};

}  // namespace posewire
