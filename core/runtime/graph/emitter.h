// Writes a character's recipe, one node at a time.
#pragma once

#include <span>
#include <vector>

#include "core/runtime/graph/recipe_store.h"
#include "core/runtime/graph/root_motion_blend.h"
#include "core/runtime/graph/step_scratch.h"
#include "core/runtime/math/weight.h"

namespace posewire {

// Which clocks a recipe reads.
enum class Moment : uint8_t {
  kNow,       // Those that this step has just advanced.
  kLastTick,  // Those of the last tick; for nodes that this step has not yet reached.
};

// How much of the character a recipe covers.
enum class EmitScope : uint8_t {
  kNode,       // The first node's pose.
  kPose,       // That node is the output, and the blend of a graph swap lies over it.
  kCharacter,  // The same, with its scale and the hitboxes that are off.
};

struct EmitJob {
  const Character& character;
  const StepScratch& scratch;
  std::span<const int> nodes;       // Consumers first; the first gives the recipe's pose.
  std::span<const double> weights;  // By node. Those that are not relevant emit nothing.
  Moment moment = Moment::kNow;
  Time nudge = 0;  // Moves the last tick's clocks by this much, to measure velocities.
  int lod = 0;
  EmitScope scope = EmitScope::kNode;
};

// Every function that takes a pose accepts kNoPose, and drops an operation that would do nothing.
class Emitter {
 public:
  // Appends the recipe to `store`; the result is valid until that grows. If given, `owners` gets
  // the node of each operation.
  Recipe Run(const EmitJob& job, RecipeStore& store, std::vector<int>* owners = nullptr);

  // Of the recipe that the last Run() gave, at Moment::kNow, before the character's scale. Nothing
  // if none of its clips travels.
  std::optional<RootMotion> Travel(const Recipe& recipe) {
    if (travels_.empty()) return std::nullopt;
    return BlendTravel(*graph_, recipe.ops, travels_, overlays_, travel_scratch_);
  }

  // The rest is for nodes.

  const Character& character() const { return *character_; }
  // Where the character stands at this moment.
  Transform placement() const;
  Time nudge() const { return job_->nudge; }
  int lod() const { return job_->lod; }
  int node() const { return node_; }

  double ChildWeight(int child) const { return child_weights_[child]; }

  // The pose of a child node or player, or kNoPose if it is not relevant.
  PoseId Child(int index) {
    const auto& child = children_[index];
    if (child.node != kNone) return IsRelevant(weights_[child.node]) ? poses_[child.node] : kNoPose;
    if (!IsRelevant(weight_ * ChildWeight(index))) return kNoPose;
    if (child.has_variants) [[unlikely]]
      return VariantsPose(child.player, weight_ * ChildWeight(index));
    return ready_samples_ != nullptr ? Append(ready_samples_[child.player].sample)
                                     : PlayerPose(child.player);
  }

  double MontageWeight(const PlayingMontage& playing) const;
  PoseId MontagePose(const PlayingMontage& playing);

  // The metres a second that a pose's root motion covers, as the blend of its clips' means, before
  // the character's scale. A clip whose time is set from a value counts as going forward at
  // `driven_speed`. Without that, each clip counts as playing at 1 or -1.
  Vec3 MeanVelocity(PoseId pose, std::optional<double> driven_speed);

  PoseId Rest();
  // The only frame of a still clip.
  PoseId Still(int clip);
  // kNoPose if the slot is empty.
  PoseId Captured(CaptureSlot slot);

  PoseId Blend(PoseId a, PoseId b, double weight) {
    if (a == kNoPose) return b;
    if (b == kNoPose || a == b || !IsRelevant(weight)) return a;
    if (IsFull(weight)) return b;
    return Append(Op::Make(OpKind::kBlend, 0, a, b, static_cast<float>(weight)));
  }
  // `kind` is kMask, kAdd or kAddInModelSpace.
  PoseId Layer(OpKind kind, int mask, PoseId source, PoseId layer, double weight) {
    if (source == kNoPose || layer == kNoPose || !IsRelevant(weight)) return source;
    return Append(Op::Make(kind, mask, source, layer, static_cast<float>(weight)));
  }
  // Blends a capture over the pose, and leaves the pose's root motion whole.
  PoseId Overlay(PoseId source, CaptureSlot slot, double weight);
  PoseId Offset(PoseId source, CaptureSlot slot, double weight);
  PoseId Control(PoseId source, int control, std::span<const float> arguments);

 private:
  // None if a value sets its time, since that rate jitters. For a montage in hit-stop, its first.
  std::optional<double> OwnRateOf(const Op& sample) const;

  PoseId Append(const Op op) {
    const size_t index = count_;
    if (index == room_.size()) [[unlikely]]
      return GrowAndAppend(op);
    count_ = index + 1;
    room_[index] = op;
    return static_cast<PoseId>(index);
  }
  PoseId GrowAndAppend(Op op);
  void DescribeCharacter();
  PoseId NoteTravel(PoseId sample, int motion_bone, const RootMotion& travel);
  PoseId VariantsPose(int player, double weight);
  PoseId PlayerPose(int index);
  // As of this moment; it may be null.
  const CaptureHandle& CaptureIn(CaptureSlot slot) const;
  int NameCapture(CaptureSlot slot);

  const EmitJob* job_ = nullptr;
  const Character* character_ = nullptr;
  const CompiledGraph* graph_ = nullptr;
  RecipeStore* store_ = nullptr;
  const double* weights_ = nullptr;
  // Null unless the players' samples are as the update left them, and none of them travels.
  const PlayerStep* ready_samples_ = nullptr;
  std::span<Op> room_;  // The store's. Its first `count_` are the recipe so far.
  size_t count_ = 0;
  size_t first_capture_ = 0;
  int node_ = 0;
  double weight_ = 0;
  const posewire::Child* children_ = nullptr;
  const double* child_weights_ = nullptr;
  std::vector<PoseId> poses_;  // By node.
  std::vector<SampleTravel> travels_;
  std::vector<PoseId> overlays_;  // In rising order: the results of Overlay().
  std::vector<SampleTravel> velocities_;
  std::vector<RootMotion> travel_scratch_;
};

// Mixes the poses that are added to it in proportion to their weights.
class WeightedMix {
 public:
  explicit WeightedMix(Emitter& emitter) : emitter_(emitter) {}

  void Add(PoseId pose, double weight) {
    if (pose == kNoPose) return;
    weight_ += weight;
    pose_ = emitter_.Blend(pose_, pose, weight / weight_);
  }

  PoseId pose() const { return pose_; }
  double weight() const { return weight_; }

 private:
  Emitter& emitter_;
  PoseId pose_ = kNoPose;
  double weight_ = 0;
};

}  // namespace posewire
