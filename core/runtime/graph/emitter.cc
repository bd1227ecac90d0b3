#include "core/runtime/graph/emitter.h"

#include <ranges>

namespace posewire {

Recipe Emitter::Run(const EmitJob& job, RecipeStore& store, std::vector<int>* owners) {
  job_ = &job;
  character_ = &job.character;
  graph_ = job.character.graph.get();
  store_ = &store;
  weights_ = job.weights.data();
  ready_samples_ = job.moment == Moment::kNow && graph_->motion_slots.empty()
                       ? job.scratch.players.data()
                       : nullptr;
  room_ = store.room();
  count_ = 0;
  first_capture_ = store.captures.size();
  travels_.clear();
  overlays_.clear();
  if (poses_.size() < job.weights.size()) poses_.resize(job.weights.size());

  if (job.scope == EmitScope::kCharacter &&
      (job.character.Get(graph_->scale) != 1 || !graph_->hitbox_conditions.empty())) [[unlikely]] {
    DescribeCharacter();
  }

  const double* const values = job.character.values.data();
  const GraphNode* const nodes = graph_->nodes.data();
  const double* const weights = weights_;
  PoseId* const poses = poses_.data();
  for (const int index : std::views::reverse(job.nodes)) {
    if (!IsRelevant(weights[index])) continue;
    const GraphNode& node = nodes[index];
    node_ = index;
    weight_ = weights[index];
    children_ = node.children.data();
    child_weights_ = values + node.first_child_weight;
    poses[index] = node.behaviour->Emit(*this);
    if (owners != nullptr) [[unlikely]]
      owners->resize(count_, index);
  }
  PoseId root = poses_[job.nodes.front()];
  if (root == kNoPose) root = Rest();
  const Inertia& swap = graph_->inertias.front();
  if (swap.IsBlending(job.character) && job.scope != EmitScope::kNode)
    root = swap.Emit(*this, root);
  const size_t count = root + 1;
  if (owners != nullptr) owners->resize(count, job.nodes.front());
  return {store.Keep(count), store.captures.data() + first_capture_, job.lod};
}

void Emitter::DescribeCharacter() {
  if (const double scale = character().Get(graph_->scale); scale != 1) {
    Append(Op::Make(OpKind::kScale, 0, kNoPose, kNoPose, static_cast<float>(scale)));
  }
  for (const HitboxCondition& condition : graph_->hitbox_conditions) {
    if (character().Get(condition.off)) Append(Op::Make(OpKind::kHitboxOff, condition.hitbox));
  }
}

Transform Emitter::placement() const {
  const Transform now{character().position, character().rotation};
  return job_->moment == Moment::kLastTick ? character().this_step.moved_from.value_or(now) : now;
}

double Emitter::MontageWeight(const PlayingMontage& playing) const {
  return job_->moment == Moment::kLastTick ? playing.last_weight : playing.weight;
}

PoseId Emitter::MontagePose(const PlayingMontage& playing) {
  const bool now = job_->moment == Moment::kNow;
  const Time time = now ? playing.cursor.time : playing.last_time;
  const int index = now ? playing.section : playing.last_section;
  const Montage& montage = graph_->montages[playing.montage];
  const Montage::Section& section = SectionsOf(montage, playing)[index];
  const bool held = montage.hold && playing.next[index] == kNoSection && time == section.end;
  const double rate = held ? 0 : playing.rate;
  const PoseId sample = Append(
      Op::Sample(section.clip, time + Scaled(job_->nudge, rate), false, static_cast<float>(rate)));
  return now ? NoteTravel(sample, montage.motion_bone, playing.travel) : sample;
}

Vec3 Emitter::MeanVelocity(PoseId pose, std::optional<double> driven_speed) {
  const std::span<const Op> ops = room_.first(pose + 1);
  velocities_.clear();
  for (PoseId i = 0; i <= pose; ++i) {
    if (ops[i].kind() != OpKind::kSample) continue;
    const GraphClip& clip = graph_->clips[ops[i].subject()];
    const std::optional<double> rate = OwnRateOf(ops[i]);
    Vec3 velocity = clip.velocity * (rate.value_or(1) < 0 ? -1 : 1);
    if (driven_speed)
      velocity = rate ? clip.velocity * *rate : NormalizedOr(clip.velocity, {}) * *driven_speed;
    velocities_.push_back({i, clip.motion_bone, {velocity.x, velocity.z}});
  }
  return BlendTravel(*graph_, ops, velocities_, overlays_, travel_scratch_).translation();
}

std::optional<double> Emitter::OwnRateOf(const Op& sample) const {
  for (const ClockDriver& driver : graph_->clock_drivers) {
    const ClipPlayer& player = graph_->players[driver.player];
    const auto rate = static_cast<float>(character().Get(player.rate));
    if (player.clip == sample.subject() && IsRelevant(weights_[player.node]) &&
        Op::Sample(player.clip, 0, false, rate).rate() == sample.rate()) {
      return std::nullopt;
    }
  }
  for (const PlayingMontage& playing : character().montages) {
    if (playing.rate == 0 && sample.rate() == 0 && graph_->ClipOf(playing) == sample.subject())
      return playing.first_rate;
  }
  return sample.rate();
}

PoseId Emitter::Rest() { return Append(Op::Make(OpKind::kRest)); }

PoseId Emitter::Still(int clip) { return Append(Op::Sample(clip, 0, false, 0)); }

PoseId Emitter::Captured(CaptureSlot slot) {
  if (CaptureIn(slot) == nullptr) return kNoPose;
  return Append(Op::Make(OpKind::kCapture, NameCapture(slot)));
}

PoseId Emitter::Overlay(PoseId source, CaptureSlot slot, double weight) {
  if (source == kNoPose || CaptureIn(slot) == nullptr || !IsRelevant(weight)) return source;
  const PoseId still = Captured(slot);
  overlays_.push_back(
      Append(Op::Make(OpKind::kBlend, 0, source, still, static_cast<float>(ClampWeight(weight)))));
  return overlays_.back();
}

PoseId Emitter::Offset(PoseId source, CaptureSlot slot, double weight) {
  if (source == kNoPose || CaptureIn(slot) == nullptr || weight == 0) return source;
  return Append(
      Op::Make(OpKind::kOffset, NameCapture(slot), source, kNoPose, static_cast<float>(weight)));
}

PoseId Emitter::Control(PoseId source, int control, std::span<const float> arguments) {
  if (source == kNoPose) return source;
  for (size_t i = 0; i < arguments.size(); i += 2) {
    Append(Op::Arguments(arguments[i], i + 1 < arguments.size() ? arguments[i + 1] : 0));
  }
  return Append(Op::Make(OpKind::kControl, control, source));
}

PoseId Emitter::GrowAndAppend(Op op) {
  store_->GrowRoom();
  room_ = store_->room();
  room_[count_] = op;
  return static_cast<PoseId>(count_++);
}

PoseId Emitter::NoteTravel(PoseId sample, int motion_bone, const RootMotion& travel) {
  if (motion_bone != kNone) travels_.push_back({sample, motion_bone, travel});
  return sample;
}

PoseId Emitter::VariantsPose(int player, double weight) {
  WeightedMix mix(*this);
  ForEachVariant(character(), graph_->players[player].variants, player,
                 [&](int variant, double share) {
                   if (IsRelevant(weight * share)) mix.Add(PlayerPose(variant), share);
                 });
  return mix.pose();
}

PoseId Emitter::PlayerPose(int index) {
  const ClipPlayer& player = graph_->players[index];
  const PlayerStep& step = job_->scratch.players[index];
  if (job_->moment == Moment::kNow)
    return NoteTravel(Append(step.sample), graph_->clips[player.clip].motion_bone, step.travel);
  const Time position = player.Position(character());
  const double rate = character().Get(player.rate);
  const bool holds_still = !player.loop && position == (rate < 0 ? 0 : player.length);
  const Time nudge = holds_still ? 0 : Scaled(job_->nudge, rate);
  const Time time = player.origin + Advanced(position, nudge, player.length, player.loop);
  return Append(Op::Sample(player.clip, time, player.loop, static_cast<float>(rate)));
}

const CaptureHandle& Emitter::CaptureIn(CaptureSlot slot) const {
  if (job_->moment == Moment::kLastTick) {
    for (const auto& [index, capture] : character().this_step.replaced_captures) {
      if (index == slot.index) return capture;
    }
  }
  return character().captures[slot.index];
}

int Emitter::NameCapture(CaptureSlot slot) {
  store_->captures.push_back(CaptureIn(slot));
  return static_cast<int>(store_->captures.size() - first_capture_ - 1);
}

}  // namespace posewire
