#include "client/import/fitting.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/import/scene_roles.h"
#include "client/retarget/creature_retargeter.h"
#include "client/retarget/humanoid_retargeter.h"

namespace posewire {
namespace {

// Degrees by which the rest poses of two creatures may differ.
constexpr double kMostRestDifference = 30;

std::optional<Figure> FigureOf(const Armature& armature, const Asset& asset) {
  if (!asset.roles.fault.empty()) return std::nullopt;
  return Figure{armature, asset.roles.body,
                FindStance(armature, asset.roles.body, asset.scene.clips, asset.captured)};
}

// For each of the skeleton's bones, the source's of the same name.
std::vector<int> Namesakes(const Matches& matches, int skeleton_size) {
  std::vector<int> namesakes(skeleton_size, kNoBone);
  for (int bone = 0; bone < std::ssize(matches); ++bone) {
    if (matches[bone] != kNoNode) namesakes[matches[bone]] = bone;
  }
  return namesakes;
}

// The source's animated bones that are none of `partners`.
std::vector<std::string> UnpairedNames(const Scene& source, const std::vector<int>& partners) {
  std::vector<bool> paired(source.nodes.size());
  for (const int partner : partners) {
    if (partner != kNoBone) paired[partner] = true;
  }
  std::vector<std::string> names;
  for (size_t bone = 0; bone < paired.size(); ++bone) {
    if (source.nodes[bone].animated && !paired[bone]) names.push_back(source.nodes[bone].name);
  }
  return names;
}

void WarnOfUnpaired(const std::vector<int>& partners, Scene& source) {
  const std::vector<std::string> names = UnpairedNames(source, partners);
  if (names.empty()) return;
  source.warnings.push_back("left out the tracks of bones that the first file lacks: " +
                            SomeNames(names));
}

template <typename Retargeter>
void RetargetAll(const Retargeter& retargeter, const ClipFitter::Progress& progress,
                 Scene& source) {
  for (size_t i = 0; i < source.clips.size(); ++i) {
    progress(i, source.clips.size());
    retargeter.Retarget(source.clips[i]);
  }
  source.notes.push_back(absl::StrFormat(
      "retargeted its clips to the first file's skeleton, which is %.3g times its size",
      retargeter.scale()));
}

std::string DescribeMissing(const std::string& whose, const Armature& armature,
                            const RoleSearch& search) {
  std::vector<std::string> unknown;
  Humanoid found = search.body;
  const auto roles = found.Roles();
  for (int bone = 0; bone < armature.size(); ++bone) {
    const auto is_bone = [&](const auto& role) { return *role.second == bone; };
    if (std::ranges::none_of(roles, is_bone)) unknown.push_back(armature.names[bone]);
  }
  return absl::StrCat("\n", whose, " skeleton is not known as a humanoid: ", search.fault,
                      ". Its bones without a role are ", SomeNames(unknown),
                      ". If it is one, finish this role map:", DraftRoleMap(armature, found));
}

}  // namespace

ClipFitter::ClipFitter(const Asset& first)
    : skeleton_{.nodes = first.scene.nodes},
      roles_(first.roles),
      armature_(ArmatureOf(skeleton_)),
      figure_(FigureOf(armature_, first)) {}

absl::Status ClipFitter::Fit(Asset& source, const Progress& progress) const {
  Scene& scene = source.scene;
  if (scene.clips.empty()) scene.warnings.emplace_back("it has no clips, so it adds nothing");
  if (std::ranges::none_of(scene.clips, &v1::Clip::tracks_size)) return absl::OkStatus();
  const Armature armature = ArmatureOf(scene);
  const Matches matches = MatchBones(skeleton_, scene);
  const std::optional<Figure> figure = figure_ ? FigureOf(armature, source) : std::nullopt;
  if (!figure) return FitCreature(armature, matches, source, progress);

  const std::vector<int> namesakes = Namesakes(matches, armature_.size());
  if (CopiesExactly(*figure, scene, matches)) {
    WarnOfUnpaired(namesakes, scene);
    CopyTracks(skeleton_, matches, scene);
    return absl::OkStatus();
  }
  if (Rotate(figure->stance.facing, kUpward).y < 0.5) {
    scene.notes.emplace_back("its takes do not have Y up, and were turned to stand on the floor");
  }
  RetargetAll(HumanoidRetargeter(*figure, *figure_, namesakes), progress, scene);
  return absl::OkStatus();
}

// The same names, offsets and axes; and a trial puts the limbs where the source has them.
bool ClipFitter::CopiesExactly(const Figure& source, const Scene& scene,
                               const Matches& matches) const {
  constexpr double kCosineOfHalfOf20Degrees = 0.985;
  const bool both_at_rest = source.stance.from_rest && figure_->stance.from_rest;
  std::vector<int> bones;
  Humanoid body = source.body;
  for (const auto& [role, bone] : body.Roles()) {
    if (*bone == kNoBone) continue;
    const int ours = matches[*bone];
    if (ours == kNoNode || ours != armature_.WithRole(role)) return false;
    const double alike = Dot(source.stance.rotations[*bone], figure_->stance.rotations[ours]);
    if (both_at_rest && std::abs(alike) < kCosineOfHalfOf20Degrees) return false;
    bones.push_back(*bone);
  }
  if (!HasSameOffsets(skeleton_, scene, matches, true)) return false;

  const v1::Clip& clip = *std::ranges::max_element(scene.clips, {}, &v1::Clip::tracks_size);
  Scene trial{.nodes = scene.nodes, .clips = {clip}};
  CopyTracks(skeleton_, matches, trial);
  const SourceClip original = MotionOf(clip);
  const SourceClip copy = MotionOf(trial.clips[0]);
  // A clip that leaves a bone alone leaves it in the skeleton's own rest pose, whichever that is.
  Armature expected = source.armature;
  for (int bone = body.hips + 1; bone < expected.size(); ++bone) {
    if (matches[bone] == kNoNode) continue;
    expected.skeleton.rest[bone].rotation = armature_.skeleton.rest[matches[bone]].rotation;
  }
  for (const Time time : {Time{0}, original.length / 3, original.length}) {
    const std::vector<Vec3> theirs = expected.Positions(expected.Sample(original, time));
    const std::vector<Vec3> ours = armature_.Positions(armature_.Sample(copy, time));
    for (const int bone : bones) {
      if (Length(ours[matches[bone]] - theirs[bone]) > 0.02 * source.stance.leg_length)
        return false;
    }
  }
  return true;
}

absl::Status ClipFitter::FitCreature(const Armature& armature, const Matches& matches,
                                     Asset& source, const Progress& progress) const {
  Scene& scene = source.scene;
  const std::vector<int> namesakes = Namesakes(matches, armature_.size());
  std::vector<int> partners = namesakes;
  for (int bone = 0; bone < armature_.size(); ++bone) {
    const int by_role = armature.WithRole(armature_.roles[bone]);
    if (by_role == kNoBone) continue;
    std::ranges::replace(partners, by_role, kNoBone);
    partners[bone] = by_role;
  }
  const std::vector<std::string> unpaired = UnpairedNames(scene, partners);
  const auto moved =
      std::ranges::count(scene.nodes, true, &SceneNode::animated) - std::ssize(unpaired);
  // Bones that a map pairs are meant; a few names in common may be chance.
  const bool by_chance = partners == namesakes && moved < std::ssize(unpaired) &&
                         2 * std::ranges::count(partners, kNoBone) > armature_.size();
  if (moved == 0 || by_chance) {
    return Refusal(absl::StrCat("its clips match ", moved == 0 ? "no bone" : "few bones",
                                " of the first file: they move ", SomeNames(unpaired),
                                ", and the skeleton has ", SomeNames(armature_.names)),
                   armature, source);
  }
  WarnOfUnpaired(partners, scene);
  if (partners == namesakes && HasSameOffsets(skeleton_, scene, matches, false)) {
    CopyTracks(skeleton_, matches, scene);
    return absl::OkStatus();
  }
  const CreatureRetargeter retargeter(armature, armature_, partners);
  if (retargeter.rest_difference() > kMostRestDifference) {
    return Refusal(
        absl::StrFormat("its skeleton is not the first file's, and their bones rest %.0f "
                        "degrees apart; only humanoids may rest in other poses",
                        retargeter.rest_difference()),
        armature, source);
  }
  RetargetAll(retargeter, progress, scene);
  return absl::OkStatus();
}

absl::Status ClipFitter::Refusal(const std::string& cause, const Armature& armature,
                                 const Asset& source) const {
  std::string text = cause + ".";
  const bool either = roles_.fault.empty() || source.roles.fault.empty();
  const auto describe = [&](const char* whose, const Armature& bones, const RoleSearch& search) {
    const bool partly = search.body.MissingRoles().size() < Humanoid().MissingRoles().size() - 1;
    if (!search.fault.empty() && (either || partly)) text += DescribeMissing(whose, bones, search);
  };
  describe("This file's", armature, source.roles);
  describe("The first file's", armature_, roles_);
  return BadAsset(
      text +
      "\nGive a map with --roles FILE, or `import: {roles: FILE}` in a scenario. For "
      "creatures, write one for each skeleton, with lines such as `tail_1: BONE` and the "
      "same roles in both");
}

}  // namespace posewire
