#include "core/graph/emitter.h"

#include <algorithm>

#include "core/math/weight.h"

namespace posewire {

Recipe Emitter::Run(const EmitJob& job, RecipeStore& store, std::vector<int>* owners) {
  job_ = &job;
  graph_ = job.character.graph.get();
  store_ = &store;
  first_op_ = store.ops.size();
  first_capture_ = store.captures.size();
  travels_.clear();
  if (poses_.size() < graph_->nodes.size()) poses_.resize(graph_->nodes.size());

  for (auto node = job.nodes.rbegin(); node != job.nodes.rend(); ++node) {
    if (!IsRelevant(job.weights[*node])) continue;
    node_ = *node;
    poses_[node_] = graph_->nodes[node_].behaviour->Emit(*this);
    if (owners != nullptr) owners->resize(store.ops.size() - first_op_, node_);
  }
  const PoseId root = poses_[job.nodes.front()];
  const size_t count = (root == kNoPose ? Rest() : root) + 1;
  store.ops.erase(store.ops.begin() + static_cast<ptrdiff_t>(first_op_ + count), store.ops.end());
  if (owners != nullptr) owners->resize(count, node_);
  return {{&store.ops[first_op_], count}, store.captures.data() + first_capture_, job.lod};
}

Transform Emitter::placement() const {
  const Transform now{character().position, character().rotation};
  return job_->moment == Moment::kLastTick ? character().this_step.moved_from.value_or(now) : now;
}

PoseId Emitter::Child(int index) {
  const auto& child = graph_->nodes[node_].children[index];
  if (child.node != kNone)
    return IsRelevant(job_->weights[child.node]) ? poses_[child.node] : kNoPose;
  return IsRelevant(job_->weights[node_] * ChildWeight(index)) ? PlayerPose(child.player) : kNoPose;
}

double Emitter::MontageWeight(const PlayingMontage& playing) const {
  return job_->moment == Moment::kLastTick ? playing.last_weight : playing.weight;
}

PoseId Emitter::MontagePose(const PlayingMontage& playing) {
  const Time time = job_->moment == Moment::kNow ? playing.cursor.time : playing.last_time;
  const Montage& montage = graph_->montages[playing.montage];
  const bool held = montage.hold && playing.next[playing.section] == kNoSection &&
                    time == montage.sections[playing.section].end;
  return SampleAt(montage.clip, time, false, held ? 0 : playing.rate, playing.travel);
}

PoseId Emitter::Rest() { return Append(Op::Make(OpKind::kRest)); }

PoseId Emitter::Still(int clip) { return Append(Op::Sample(clip, 0, false, 0)); }

PoseId Emitter::Captured(CaptureSlot slot) {
  if (character().captures[slot.index] == nullptr) return kNoPose;
  return Append(Op::Make(OpKind::kCapture, NameCapture(slot)));
}

PoseId Emitter::Blend(PoseId a, PoseId b, double weight) {
  if (a == kNoPose) return b;
  if (b == kNoPose || a == b || !IsRelevant(weight)) return a;
  if (IsFull(weight)) return b;
  return Append(Op::Make(OpKind::kBlend, 0, a, b, static_cast<float>(weight)));
}

PoseId Emitter::Layer(OpKind kind, int mask, PoseId source, PoseId layer, double weight) {
  if (source == kNoPose || layer == kNoPose || !IsRelevant(weight)) return source;
  return Append(Op::Make(kind, mask, source, layer, static_cast<float>(weight)));
}

PoseId Emitter::Offset(PoseId source, CaptureSlot slot, double weight) {
  if (source == kNoPose || character().captures[slot.index] == nullptr || weight == 0)
    return source;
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

inline PoseId Emitter::Append(Op op) {
  store_->ops.push_back(op);
  return static_cast<PoseId>(store_->ops.size() - first_op_ - 1);
}

PoseId Emitter::SampleAt(int clip, Time time, bool loop, double rate, const Motion& travel) {
  if (job_->moment != Moment::kNow) {
    const Time length = graph_->clips[clip].length;
    if (loop && time == length) time = 0;
    if (!loop && time == (rate < 0 ? 0 : length)) rate = 0;  // It is holding still.
    return Append(Op::Sample(clip, time + Scaled(job_->nudge, rate), false, 0));
  }
  const PoseId sample = Append(Op::Sample(clip, time, loop, static_cast<float>(rate)));
  if (const int bone = graph_->clips[clip].motion_bone; bone != kNone) {
    travels_.push_back({sample, bone, travel});
  }
  return sample;
}

PoseId Emitter::PlayerPose(int index) {
  const Player& player = graph_->players[index];
  const PlayerStep& step = job_->scratch.players[index];
  Time time = character().Get(player.time);
  if (job_->moment == Moment::kStepStart && step.running) time = step.start;
  // How far a clip has run past its end tells when, inside the tick, it arrived there.
  if (job_->moment == Moment::kNow && !player.loop) time = step.start + step.advance;
  return SampleAt(player.clip, time, player.loop, character().Get(player.rate), step.travel);
}

int Emitter::NameCapture(CaptureSlot slot) {
  store_->captures.push_back(character().captures[slot.index]);
  return static_cast<int>(store_->captures.size() - first_capture_ - 1);
}

}  // namespace posewire
