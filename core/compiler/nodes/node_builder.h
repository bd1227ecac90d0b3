// What a node may ask of the compiler.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/base/status.h"
#include "core/compiler/rig/rig.h"
#include "core/runtime/graph/compiled_graph.h"
#include "posewire/v1/node.pb.h"

namespace posewire {

struct PlayerSpec {
  int clip = 0;
  bool loop = true;
  Time start = 0;                   // It may lie outside the clip.
  std::string sync_group;           // A name that other nodes may share.
  bool synced_within_node = false;  // Without such a name: in step with the node's other players.
  // A value that sets its time: in seconds, or as that of a curve.
  std::optional<Field<double>> driver;
  std::optional<std::string> matched_curve;
};

// A clip that a set plays in place of another.
struct ClipReplacement {
  int set = 0;
  Field<double> set_weight;
  std::string clip;
  std::string field;  // Where the set says so, from the graph's top.
};

// What a control does to a pose, besides turning bones.
struct ControlNeeds {
  std::vector<int> bones;  // Those that it reads in order to change one of their ancestors.
  std::optional<int> moved_bone;
  ScaleKind scale = ScaleKind::kNone;
  bool own_scale = false;
  bool placement = false;  // It reads where the character stands.
  bool velocity = false;   // It calls Emitter::MeanVelocity().
  size_t arguments = 0;    // Floats, at most.
};

// What one node wants to know of another.
struct WatchSpec {
  std::string node;
  // The child whose weight is read. Without one, the node must be one that shows montages.
  std::optional<uint32_t> child;
  int gated_child = 0;  // The watcher's own child, which the answer can switch off.
};

using NodeMessages = google::protobuf::RepeatedPtrField<v1::Node>;

// One frame of one of the rig's clips.
struct StillFrame {
  int clip = 0;
  Time time = 0;
};

// Every `field` is a path within the node's own message, such as `masks[0].input`. A call that
// finds a fault records it and returns something harmless, so that one compile reports all faults;
// a graph with faults never runs.
class NodeBuilder {
 public:
  virtual ~NodeBuilder() = default;

  virtual void Fail(std::string_view field, std::string_view message) = 0;
  // For what is legal but surely not meant.
  virtual void Warn(std::string_view field, std::string_view message) = 0;
  // Records a failure, whose field is taken as within `field`. Returns whether it was OK.
  virtual bool Check(const absl::Status& status, std::string_view field) = 0;
  bool Check(const absl::Status& status) { return Check(status, ""); }

  // The graph so far.
  virtual const CompiledGraph& graph() const = 0;
  virtual const Rig& rig() const = 0;

  // Without a fallback, the value is required.
  virtual Expression Number(std::string_view field, const v1::Value& value,
                            std::optional<double> fallback) = 0;
  virtual Expression Vector(std::string_view field, const v1::Value& value,
                            std::optional<Vec3> fallback, bool number_allowed) = 0;
  Expression Vector(std::string_view field, const v1::Value& value, std::optional<Vec3> fallback) {
    return Vector(field, value, fallback, /*number_allowed=*/false);
  }
  // Whether the value is just the name of an angle.
  virtual bool IsAngle(const v1::Value& value) const = 0;
  virtual Time Duration(std::string_view field, double seconds) = 0;

  virtual std::optional<int> Bone(std::string_view field, const std::string& name) = 0;
  virtual const Socket* FindSocket(std::string_view field, const std::string& name) = 0;
  // What sets play in place of a clip, in order of precedence. Players see to that themselves.
  virtual std::span<const ClipReplacement> Replacements(const std::string& clip) = 0;
  virtual std::optional<int> Clip(std::string_view field, const std::string& name) = 0;
  virtual std::optional<StillFrame> Frame(std::string_view field, const std::string& clip,
                                          double seconds) = 0;
  // The last LOD if the name is empty.
  virtual int Lod(std::string_view field, const std::string& name) = 0;

  // Each of these adds the node's next child.
  virtual void AddInput(std::string_view field, std::string label, const std::string& id,
                        PoseNeed need) = 0;
  virtual void AddSharedInput(std::string_view field, const std::string& name) = 0;
  // A node has players or other children, never both.
  virtual void AddPlayer(std::string_view field, const PlayerSpec& spec) = 0;
  virtual void AddMontages(const std::string& group) = 0;  // They hide its other children.
  // `field` is a message with the fields `nodes` and `output`.
  virtual Subgraph AddSubgraph(std::string_view field, const std::string& label,
                               const NodeMessages& nodes, const std::string& output,
                               PoseNeed need) = 0;

  // Offers the node's pose under a name, to AddSharedInput() in any list.
  virtual void SharePose(std::string_view field, const std::string& name) = 0;
  virtual void DescribeTransition(NodeOutline::Transition transition) = 0;

  template <typename T>
  Field<T> AddField(const std::string& name, const FieldSpec& spec) {
    if constexpr (std::is_same_v<T, Vec3>) {
      const uint32_t first = AddValue(name + ".x", true, spec);
      AddValue(name + ".y", true, spec);
      AddValue(name + ".z", true, spec);
      return {first};
    } else {
      return {AddValue(name, std::is_floating_point_v<T>, spec)};
    }
  }
  // A value from 0 to 1, and what that was as the last step ended: -1 at first and after a restart.
  virtual Latch AddLatch(const std::string& name) = 0;
  // The node's own, emptied when it restarts.
  virtual CaptureSlot AddCapture(const std::string& name) = 0;
  // The character's, filled by `take_pose_snapshot`.
  virtual CaptureSlot Snapshot(const std::string& name) = 0;

  // For each of the node's masks in turn: how commands move it, if they do. Returns the fade's
  // index.
  virtual int AddMaskFade(std::optional<MaskFade> fade) = 0;
  // Returns its index in the graph, which then runs it at every step.
  virtual int AddGatedWeight(GatedWeight weight) = 0;

  // Each returns the subject for the operations that use it. Lists are by bone.
  virtual int AddMask(std::vector<double> weights, std::vector<bool> in_model_space) = 0;
  virtual int AddControl(const PoseControl& control, const ControlNeeds& needs) = 0;
  // A still clip of the difference between two frames, with rotations in model space.
  virtual int AddModelSpaceDifference(StillFrame pose, StillFrame reference) = 0;
  virtual std::vector<Transform> PoseAt(StillFrame frame) const = 0;

  // Fills `watch`, which must stay in place, once every node is built.
  virtual void Watch(std::string_view field, WatchSpec spec, ChildWatch* watch) = 0;

 protected:
  virtual uint32_t AddValue(const std::string& name, bool is_number, const FieldSpec& spec) = 0;
};

}  // namespace posewire
