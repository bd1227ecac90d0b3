// Builds a graph's nodes, each through its own kind's code.
#pragma once

#include "core/compiler/graph/draft.h"
#include "core/compiler/graph/player_builder.h"
#include "core/compiler/graph/symbols.h"
#include "core/compiler/graph/used_clips.h"

namespace posewire {

// Adds nodes to the graph in file order, and leaves the names of their inputs in the draft.
class GraphBuilder final : public NodeBuilder {
 public:
  GraphBuilder(const Rig& rig, CompiledGraph& graph, Draft& draft, Problems& problems,
               UsedClips& clips, ClipSets& sets, Symbols& symbols)
      : rig_(rig),
        graph_(graph),
        draft_(draft),
        problems_(problems),
        clips_(clips),
        sets_(sets),
        symbols_(symbols),
        players_(graph, draft, clips, sets) {}

  void Build(const v1::Graph& message);

  void Fail(std::string_view field, std::string_view message) override;
  void Warn(std::string_view field, std::string_view message) override {
    problems_.Warn(PathOf(field), message);
  }
  bool Check(const absl::Status& status, std::string_view field) override;
  const CompiledGraph& graph() const override { return graph_; }
  const Rig& rig() const override { return rig_; }
  Expression Number(std::string_view field, const v1::Value& value,
                    std::optional<double> fallback) override;
  Expression Vector(std::string_view field, const v1::Value& value, std::optional<Vec3> fallback,
                    bool number_allowed) override;
  bool IsAngle(const v1::Value& value) const override { return symbols_.IsAngle(value); }
  Time Duration(std::string_view field, double seconds) override;
  std::optional<int> Bone(std::string_view field, const std::string& name) override;
  const Socket* FindSocket(std::string_view field, const std::string& name) override;
  std::span<const ClipReplacement> Replacements(const std::string& clip) override {
    return sets_.Of(clip);
  }
  std::optional<int> Clip(std::string_view field, const std::string& name) override;
  std::optional<StillFrame> Frame(std::string_view field, const std::string& clip,
                                  double seconds) override;
  int Lod(std::string_view field, const std::string& name) override;
  void AddInput(std::string_view field, std::string label, const std::string& id,
                PoseNeed need) override;
  void AddSharedInput(std::string_view field, const std::string& name) override;
  void AddPlayer(std::string_view field, const PlayerSpec& spec) override;
  void AddMontages(const std::string& group) override;
  Subgraph AddSubgraph(std::string_view field, const std::string& label, const NodeMessages& nodes,
                       const std::string& output, PoseNeed need) override;
  void SharePose(std::string_view field, const std::string& name) override;
  void DescribeTransition(NodeOutline::Transition transition) override;
  Latch AddLatch(const std::string& name) override;
  CaptureSlot AddCapture(const std::string& name) override;
  CaptureSlot Snapshot(const std::string& name) override;
  int AddMaskFade(std::optional<MaskFade> fade) override;
  int AddGatedWeight(GatedWeight weight) override;
  int AddMask(std::vector<double> weights, std::vector<bool> in_model_space) override;
  int AddControl(const PoseControl& control, const ControlNeeds& needs) override;
  int AddModelSpaceDifference(StillFrame pose, StillFrame reference) override;
  std::vector<Transform> PoseAt(StillFrame frame) const override {
    return clips_.catalog().PoseAt(frame);
  }
  void Watch(std::string_view field, WatchSpec spec, ChildWatch* watch) override;

 private:
  // The node being built.
  struct Site {
    int node = kNone;
    std::string path;  // Of its kind's message, such as `nodes[2].blend`.
    int depth = 0;     // Of machines around it.
    int subjects = 0;  // Masks and still clips that it has added.
  };

  uint32_t AddValue(const std::string& name, bool is_number, const FieldSpec& spec) override;

  // Returns the list's number.
  int BuildList(const std::string& path, const NodeMessages& nodes, const std::string& state);
  void BuildOne(const v1::Node& message);
  int AddChild(std::string_view field, Child child);

  int MachineInScope() const;
  std::string PathOf(std::string_view field) const { return JoinPath(site_.path, field); }
  std::string NextSubjectName() { return node().id + "/" + std::to_string(site_.subjects++); }
  GraphNode& node() { return graph_.nodes[site_.node]; }

  const Rig& rig_;
  CompiledGraph& graph_;
  Draft& draft_;
  Problems& problems_;
  UsedClips& clips_;
  ClipSets& sets_;
  Symbols& symbols_;
  PlayerBuilder players_;
  Site site_;
  int lists_ = 0;
  size_t children_ = 0;
  size_t control_arguments_ = 0;
  int warping_nodes_ = 0;
  NameTable slot_groups_;
};

}  // namespace posewire
