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
  const PoseId root = poses_[job.nodes.front()];
  const size_t count = (root == kNoPose ? Rest() : root) + 1;
  if (owners != nullptr) owners->resize(count, job.nodes.front());
  return {store.Keep(count), store.captures.data() + first_capture_, job.lod};
}

Transform Emitter::placement() const {
  const Transform now{character().position, character().rotation};
  return job_->moment == Moment::kLastTick ? character().this_step.moved_from.value_or(now) : now;
}

double Emitter::MontageWeight(const PlayingMontage& playing) const {
  return job_->moment == Moment::kLastTick ? playing.last_weight : playing.weight;
}

PoseId Emitter::MontagePose(const PlayingMontage& playing) {
  const Time time = job_->moment == Moment::kNow ? playing.cursor.time : playing.last_time;
  const Montage& montage = graph_->montages[playing.montage];
  const bool held = montage.hold && playing.next[playing.section] == kNoSection &&
                    time == montage.sections[playing.section].end;
  const double rate = held ? 0 : playing.rate;
  if (job_->moment != Moment::kNow) {
    return Append(Op::Sample(montage.clip, time + Scaled(job_->nudge, rate), false, 0));
  }
  return NoteTravel(Append(Op::Sample(montage.clip, time, false, static_cast<float>(rate))),
                    montage.clip, playing.travel);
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

PoseId Emitter::NoteTravel(PoseId sample, int clip, const RootMotion& travel) {
  if (const int bone = graph_->clips[clip].motion_bone; bone != kNone) {
    travels_.push_back({sample, bone, travel});
  }
  return sample;
}

PoseId Emitter::PlayerPose(int index) {
  const ClipPlayer& player = graph_->players[index];
  const PlayerStep& step = job_->scratch.players[index];
  if (job_->moment == Moment::kNow)
    return NoteTravel(Append(step.sample), player.clip, step.travel);
  const Time position = player.Position(character());
  const double rate = character().Get(player.rate);
  const bool holds_still = !player.loop && position == (rate < 0 ? 0 : player.length);
  const Time nudge = holds_still ? 0 : Scaled(job_->nudge, rate);
  const Time time = player.origin + Advanced(position, nudge, player.length, player.loop);
  return Append(Op::Sample(player.clip, time, player.loop, 0));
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
