#include "core/runtime/query/bone_poser.h"

#include <algorithm>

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

}  // namespace

Transform CharacterInstant::Place() const {
  const Placement& from = character_frame->placement;
  return next != nullptr ? BlendPlacements(from, next->placement, instant.fraction)
                         : Transform{PositionOf(from), RotationOf(from)};
}

void CharacterInstant::FindOpenWindows(std::vector<const std::string*>& names) const {
  const Frame& frame = next != nullptr ? *instant.next : *instant.frame;
  const NameTable& table = frame.GraphOf(next != nullptr ? *next : *character_frame).window_names;
  const double fraction = next != nullptr ? instant.fraction : 1;
  names.clear();
  for (const WindowSpan& open : frame.WindowsOf(character_frame->id)) {
    const std::string* name = &table[open.name];
    if (open.from <= fraction && fraction <= open.to && std::ranges::count(names, name) == 0) {
      names.push_back(name);
    }
  }
}

Transform PlaceInsideTick(const Frame* before, const CharacterFrame& character_frame,
                          double fraction) {
  const CharacterFrame* earlier =
      before == nullptr || character_frame.jumps.cut ? nullptr : before->Find(character_frame.id);
  const Placement& start = (earlier != nullptr ? earlier : &character_frame)->placement;
  return BlendPlacements(start, character_frame.placement, fraction);
}

Result<CharacterInstant> FindCharacter(const Instant& instant, uint64_t character) {
  if (const CharacterFrame* character_frame = instant.frame->Find(character))
    return CharacterInstant(instant, *character_frame);
  return CharacterNotFound(character, " at tick " + std::to_string(instant.frame->tick));
}

void BonePoser::SetFraction(const CharacterInstant& character, Space space) {
  fraction_ = character.next == nullptr ? 0 : character.instant.fraction;
  placement_.reset();
  // Blending bones in the world would take them along the chord of a turn, instead of its arc.
  if (fraction_ == 0 || space != Space::kWorld) return;
  placement_ = character.Place();
  placement_matrix_ = ToAffine(*placement_);
}

void BonePoser::PoseHitboxes(const CharacterInstant& character) {
  const std::pair key(character.instant.key(), character.character_frame->id);
  if (hitboxes_of_ == key) {
    SetFraction(character, Space::kWorld);
    return;
  }
  Pose(character, character.graph().hitbox_bones, Space::kWorld);
  hitboxes_of_ = key;
}

void BonePoser::Pose(const CharacterInstant& character, std::span<const int> bones, Space space) {
  if (bones.empty()) return;
  const Instant& instant = character.instant;
  hitboxes_of_.reset();
  SetFraction(character, space);
  if (placement_) space = Space::kModel;
  const PoseAssets* const assets = &character.graph().poses;
  const PoseAssets* const later =
      fraction_ > 0 ? &instant.next->GraphOf(*character.next).poses : assets;
  const bool local = space == Space::kLocal;
  const bool sheared = std::max(assets->scale_kind, later->scale_kind) == ScaleKind::kGeneral;
  format_ = sheared ? BoneFormat::kWhole : BoneFormat::kTransform;
  if (local) format_ = BoneFormat::kLocal;
  bone_floats_ = FloatsPerBone(format_);

  std::array<PoseTask, 2> tasks{
      TaskFor(*instant.frame, *character.character_frame, bones.size(), space, first_)};
  if (fraction_ > 0) tasks[1] = TaskFor(*instant.next, *character.next, bones.size(), space, next_);
  const size_t together = fraction_ > 0 && later == assets ? 2 : 1;
  poser_.Pose({assets, bones, format_, local}, {tasks.data(), together});
  if (later != assets) poser_.Pose({later, bones, format_, local}, {&tasks[1], 1});
}

BonePose BonePoser::Bone(size_t index) const {
  if (fraction_ > 0) {
    BonePose bone = BlendedBone(index);
    if (!placement_) return bone;
    bone.matrix = placement_matrix_ * bone.matrix;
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

HitPath BonePoser::PathOf(const Corridor& corridor) const {
  Vec3 start = corridor.start() - (placement_ ? placement_->position : first_.origin);
  Vec3 edge = corridor.edge();
  if (placement_) {
    const auto unturned = [&m = placement_matrix_](const Vec3& v) {
      return Vec3{Dot(m.x, v), Dot(m.y, v), Dot(m.z, v)};
    };
    start = unturned(start);
    edge = unturned(edge);
  }
  const double length = Length(edge);
  const Vec3 along = length > 0 ? edge * (1 / length) : Vec3{};
  const double from = Dot(start, along);
  const auto floats = [](const Vec3& v) { return ToPlacement(v, {}).position; };
  return {floats(start - along * from), floats(along), static_cast<float>(from),
          static_cast<float>(from + length), static_cast<float>(corridor.radius())};
}

// The earlier recipe runs forward and the later one backward, to the same moment, and the two are
// cross-faded: that follows both the clips and the weights. Where the pose jumped, only the recipe
// on the right side of the jump counts.
Affine BonePoser::BoneInsideTick(const Frame* before, const Frame& frame,
                                 const CharacterFrame& character_frame, int bone, double fraction) {
  const CompiledGraph& graph = frame.GraphOf(character_frame);
  const CharacterFrame* earlier =
      before == nullptr || character_frame.jumps.cut ? nullptr : before->Find(character_frame.id);
  const Time dt = before == nullptr ? 0 : frame.time - before->time;
  const Time passed = Scaled(dt, fraction);

  ShiftedRecipe to{frame.RecipeOf(character_frame), passed - dt};
  ShiftedRecipe from = to;
  if (earlier != nullptr && &before->GraphOf(*earlier) == &graph &&
      !character_frame.jumps.at_start) {
    from = {before->RecipeOf(*earlier), passed};
    if (character_frame.jumps.at_end) to = from;
  }
  std::array<float, FloatsPerBone(BoneFormat::kMatrix)> m{};
  poser_.PoseBetween({&graph.poses, {&bone, 1}, BoneFormat::kMatrix}, from, to,
                     static_cast<float>(fraction), reinterpret_cast<std::byte*>(m.data()));

  return ToAffine(PlaceInsideTick(before, character_frame, fraction)) *
         Affine{Vec3From(m.data()), Vec3From(&m[3]), Vec3From(&m[6]), Vec3From(&m[9])};
}

PoseTask BonePoser::TaskFor(const Frame& frame, const CharacterFrame& character_frame, size_t bones,
                            Space space, WholeTick& out) const {
  if (out.floats.size() < bones * bone_floats_) out.floats.resize(bones * bone_floats_);
  PoseTask task{
      frame.RecipeOf(character_frame), {}, reinterpret_cast<std::byte*>(out.floats.data())};
  out.origin = {};
  if (space == Space::kWorld) {
    out.origin = PositionOf(character_frame.placement);
    task.placement.rotation = character_frame.placement.rotation;
  }
  return task;
}

}  // namespace posewire
