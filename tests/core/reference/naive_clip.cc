#include "tests/core/reference/naive_clip.h"

#include <algorithm>
#include <cmath>

#include "tests/core/reference/naive_keys.h"

namespace posewire::naive {
namespace {

const v1::ClipNotes& FindNotes(const v1::Graph& graph, const std::string& name) {
  for (const v1::ClipNotes& notes : graph.clips()) {
    if (notes.name() == name) return notes;
  }
  return v1::ClipNotes::default_instance();
}

}  // namespace

Clip::Clip(const v1::Rig& rig, const v1::Graph& graph, const std::string& name)
    : rig_(&rig),
      notes_(&FindNotes(graph, name)),
      source_(&FindClip(rig, notes_->source().empty() ? name : notes_->source())),
      loop_start_(FromSeconds(FirstKeyTime(*source_))),
      first_pose_(Sample(rig, *source_, 0)) {
  if (!notes_->has_root_motion()) return;
  constexpr int kSlices = 60;
  Vec3 sum;
  Transform before;
  for (int i = 1; i <= kSlices; ++i) {
    const Transform after =
        Travel(Sample(rig, *source_, ToSeconds(loop_start_ + lap() * i / kSlices)));
    sum = sum + Rotate(Inverse(before.rotation), after.position - before.position);
    angle_ += RotationVector(Inverse(before.rotation) * after.rotation).y;
    before = after;
  }
  distance_ = Length(sum);
  velocity_ = sum / ToSeconds(lap());
  angle_ = std::abs(angle_);
}

Pose Clip::At(Time time, double rate) const {
  Pose pose = Sample(*rig_, *source_, ToSeconds(time));
  if (notes_->has_root_motion()) {
    const Transform travel = Travel(pose);
    Transform& root = pose[BoneNamed(*rig_, notes_->root_motion().bone())].local;
    root.position = Rotate(Inverse(travel.rotation), root.position - travel.position);
    root.rotation = Inverse(travel.rotation) * root.rotation;
    pose[0].velocity = velocity_ * rate;
    pose[0].heading = rate < 0 ? -velocity_ : velocity_;
  }
  if (!notes_->has_additive()) return pose;
  const v1::AdditiveReference& reference = notes_->additive();
  const v1::Clip& base = reference.clip().empty() ? *source_ : FindClip(*rig_, reference.clip());
  return Difference(pose, Sample(*rig_, base, reference.time()));
}

Transform Clip::Travel(const Pose& pose) const {
  const v1::RootMotion& motion = notes_->root_motion();
  const int bone = BoneNamed(*rig_, motion.bone());
  const Transform& from = first_pose_[bone].local;
  const Transform& to = pose[bone].local;
  const Quat change = to.rotation * Inverse(from.rotation);
  const bool turns = !motion.has_turn() || motion.turn();
  const Quat twist = turns ? Normalized({0, change.y, 0, change.w}) : Quat{};
  return {(to.position - Rotate(twist, from.position)) * Vec3{1, 0, 1}, twist};
}

Time Clock::Before(Time dt) const {
  const bool holds = !loops && time == (rate < 0 ? 0 : clip->length());
  return holds ? time : After(-dt);
}

Time Clock::After(Time dt) const {
  const Time later = time + std::llround(static_cast<double>(dt) * rate);
  return loops ? clip->Wrap(later) : std::clamp<Time>(later, 0, clip->length());
}

void Clock::Advance(Time dt, double new_rate) {
  rate = new_rate;
  time = After(dt);
  restarted = false;
}

void Clock::Set(Time dt, Time new_time) {
  new_time = std::clamp<Time>(new_time, 0, clip->length());
  rate = was_set && dt > 0 ? Ratio(new_time - time, dt) : 0;
  time = new_time;
  was_set = true;
}

void Clock::Restart() {
  was_set = false;
  time = loops ? std::max(start_time, clip->loop_start()) : start_time;
  time = After(0);
  restarted = true;
}

}  // namespace posewire::naive
