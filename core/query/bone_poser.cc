#include "core/query/bone_poser.h"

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

bool SameSkeleton(const Rig& a, const Rig& b) {
  return &a == &b || std::ranges::equal(a.bone_names().names(), b.bone_names().names());
}

}  // namespace

Subject::Subject(const Instant& at, const Appearance& present) : instant(at), appearance(&present) {
  const Appearance* later = at.next == nullptr ? nullptr : at.next->Find(present.id);
  if (later != nullptr && !later->jumps.cut &&
      SameSkeleton(graph().rig(), at.next->GraphOf(*later).rig())) {
    next = later;
  }
}

absl::StatusOr<Subject> FindSubject(const Instant& instant, uint64_t character) {
  if (const Appearance* appearance = instant.frame->Find(character))
    return Subject(instant, *appearance);
  return NoSuchCharacter(character, absl::StrCat(" at tick ", instant.frame->tick));
}

std::span<const BonePose> BonePoser::Pose(const Subject& subject, std::span<const int> bones,
                                          v1::Space space) {
  if (bones.empty()) return {};
  PoseWholeTick(*subject.instant.frame, *subject.appearance, bones, space, poses_);
  if (subject.next != nullptr) {
    PoseWholeTick(*subject.instant.next, *subject.next, bones, space, next_poses_);
    for (size_t i = 0; i < bones.size(); ++i) {
      poses_[i] = BlendBonePoses(poses_[i], next_poses_[i], subject.instant.fraction);
    }
  }
  return poses_;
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
  poser_.PoseBetween({&graph.poses, SlotsOf(graph, {&bone, 1}), BoneFormat::kMatrix}, from, to,
                     static_cast<float>(fraction), reinterpret_cast<std::byte*>(m.data()));

  const Placement& start = (earlier != nullptr ? earlier : &appearance)->placement;
  const Transform placement = Blend(
      Transform{PositionOf(start), RotationOf(start)},
      Transform{PositionOf(appearance.placement), RotationOf(appearance.placement)}, fraction);
  return ToAffine(placement) *
         Affine{Vec3From(m.data()), Vec3From(&m[3]), Vec3From(&m[6]), Vec3From(&m[9])};
}

std::span<const int> BonePoser::SlotsOf(const CompiledGraph& graph, std::span<const int> bones) {
  slots_.clear();
  for (const int bone : bones) slots_.push_back(graph.poses.layout.slots[bone]);
  return slots_;
}

void BonePoser::PoseWholeTick(const Frame& frame, const Appearance& appearance,
                              std::span<const int> bones, v1::Space space,
                              std::vector<BonePose>& poses) {
  const CompiledGraph& graph = frame.GraphOf(appearance);
  const bool local = space == v1::SPACE_LOCAL;
  const BoneFormat format = local ? BoneFormat::kLocal : BoneFormat::kWhole;
  const size_t stride = FloatsPerBone(format);
  floats_.resize(bones.size() * stride);

  PoseTask task{frame.RecipeOf(appearance), {}, reinterpret_cast<std::byte*>(floats_.data())};
  Vec3 origin;
  if (space == v1::SPACE_WORLD) {
    // Added in double precision, so that hits stay exact far from the origin.
    origin = PositionOf(appearance.placement);
    task.placement.rotation = appearance.placement.rotation;
  }
  poser_.Pose({&graph.poses, SlotsOf(graph, bones), format, local}, {&task, 1});
  poses.clear();
  for (size_t i = 0; i < bones.size(); ++i)
    poses.push_back(ReadBone(&floats_[i * stride], local, origin));
}

}  // namespace posewire
