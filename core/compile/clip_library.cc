#include "core/compile/clip_library.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/clip/packer.h"
#include "core/clip/root_motion.h"
#include "core/compile/alignment.h"

namespace posewire {
namespace {

constexpr size_t kMostClips = 16'384;
// Over all of a graph's clips: frames times bones. A frame of a bone takes 8 to 40 bytes.
constexpr size_t kMostBoneFrames = size_t{1} << 25;
// A few keys with wild tangents would otherwise use up all of that, over many seconds. A half turn
// needs under a hundred.
constexpr size_t kMostFramesPerKey = 2048;

// The curve as a clip that starts `start` into it sees it.
Curve CurveFrom(Time start, Curve curve) {
  for (Curve::Key& key : curve.keys) key.time = ToSeconds(FromSeconds(key.time) - start);
  return curve;
}

}  // namespace

ClipLibrary::ClipLibrary(const v1::Graph& message, CompiledGraph& graph, Problems& problems)
    : rig_(graph.rig()), graph_(graph), problems_(problems), names_(rig_.clip_names()) {
  for (int clip = 0; clip < names_.size(); ++clip) {
    notes_.push_back({.source = {clip, 0, rig_.clip(clip).length}});
  }
  if (!problems.CheckCount("clips", message.clips_size(), kMostClips)) return;
  // A reference may name a clip that comes later in the list.
  std::vector<std::pair<int, const v1::AdditiveReference*>> additives;
  for (int i = 0; i < message.clips_size(); ++i) {
    const v1::ClipNotes& clip = message.clips(i);
    const std::optional<int> notes = ReadNotes(ItemPath("clips", i), clip);
    if (notes && clip.has_additive()) additives.emplace_back(*notes, &clip.additive());
  }
  for (const auto& [notes, additive] : additives) ReadAdditive(*additive, notes_[notes]);
}

std::optional<int> ClipLibrary::FindNotes(std::string_view field, const std::string& name) {
  if (name == kRestPoseClip && names_.Add(name)) {
    notes_.push_back({.source = {rig_.clip_names().size()}});
  }
  const std::optional<int> found = problems_.Find(field, "clip", name, names_);
  return found && notes_[*found].source.clip != kNone ? found : std::nullopt;
}

const SourceClip& ClipLibrary::SourceOf(int clip) const {
  static const SourceClip kRest;
  return clip < rig_.clip_names().size() ? rig_.clip(clip) : kRest;
}

std::optional<int> ClipLibrary::Use(std::string_view field, const std::string& name) {
  const std::optional<int> found = FindNotes(field, name);
  if (!found) return std::nullopt;
  const int index = graph_.clip_names.Intern(names_[*found]);
  if (index < std::ssize(graph_.clips)) return index;

  Notes& notes = notes_[*found];
  GraphClip clip{notes.source.length, notes.reference.has_value(), kNone,
                 NotifyTrack(notes.source.length, notes.notifies), LoopStart(notes.source)};
  if (clip.loop_start > 0) clip.loop_notifies = clip.notifies.From(clip.loop_start);
  if (notes.motion_bone) {
    if (!notes.align) notes.align = NeedsAligning(notes);
    const auto known = std::find(motion_bones_.begin(), motion_bones_.end(), *notes.motion_bone);
    clip.motion_bone = static_cast<int>(known - motion_bones_.begin());
    if (known == motion_bones_.end()) motion_bones_.push_back(*notes.motion_bone);
  }
  graph_.clips.push_back(std::move(clip));
  used_.push_back({*found, [this, &notes] { return Derive(notes); }});
  return index;
}

bool ClipLibrary::NeedsAligning(const Notes& notes) {
  const std::optional<double> distance = FarFromRest(rig_.skeleton(), SourceOf(notes.source.clip),
                                                     notes.source.start, *notes.motion_bone);
  if (!distance) return false;
  graph_.AddWarning(
      notes.field + ".root_motion",
      absl::StrFormat("%s starts %.2f m from its rest position, so the clip is moved and turned to "
                      "start there; write `align: true` to confirm that, or `align: false`",
                      Quoted(rig_.bone_names()[*notes.motion_bone]), *distance));
  return true;
}

std::optional<StillFrame> ClipLibrary::FindFrame(const std::string& path, const std::string& clip,
                                                 double seconds) {
  const std::optional<int> found = FindNotes(path + ".clip", clip);
  if (!found) return std::nullopt;
  const Notes& notes = notes_[*found];
  const Time time = problems_.ClipTime(path + ".time", seconds, notes.source.length);
  return StillFrame{notes.source.clip, notes.source.start + time};
}

std::vector<Transform> ClipLibrary::PoseAt(StillFrame frame) const {
  return WholeAnimation(rig_.skeleton(), SourceOf(frame.clip)).sample(frame.time).pose;
}

int ClipLibrary::AddModelSpaceDifference(const std::string& name, StillFrame pose,
                                         StillFrame reference) {
  std::string unique = name;
  while (names_.Find(unique) || !graph_.clip_names.Add(unique)) unique += '\'';
  graph_.clips.push_back({.additive = true});
  used_.push_back({kNone, [this, pose, reference] {
                     return ModelSpaceDifference(rig_.skeleton(), PoseAt(pose), PoseAt(reference));
                   }});
  return graph_.clip_names.size() - 1;
}

void ClipLibrary::CollectCurves() {
  std::vector<std::map<std::string, const SourceCurve*>> by_clip(used_.size());
  std::set<std::string> names;
  for (size_t clip = 0; clip < used_.size(); ++clip) {
    if (used_[clip].notes == kNone) continue;
    const Notes& notes = notes_[used_[clip].notes];
    for (const std::vector<SourceCurve>* list :
         {&SourceOf(notes.source.clip).curves, &notes.curves}) {
      for (const SourceCurve& curve : *list) {
        by_clip[clip][curve.name] = &curve;
        names.insert(curve.name);
      }
    }
  }
  for (const std::string& name : names) graph_.curve_names.Add(name);
  graph_.poses.curve_count = graph_.curve_names.size();
  graph_.poses.clip_curves.resize(used_.size());
  for (size_t clip = 0; clip < used_.size(); ++clip) {
    for (const auto& [name, curve] : by_clip[clip]) {
      graph_.poses.clip_curves[clip].push_back(BindCurve(notes_[used_[clip].notes], *curve));
    }
  }
}

void ClipLibrary::WarnOfUnusedNotes() {
  for (int clip = 0; clip < names_.size(); ++clip) {
    if (notes_[clip].field.empty() || graph_.clip_names.Find(names_[clip])) continue;
    graph_.AddWarning(notes_[clip].field,
                      "nothing plays " + Quoted(names_[clip]) + ", so these notes have no effect");
  }
}

BoneActivity ClipLibrary::Activity() const {
  std::set<int> sources;
  for (const Used& used : used_) {
    if (used.notes != kNone) sources.insert(notes_[used.notes].source.clip);
  }
  BoneActivity activity(rig_.skeleton());
  for (const int source : sources) activity.Add(SourceOf(source));
  return activity;
}

void ClipLibrary::Pack() {
  if (used_.size() > kMostClips) {
    problems_.Fail("", absl::StrCat("a graph may play at most ", kMostClips, " clips"));
    return;
  }
  PoseAssets& poses = graph_.poses;
  size_t frames_left = kMostBoneFrames / (static_cast<size_t>(poses.layout.blocks()) * kBlockBones);
  for (int clip = 0; clip < graph_.clip_names.size(); ++clip) {
    const Animation animation = used_[clip].make();
    const size_t most_frames = std::min(frames_left, animation.breaks.size() * kMostFramesPerKey);
    std::optional<PackedClip> packed =
        PackClip(rig_.skeleton(), poses.layout, animation, most_frames);
    if (!packed) {
      const std::string cause = most_frames < frames_left
                                    ? absl::StrCat(" moves too wildly to follow with ",
                                                   kMostFramesPerKey, " frames for each key")
                                    : absl::StrCat(" takes the graph past its limit of ",
                                                   kMostBoneFrames, " frames times bones");
      problems_.Fail("", "clip " + Quoted(graph_.clip_names[clip]) + cause);
      return;
    }
    frames_left -= packed->timeline.size();
    poses.scale_kind = std::max(poses.scale_kind, packed->scale_kind);
    poses.changes_scale |= packed->changes_scale;
    poses.clips.push_back(*std::move(packed));
  }
  for (const int bone : motion_bones_) graph_.motion_slots.push_back(poses.layout.slots[bone]);
}

Animation ClipLibrary::AnimationOf(const Stretch& stretch) const {
  Animation whole = WholeAnimation(rig_.skeleton(), SourceOf(stretch.clip));
  if (stretch.length == whole.length) return whole;
  Animation part{.length = stretch.length, .loop_start = LoopStart(stretch), .breaks = {0}};
  for (const Time time : whole.breaks) {
    const Time within = time - stretch.start;
    if (within > 0 && within < stretch.length) part.breaks.push_back(within);
  }
  if (stretch.length > 0) part.breaks.push_back(stretch.length);
  part.sample = [start = stretch.start, sample = std::move(whole.sample)](Time time) {
    return sample(start + time);
  };
  return part;
}

Animation ClipLibrary::Derive(const Notes& notes) const {
  const Skeleton& skeleton = rig_.skeleton();
  Animation animation = AnimationOf(notes.source);
  if (notes.motion_bone) {
    RootMotionSpec spec{*notes.motion_bone, notes.turn};
    if (*notes.align) spec.aligned_by = HeadingBone(rig_, spec.bone);
    return WithoutTravel(skeleton, std::move(animation), spec);
  }
  if (!notes.reference) return animation;
  return Difference(std::move(animation), AnimationOf(*notes.reference), notes.reference_frame);
}

ClipCurve ClipLibrary::BindCurve(const Notes& notes, const SourceCurve& source) const {
  ClipCurve curve{*graph_.curve_names.Find(source.name), source.curve};
  // The graph's own curves already count from the cut.
  const bool imported = std::ranges::count(notes.curves, source.name, &SourceCurve::name) == 0;
  if (imported && notes.source.start > 0) curve.curve = CurveFrom(notes.source.start, source.curve);
  if (!notes.reference) return curve;
  const Stretch& reference = *notes.reference;
  for (const SourceCurve& candidate : SourceOf(reference.clip).curves) {
    if (candidate.name == source.name) curve.reference = candidate.curve;
  }
  curve.reference_start = ToSeconds(reference.start + notes.reference_frame.value_or(0));
  if (!notes.reference_frame && notes.source.length > 0) {
    const Time start = LoopStart(notes.source);
    const Time reference_start = LoopStart(reference);
    curve.reference_rate = Ratio(reference.length - reference_start, notes.source.length - start);
    curve.reference_start += ToSeconds(reference_start) - ToSeconds(start) * curve.reference_rate;
  }
  return curve;
}

}  // namespace posewire
