#include "core/compiler/graph/used_clips.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/compiler/clip/motion_curves.h"
#include "core/compiler/clip/packer.h"
#include "core/compiler/clip/root_motion.h"
#include "core/compiler/graph/alignment.h"
#include "core/compiler/graph/character_fields.h"

namespace posewire {
namespace {

// Over all of a graph's clips: frames times bones. A frame of a bone takes up to 40 bytes.
constexpr size_t kMostBoneFrames = size_t{1} << 25;
// A few keys with wild tangents would otherwise use up all of that, over many seconds. A half turn
// needs under a hundred.
constexpr size_t kMostFramesPerKey = 2048;
constexpr size_t kMostWarpTargets = 64;
// Over the clips with curves of their root motion, which are sampled before any is packed.
constexpr size_t kMostMeasuredBoneKeys = size_t{1} << 22;

// The curve as a clip that starts `start` into it sees it.
Curve CurveFrom(Time start, Curve curve) {
  for (Curve::Key& key : curve.keys) key.time = ToSeconds(FromSeconds(key.time) - start);
  return curve;
}

}  // namespace

std::optional<int> UsedClips::Use(std::string_view field, const std::string& name) {
  const std::optional<int> found = catalog_.Find(field, name);
  if (!found) return std::nullopt;
  const int index = graph_.clip_names.Intern(catalog_.names()[*found]);
  if (index < std::ssize(graph_.clips)) return index;

  const ClipNotes& notes = catalog_.notes(*found);
  GraphClip clip{notes.source.length, notes.reference.has_value(), kNone,
                 NotifyTrack(notes.source.length, notes.notifies),
                 catalog_.LoopStart(notes.source)};
  if (clip.loop_start > 0) clip.loop_notifies = clip.notifies.From(clip.loop_start);
  if (notes.motion_bone) {
    const auto known = std::find(motion_bones_.begin(), motion_bones_.end(), *notes.motion_bone);
    clip.motion_bone = static_cast<int>(known - motion_bones_.begin());
    if (known == motion_bones_.end()) motion_bones_.push_back(*notes.motion_bone);
  }
  for (const auto& [target, from, to, min_weight] : notes.warps) {
    if (graph_.warp_targets.size() == kMostWarpTargets && !graph_.warp_target_names.Find(target)) {
      problems_.Fail(notes.field,
                     absl::StrCat("a graph may have at most ", kMostWarpTargets, " warp targets"));
      break;
    }
    clip.warps.push_back({UseWarpTarget(target, graph_), from, to, min_weight});
  }
  graph_.clips.push_back(std::move(clip));
  const bool aligned = notes.motion_bone && IsAligned(notes);
  used_.push_back({&notes, [this, &notes, aligned] { return Derive(notes, aligned); }});
  if (notes.motion_bone && notes.motion_curves && measured_bone_keys_ <= kMostMeasuredBoneKeys) {
    measured_bone_keys_ +=
        catalog_.AnimationOf(notes.source).breaks.size() * rig_.skeleton().size();
    if (measured_bone_keys_ <= kMostMeasuredBoneKeys) {
      used_.back().motion_curves = MotionCurves(used_.back().make());
    } else {
      problems_.Fail(notes.field + ".root_motion.curves",
                     absl::StrCat("takes the clips with such curves past ", kMostMeasuredBoneKeys,
                                  " keys times bones"));
    }
  }
  return index;
}

int UsedClips::UseInPlaceOf(int original, const ClipReplacement& replacement) {
  const int clip = Use(replacement.field + ".with", replacement.clip).value_or(original);
  if (graph_.clips[clip].additive == graph_.clips[original].additive) return clip;
  problems_.Fail(replacement.field, "the two clips must be both additive or both whole");
  return original;
}

std::map<std::string, const SourceCurve*> UsedClips::CurvesOf(const Used& used) const {
  std::map<std::string, const SourceCurve*> curves;
  if (used.notes == nullptr) return curves;
  for (const std::vector<SourceCurve>* list : {&catalog_.SourceOf(used.notes->source.clip).curves,
                                               &used.motion_curves, &used.notes->curves}) {
    for (const SourceCurve& curve : *list) curves[curve.name] = &curve;
  }
  return curves;
}

std::optional<Curve> UsedClips::CurveOf(int clip, const std::string& name) const {
  const std::map<std::string, const SourceCurve*> curves = CurvesOf(used_[clip]);
  if (!curves.contains(name)) return std::nullopt;
  return FromCut(*used_[clip].notes, *curves.at(name));
}

// Only imported curves count from the start of the source.
Curve UsedClips::FromCut(const ClipNotes& notes, const SourceCurve& source) const {
  const bool imported =
      std::ranges::any_of(catalog_.SourceOf(notes.source.clip).curves,
                          [&](const SourceCurve& own) { return &own == &source; });
  return imported && notes.source.start > 0 ? CurveFrom(notes.source.start, source.curve)
                                            : source.curve;
}

bool UsedClips::IsAligned(const ClipNotes& notes) {
  if (notes.align) return *notes.align;
  const std::optional<double> distance =
      FarFromRest(rig_.skeleton(), catalog_.SourceOf(notes.source.clip), notes.source.start,
                  *notes.motion_bone);
  if (!distance) return false;
  problems_.Warn(
      notes.field + ".root_motion",
      absl::StrFormat("%s starts %.2f m from its rest position, so the clip is moved and turned to "
                      "start there; write `align: true` to confirm that, or `align: false`",
                      Quoted(rig_.bone_names()[*notes.motion_bone]), *distance));
  return true;
}

int UsedClips::AddModelSpaceDifference(const std::string& name, StillFrame pose,
                                       StillFrame reference) {
  std::string unique = name;
  while (catalog_.names().Find(unique) || !graph_.clip_names.Add(unique)) unique += '\'';
  graph_.clips.push_back({.additive = true});
  used_.push_back({nullptr, [this, pose, reference] {
                     return ModelSpaceDifference(rig_.skeleton(), catalog_.PoseAt(pose),
                                                 catalog_.PoseAt(reference));
                   }});
  return graph_.clip_names.size() - 1;
}

void UsedClips::CollectCurves() {
  std::vector<std::map<std::string, const SourceCurve*>> by_clip(used_.size());
  std::set<std::string> names;
  for (size_t clip = 0; clip < used_.size(); ++clip) {
    by_clip[clip] = CurvesOf(used_[clip]);
    for (const auto& [name, curve] : by_clip[clip]) names.insert(name);
  }
  for (const std::string& name : names) graph_.curve_names.Add(name);
  graph_.poses.curve_count = graph_.curve_names.size();
  graph_.poses.clip_curves.resize(used_.size());
  for (size_t clip = 0; clip < used_.size(); ++clip) {
    for (const auto& [name, curve] : by_clip[clip]) {
      graph_.poses.clip_curves[clip].push_back(BindCurve(*used_[clip].notes, *curve));
    }
  }
}

void UsedClips::WarnOfUnusedNotes() {
  std::set<int> mirrored;
  for (const Used& used : used_) {
    if (used.notes != nullptr && used.notes->mirror_of) mirrored.insert(*used.notes->mirror_of);
  }
  for (int clip = 0; clip < catalog_.names().size(); ++clip) {
    if (catalog_.notes(clip).field.empty() || mirrored.contains(clip) ||
        graph_.clip_names.Find(catalog_.names()[clip])) {
      continue;
    }
    problems_.Warn(catalog_.notes(clip).field, "nothing plays " + Quoted(catalog_.names()[clip]) +
                                                   ", so these notes have no effect");
  }
}

BoneActivity UsedClips::Activity() const {
  std::set<int> sources;
  for (const Used& used : used_) {
    if (used.notes != nullptr) sources.insert(used.notes->source.clip);
  }
  BoneActivity activity(rig_.skeleton());
  for (const int source : sources) activity.Add(catalog_.SourceOf(source));
  return activity;
}

absl::Status UsedClips::Pack(const CompileMonitor& monitor) {
  if (used_.size() > kMostClips) {
    problems_.Fail("", absl::StrCat("a graph may play at most ", kMostClips, " clips"));
    return absl::OkStatus();
  }
  PoseAssets& poses = graph_.poses;
  size_t frames_left = kMostBoneFrames / (static_cast<size_t>(poses.layout.blocks()) * kBlockBones);
  size_t packed_bytes = 0;
  absl::Status verdict;
  ClipCommons commons(poses.layout);
  const PackingMonitor proceed = [&](size_t bytes) {
    if (monitor) verdict = monitor(packed_bytes + commons.constants().MemoryBytes() + bytes);
    return verdict.ok();
  };
  for (int clip = 0; clip < graph_.clip_names.size(); ++clip) {
    const Animation animation = used_[clip].make();
    const size_t most_frames = std::min(frames_left, animation.breaks.size() * kMostFramesPerKey);
    std::optional<PackedClip> packed =
        PackClip(rig_.skeleton(), poses.layout, animation, most_frames, commons, proceed);
    POSEWIRE_RETURN_IF_ERROR(verdict);
    if (!packed) {
      const std::string cause = most_frames < frames_left
                                    ? absl::StrCat(" moves too wildly to follow with ",
                                                   kMostFramesPerKey, " frames for each key")
                                    : absl::StrCat(" takes the graph past its limit of ",
                                                   kMostBoneFrames, " frames times bones");
      problems_.Fail("", "clip " + Quoted(graph_.clip_names[clip]) + cause);
      return absl::OkStatus();
    }
    packed_bytes += packed->MemoryBytes();
    frames_left -= packed->timeline.size();
    poses.scale_kind = std::max(poses.scale_kind, packed->scale_kind);
    poses.changes_scale |= packed->changes_scale;
    poses.clips.push_back(*std::move(packed));
  }
  commons.Finish(poses);
  for (const int bone : motion_bones_) graph_.motion_slots.push_back(poses.layout.slots[bone]);
  return absl::OkStatus();
}

Animation UsedClips::Derive(const ClipNotes& notes, bool aligned) const {
  const Skeleton& skeleton = rig_.skeleton();
  Animation animation = catalog_.AnimationOf(notes.source);
  if (notes.motion_bone) {
    RootMotionSpec spec{*notes.motion_bone, notes.turn, notes.vertical};
    if (aligned) spec.aligned_by = HeadingBone(rig_, spec.bone);
    return WithoutTravel(skeleton, std::move(animation), spec);
  }
  if (!notes.reference) return animation;
  return Difference(std::move(animation), catalog_.AnimationOf(*notes.reference),
                    notes.reference_frame);
}

ClipCurve UsedClips::BindCurve(const ClipNotes& notes, const SourceCurve& source) const {
  ClipCurve curve{*graph_.curve_names.Find(source.name), FromCut(notes, source)};
  if (!notes.reference) return curve;
  const ClipSpan& reference = *notes.reference;
  for (const SourceCurve& candidate : catalog_.SourceOf(reference.clip).curves) {
    if (candidate.name == source.name) curve.reference = candidate.curve;
  }
  curve.reference_start = ToSeconds(reference.start + notes.reference_frame.value_or(0));
  if (!notes.reference_frame && notes.source.length > 0) {
    const Time start = catalog_.LoopStart(notes.source);
    const Time reference_start = catalog_.LoopStart(reference);
    curve.reference_rate = Ratio(reference.length - reference_start, notes.source.length - start);
    curve.reference_start += ToSeconds(reference_start) - ToSeconds(start) * curve.reference_rate;
  }
  return curve;
}

}  // namespace posewire
