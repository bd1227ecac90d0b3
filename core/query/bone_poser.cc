#include "core/query/bone_poser.h"

#include <algorithm>
#include <numbers>

#include "absl/strings/str_cat.h"
#include "core/base/refusals.h"

namespace posewire {
namespace {

Vec3 Vec3From(const float* f) { return {f[0], f[1], f[2]}; }

// From BoneFormat::kLocal or kWhole.
BonePose ReadBone(const float* f, bool local, const Vec3& origin) {
  const Transform transform{Vec3From(f) + origin, {f[3], f[4], f[5], f[6]}, Vec3From(f + 7)};
  if (local) return {transform, Vec3From(f + 10), ToAffine(transform)};
  return {transform,
          kUnitScale,
          {Vec3From(f + 10), Vec3From(f + 13), Vec3From(f + 16), transform.position}};
}

// The matrix blends as its rotation and, apart from that, its stretch, so a turning bone keeps its
// size.
BonePose BlendBonePoses(const BonePose& a, const BonePose& b, double t) {
  const Transform transform = Blend(a.transform, b.transform, t);
  const auto axis = [&](Vec3 Affine::* column) {
    return Rotate(transform.rotation,
                  Lerp(Rotate(Inverse(a.transform.rotation), a.matrix.*column),
                       Rotate(Inverse(b.transform.rotation), b.matrix.*column), t));
  };
  return {transform,
          Lerp(a.own_scale, b.own_scale, t),
          {axis(&Affine::x), axis(&Affine::y), axis(&Affine::z), transform.position}};
}

}  // namespace

Subject::Subject(const Instant& at, const Appearance& present) : instant(at), appearance(&present) {
  const Appearance* later = at.next == nullptr ? nullptr : at.next->Find(present.id);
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
  local_ = space == v1::SPACE_LOCAL;
  sheared_ = false;
  fraction_ = subject.next == nullptr ? 0 : subject.instant.fraction;
  PoseWholeTick(*subject.instant.frame, *subject.appearance, bones, space, first_);
  if (fraction_ > 0) PoseWholeTick(*subject.instant.next, *subject.next, bones, space, next_);
}

BonePose BonePoser::Bone(size_t index) const {
  const size_t at = index * FloatsPerBone(local_ ? BoneFormat::kLocal : BoneFormat::kWhole);
  const BonePose first = ReadBone(&first_.floats[at], local_, first_.origin);
  if (fraction_ == 0) return first;
  return BlendBonePoses(first, ReadBone(&next_.floats[at], local_, next_.origin), fraction_);
}

// A blended bone stretches no more than it does at one of its two ticks.
bool BonePoser::MayReach(size_t index, double radius, const Segment& segment, double reach) const {
  constexpr double kRoundingMargin = 1.01;
  const size_t at = index * FloatsPerBone(BoneFormat::kWhole);
  const float* first = &first_.floats[at];
  const float* next = fraction_ == 0 ? first : &next_.floats[at];
  const Vec3 centre = Lerp(Vec3From(first) + first_.origin,
                           Vec3From(next) + (fraction_ == 0 ? first_ : next_).origin, fraction_);
  // The scale gives the axes' lengths. Axes that lean together stretch by up to their diagonal.
  const double longest_axis =
      std::max(LargestMagnitude(Vec3From(first + 7)), LargestMagnitude(Vec3From(next + 7)));
  const double stretch = longest_axis * (sheared_ ? std::numbers::sqrt3 : 1) * kRoundingMargin;
  return !(DistanceToSegment(centre, segment) > radius * stretch + reach);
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
  const Transform placement = Blend(
      Transform{PositionOf(start), RotationOf(start)},
      Transform{PositionOf(appearance.placement), RotationOf(appearance.placement)}, fraction);
  return ToAffine(placement) *
         Affine{Vec3From(m.data()), Vec3From(&m[3]), Vec3From(&m[6]), Vec3From(&m[9])};
}

void BonePoser::PoseWholeTick(const Frame& frame, const Appearance& appearance,
                              std::span<const int> bones, v1::Space space, WholeTick& out) {
  const PoseAssets& assets = frame.GraphOf(appearance).poses;
  const BoneFormat format = local_ ? BoneFormat::kLocal : BoneFormat::kWhole;
  sheared_ |= assets.scale_kind == ScaleKind::kGeneral;
  if (const size_t floats = bones.size() * FloatsPerBone(format); out.floats.size() < floats) {
    out.floats.resize(floats);
  }
  PoseTask task{frame.RecipeOf(appearance), {}, reinterpret_cast<std::byte*>(out.floats.data())};
  out.origin = {};
  if (space == v1::SPACE_WORLD) {
    out.origin = PositionOf(appearance.placement);
    task.placement.rotation = appearance.placement.rotation;
  }
  poser_.Pose({&assets, bones, format, local_}, {&task, 1});
}

}  // namespace posewire
