#include "core/query/bone_poser.h"

#include <algorithm>
#include <numbers>

#include "absl/strings/str_cat.h"
#include "core/base/refusals.h"

namespace posewire {
namespace {

// Where a bone's floats go on after its transform.
constexpr int kExtra = FloatsPerBone(BoneFormat::kTransform);

Vec3 Vec3From(const float* f) { return {f[0], f[1], f[2]}; }

Transform TransformFrom(const float* f, const Vec3& origin) {
  return {Vec3From(f) + origin, {f[3], f[4], f[5], f[6]}, Vec3From(f + 7)};
}

Transform BlendPlacements(const Placement& a, const Placement& b, double fraction) {
  return Blend(Transform{PositionOf(a), RotationOf(a)}, Transform{PositionOf(b), RotationOf(b)},
               fraction);
}

// Of a bone in any of the formats that have a scale.
[[gnu::always_inline]] inline float LongestAxis(const float* f) {
  return std::max({std::abs(f[7]), std::abs(f[8]), std::abs(f[9])});
}

}  // namespace

Subject::Subject(const Instant& at, const Appearance& present) : instant(at), appearance(&present) {
  const Appearance* later =
      at.next == nullptr ? nullptr : at.next->FindNear(present.id, at.frame->IndexOf(present));
  if (later != nullptr && !later->jumps.cut &&
      graph().rig().HasBonesOf(at.next->GraphOf(*later).rig())) {
    next = later;
  }
}

absl::StatusOr<Subject> FindSubject(const Instant& instant, uint64_t character) {
  if (const Appearance* appearance = instant.frame->Find(character))
    return Subject(instant, *appearance);
  return NoSuchCharacter(character, absl::StrCat(" at tick ", instant.frame->tick));
}

void BonePoser::Pose(const Subject& subject, std::span<const int> bones, v1::Space space) {
  if (bones.empty()) return;
  const Instant& instant = subject.instant;
  fraction_ = subject.next == nullptr ? 0 : instant.fraction;
  // Blending bones in the world would take them along the chord of a turn, instead of its arc.
  placement_.reset();
  if (fraction_ > 0 && space == v1::SPACE_WORLD) {
    placement_ = BlendPlacements(subject.appearance->placement, subject.next->placement, fraction_);
    space = v1::SPACE_MODEL;
  }
  const PoseAssets* const assets = &subject.graph().poses;
  const PoseAssets* const later =
      fraction_ > 0 ? &instant.next->GraphOf(*subject.next).poses : assets;
  const bool local = space == v1::SPACE_LOCAL;
  const bool sheared = std::max(assets->scale_kind, later->scale_kind) == ScaleKind::kGeneral;
  format_ = sheared ? BoneFormat::kWhole : BoneFormat::kTransform;
  if (local) format_ = BoneFormat::kLocal;
  bone_floats_ = FloatsPerBone(format_);

  std::array<PoseTask, 2> tasks{
      TaskFor(*instant.frame, *subject.appearance, bones.size(), space, first_)};
  if (fraction_ > 0) tasks[1] = TaskFor(*instant.next, *subject.next, bones.size(), space, next_);
  const size_t together = fraction_ > 0 && later == assets ? 2 : 1;
  poser_.Pose({assets, bones, format_, local}, {tasks.data(), together});
  if (later != assets) poser_.Pose({later, bones, format_, local}, {&tasks[1], 1});
}

BonePose BonePoser::Bone(size_t index) const {
  if (fraction_ > 0) {
    BonePose bone = BlendedBone(index);
    if (!placement_) return bone;
    bone.matrix = ToAffine(*placement_) * bone.matrix;
    bone.transform.position = bone.matrix.position;
    bone.transform.rotation = placement_->rotation * bone.transform.rotation;
    return bone;
  }
  const float* const first = &first_.floats[index * bone_floats_];
  const Transform a = TransformFrom(first, first_.origin);
  if (format_ != BoneFormat::kWhole) {
    return {a, format_ == BoneFormat::kLocal ? Vec3From(first + kExtra) : kUnitScale, ToAffine(a)};
  }
  const float* const axes = first + kExtra;
  return {a, kUnitScale, {Vec3From(axes), Vec3From(axes + 3), Vec3From(axes + 6), a.position}};
}

BonePose BonePoser::BlendedBone(size_t index) const {
  const float* const first = &first_.floats[index * bone_floats_];
  const float* const next = &next_.floats[index * bone_floats_];
  const Transform a = TransformFrom(first, {});
  const Transform b = TransformFrom(next, {});
  const Transform blend = Blend(a, b, fraction_);
  if (format_ != BoneFormat::kWhole) {
    return {blend,
            format_ == BoneFormat::kLocal
                ? Lerp(Vec3From(first + kExtra), Vec3From(next + kExtra), fraction_)
                : kUnitScale,
            ToAffine(blend)};
  }
  // A matrix blends as its rotation and, apart from that, its stretch, so a turning bone keeps its
  // size.
  const auto axis = [&](int at) {
    return Rotate(blend.rotation,
                  Lerp(Rotate(Inverse(a.rotation), Vec3From(first + at)),
                       Rotate(Inverse(b.rotation), Vec3From(next + at)), fraction_));
  };
  return {blend, kUnitScale, {axis(kExtra), axis(kExtra + 3), axis(kExtra + 6), blend.position}};
}

// A blended bone stretches no more than it does at one of its two ticks.
bool BonePoser::MayTouch(size_t index, double radius, const Corridor& corridor) const {
  const WholeTick& later = fraction_ == 0 ? first_ : next_;
  const float* const first = &first_.floats[index * bone_floats_];
  const float* const next = &later.floats[index * bone_floats_];
  Vec3 centre = Lerp(Vec3From(first), Vec3From(next), fraction_) + first_.origin;
  if (placement_) centre = placement_->position + Rotate(placement_->rotation, centre);
  // The scale gives the axes' lengths. Axes that lean together stretch by up to their diagonal.
  const double lean = format_ == BoneFormat::kWhole ? std::numbers::sqrt3 : 1;
  const double stretch = std::max(LongestAxis(first), LongestAxis(next)) * lean;
  return corridor.MayTouch(centre, radius * stretch * kReachMargin);
}

// The earlier recipe runs forward and the later one backward, to the same moment, and the two are
// cross-faded: that follows both the clips and the weights. Where the pose jumped, only the recipe
// on the right side of the jump counts.
Affine BonePoser::BoneInsideTick(const Frame* before, const Frame& frame,
                                 const Appearance& appearance, int bone, double fraction) {
  const CompiledGraph& graph = frame.GraphOf(appearance);
  const Appearance* earlier =
      before == nullptr || appearance.jumps.cut ? nullptr : before->Find(appearance.id);
  const Time dt = before == nullptr ? 0 : frame.time - before->time;
  const Time passed = Scaled(dt, fraction);

  ShiftedRecipe to{frame.RecipeOf(appearance), passed - dt};
  ShiftedRecipe from = to;
  if (earlier != nullptr && &before->GraphOf(*earlier) == &graph && !appearance.jumps.at_start) {
    from = {before->RecipeOf(*earlier), passed};
    if (appearance.jumps.at_end) to = from;
  }
  std::array<float, FloatsPerBone(BoneFormat::kMatrix)> m{};
  poser_.PoseBetween({&graph.poses, {&bone, 1}, BoneFormat::kMatrix}, from, to,
                     static_cast<float>(fraction), reinterpret_cast<std::byte*>(m.data()));

  const Placement& start = (earlier != nullptr ? earlier : &appearance)->placement;
  return ToAffine(BlendPlacements(start, appearance.placement, fraction)) *
         Affine{Vec3From(m.data()), Vec3From(&m[3]), Vec3From(&m[6]), Vec3From(&m[9])};
}

PoseTask BonePoser::TaskFor(const Frame& frame, const Appearance& appearance, size_t bones,
                            v1::Space space, WholeTick& out) const {
  if (out.floats.size() < bones * bone_floats_) out.floats.resize(bones * bone_floats_);
  PoseTask task{frame.RecipeOf(appearance), {}, reinterpret_cast<std::byte*>(out.floats.data())};
  out.origin = {};
  if (space == v1::SPACE_WORLD) {
    out.origin = PositionOf(appearance.placement);
    task.placement.rotation = appearance.placement.rotation;
  }
  return task;
}

}  // namespace posewire
