#include "client/starter/plan.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "client/starter/clip_choice.h"
#include "client/starter/name_words.h"
#include "core/base/messages.h"
#include "core/base/status.h"

namespace posewire {
namespace {

// Every montage's clip is packed whenever the graph is compiled.
constexpr size_t kMostMontages = 100;
constexpr double kMostMontageSeconds = 300;
constexpr size_t kMostHitboxes = 1024;
// Metres a second, for a person.
constexpr double kUsualWalk = 1.4;
constexpr double kUsualRun = 4;

Vec3 CentreAtRest(const Rig& rig, int bone, const v1::Hitbox& hitbox) {
  return TransformPoint(ModelMatrix(rig.skeleton(), rig.skeleton().rest, bone), CentreOf(hitbox));
}

// Fills in the hitboxes, the target and the size.
Body PlanBody(const ImportedRig& imported, const Rig& rig, StarterPlan& plan) {
  plan.proposal = FitHitboxes(imported.rig, imported.meshes);
  std::vector<v1::Hitbox>& hitboxes = plan.proposal.hitboxes;
  if (hitboxes.size() > kMostHitboxes) hitboxes.resize(kMostHitboxes);
  if (hitboxes.empty()) {
    v1::Hitbox& ball = hitboxes.emplace_back();
    ball.set_name("body");
    ball.set_bone(rig.bone_names()[0]);
    ball.mutable_sphere()->set_radius(0.25);
  }

  Body body;
  std::vector<Vec3> centres;
  for (const v1::Hitbox& hitbox : hitboxes) {
    body.bones.push_back(rig.bone_names().Find(hitbox.bone()).value_or(0));
    centres.push_back(CentreAtRest(rig, body.bones.back(), hitbox));
  }
  Vec3 least = centres[0];
  Vec3 most = least;
  for (const Vec3& centre : centres) {
    least = Min(least, centre);
    most = Max(most, centre);
  }
  if (const double span = LargestMagnitude(most - least); span > 1e-6) body.size = span;
  plan.size = body.size;

  const std::optional<int> head_bone = rig.bone_names().FindRole("head");
  const std::string head_by_role = head_bone ? rig.bone_names()[*head_bone] : "";
  const auto head = std::ranges::find_if(hitboxes, [&](const v1::Hitbox& hitbox) {
    return hitbox.bone() == head_by_role || NameWords(hitbox.bone()).HasAny({"head"});
  });
  plan.target_is_head = head != hitboxes.end();
  plan.target = plan.target_is_head
                    ? head - hitboxes.begin()
                    : std::ranges::max_element(centres, {}, &Vec3::y) - centres.begin();
  if (plan.target_is_head) head->add_tags("head");
  return body;
}

std::optional<Gait> MeasureGait(const Rig& rig, const Body& body, std::optional<int> clip) {
  if (!clip || ToSeconds(rig.clip(*clip).length) < kShortestMotion) return std::nullopt;
  Stride stride = MeasureStride(rig, body, rig.clip(*clip));
  return Gait{.clip = rig.clip_names()[*clip],
              .speed = Significant(stride.speed.value_or(0), 3),
              .measured = stride.speed.has_value(),
              .travel_bone = stride.travel_bone ? rig.bone_names()[*stride.travel_bone] : "",
              .seamless = stride.seamless,
              .footfalls = std::move(stride.footfalls)};
}

std::vector<Gait> PlanGaits(const Rig& rig, const Body& body) {
  const LoopingClips clips = FindLoopingClips(rig.clip_names());
  std::optional<Gait> walk = MeasureGait(rig, body, clips.walk);
  std::optional<Gait> run = MeasureGait(rig, body, clips.run);
  std::vector<Gait> gaits;
  if (walk) {
    const double guess = run && run->measured ? run->speed * kUsualWalk / kUsualRun : kUsualWalk;
    if (!walk->measured) walk->speed = Significant(guess, 2);
    gaits.push_back(*walk);
  }
  if (run) {
    const double guess = walk ? walk->speed * kUsualRun / kUsualWalk : kUsualRun;
    if (!run->measured) run->speed = Significant(guess, 2);
    if (!walk || (run->clip != walk->clip && run->speed > walk->speed)) gaits.push_back(*run);
  }
  return gaits;
}

void PlanClips(const Rig& rig, StarterPlan& plan) {
  const NameTable& names = rig.clip_names();
  const auto is_gait = [&](int clip) {
    return std::ranges::count(plan.gaits, names[clip], &Gait::clip) > 0;
  };
  const auto moves = [&](int clip) { return ToSeconds(rig.clip(clip).length) >= kShortestMotion; };
  plan.has_clips = names.size() > 0;
  if (const auto idle = FindLoopingClips(names).idle; idle && !is_gait(*idle)) {
    plan.idle = names[*idle];
  }
  for (int clip = 0; clip < names.size() && plan.idle.empty() && plan.gaits.empty(); ++clip) {
    if (moves(clip)) plan.idle = names[clip];
  }
  if (plan.idle.empty() && plan.gaits.empty()) plan.idle = plan.has_clips ? names[0] : "rest_pose";

  double seconds = 0;
  for (int clip = 0; clip < names.size(); ++clip) {
    if (names[clip] == plan.idle || is_gait(clip)) continue;
    const double length = ToSeconds(rig.clip(clip).length);
    const bool room =
        plan.montages.size() < kMostMontages && seconds + length <= kMostMontageSeconds;
    if (moves(clip) && room) {
      plan.montages.push_back(names[clip]);
      seconds += length;
    } else {
      plan.unused.push_back(names[clip]);
    }
  }
}

}  // namespace

absl::StatusOr<StarterPlan> PlanStarter(const ImportedRig& imported) {
  POSEWIRE_ASSIGN_OR_RETURN(const std::shared_ptr<const Rig> rig, Rig::Load(imported.rig, ""));
  StarterPlan plan;
  plan.gaits = PlanGaits(*rig, PlanBody(imported, *rig, plan));
  PlanClips(*rig, plan);
  const std::optional<int> root = rig->bone_names().FindRole("root");
  std::vector<std::string> played = plan.montages;
  played.push_back(plan.idle);
  for (const std::string& name : played) {
    const std::optional<int> clip = rig->clip_names().Find(name);
    if (!root || !clip ||
        std::ranges::count(rig->clip(*clip).curves, kContactCurves[0], &SourceCurve::name) == 0) {
      continue;
    }
    plan.root = rig->bone_names()[*root];
    plan.captures.push_back(name);
  }
  return plan;
}

Vec3 CentreOf(const v1::Hitbox& hitbox) {
  if (hitbox.has_capsule())
    return (ToVec3(hitbox.capsule().a()) + ToVec3(hitbox.capsule().b())) / 2;
  return ToVec3(hitbox.has_box() ? hitbox.box().center() : hitbox.sphere().center());
}

double Significant(double number, int digits) {
  double rounded = number;
  return absl::SimpleAtod(absl::StrFormat("%.*g", digits, number), &rounded) ? rounded : number;
}

}  // namespace posewire
