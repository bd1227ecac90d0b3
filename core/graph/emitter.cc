#include "core/graph/emitter.h"

namespace posewire {

Recipe Emitter::Run(const EmitJob& job, RecipeStore& store, std::vector<int>* owners) {
  job_ = &job;
  graph_ = job.character.graph.get();
  store_ = &store;
  weights_ = job.weights.data();
  count_ = 0;
  first_capture_ = store.captures.size();
  travels_.clear();
  if (poses_.size() < job.weights.size()) poses_.resize(job.weights.size());

  const double* const values = job.character.values.data();
  for (auto index = job.nodes.rbegin(); index != job.nodes.rend(); ++index) {
    if (!IsRelevant(weights_[*index])) continue;
    const GraphNode& node = graph_->nodes[*index];
    node_ = *index;
    children_ = node.children.data();
    child_weights_ = values + node.first_child_weight;
    poses_[*index] = node.behaviour->Emit(*this);
    if (owners != nullptr) owners->resize(count_, node_);
  }
  const PoseId root = poses_[job.nodes.front()];
  const size_t count = (root == kNoPose ? Rest() : root) + 1;
  for (; count_ > count; --count_) store.ops.pop_back();
  if (owners != nullptr) owners->resize(count, node_);
  return {std::span(store.ops).last(count), store.captures.data() + first_capture_, job.lod};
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
  return SampleAt(montage.clip, time, false, held ? 0 : playing.rate, playing.travel);
}

PoseId Emitter::Rest() { return Append(Op::Make(OpKind::kRest)); }

PoseId Emitter::Still(int clip) { return Append(Op::Sample(clip, 0, false, 0)); }

PoseId Emitter::Captured(CaptureSlot slot) {
  if (character().captures[slot.index] == nullptr) return kNoPose;
  return Append(Op::Make(OpKind::kCapture, NameCapture(slot)));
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
  const double rate = character().Get(player.rate);
  Time time = character().Get(player.time);
  if (job_->moment == Moment::kNow) [[likely]] {
    // How far a clip has run past its end tells when, inside the tick, it arrived there.
    if (!player.loop) time = step.start + step.advance;
    if (!player.travels) {
      return Append(Op::Sample(player.clip, time, player.loop, static_cast<float>(rate)));
    }
  }
  if (job_->moment == Moment::kStepStart && step.running) time = step.start;
  return SampleAt(player.clip, time, player.loop, rate, step.travel);
}

int Emitter::NameCapture(CaptureSlot slot) {
  store_->captures.push_back(character().captures[slot.index]);
  return static_cast<int>(store_->captures.size() - first_capture_ - 1);
}

}  // namespace posewire
