#include "core/compiler/graph/clip_catalog.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/base/messages.h"
#include "core/compiler/rig/keys.h"
#include "core/compiler/rig/name_parts.h"

namespace posewire {
namespace {

constexpr size_t kMostNotesPerList = 1024;

}  // namespace

ClipCatalog::ClipCatalog(const v1::Graph& message, const Rig& rig, NameTable& window_names,
                         Problems& problems)
    : rig_(rig), window_names_(window_names), problems_(problems), names_(rig_.clip_names()) {
  for (int clip = 0; clip < names_.size(); ++clip) {
    notes_.push_back({.source = {clip, 0, rig_.clip(clip).length}});
  }
  if (!problems.CheckCount("clips", message.clips_size(), kMostClips)) return;
  // A reference may name a clip that comes later in the list.
  std::vector<std::pair<int, const v1::AdditiveReference*>> additives;
  for (int i = 0; i < message.clips_size(); ++i) {
    const v1::ClipNotes& clip = message.clips(i);
    if (!clip.mirror().empty()) continue;
    const std::optional<int> notes = ReadNotes(ItemPath("clips", i), clip);
    if (notes && clip.has_additive()) additives.emplace_back(*notes, &clip.additive());
  }
  for (const auto& [notes, additive] : additives) ReadAdditive(*additive, notes_[notes]);
  for (int i = 0; i < message.clips_size(); ++i) {
    if (!message.clips(i).mirror().empty()) ReadMirror(ItemPath("clips", i), message.clips(i));
  }
}

std::optional<int> ClipCatalog::Find(std::string_view field, const std::string& name) {
  if (name == kRestPoseClip && names_.Add(name)) {
    notes_.push_back({.source = {rig_.clip_names().size()}});
  }
  const std::optional<int> found = problems_.Find(field, "clip", name, names_);
  return found && notes_[*found].source.clip != kNone ? found : std::nullopt;
}

const SourceClip& ClipCatalog::SourceOf(int clip) const {
  static const SourceClip kRest;
  if (clip < rig_.clip_names().size()) return rig_.clip(clip);
  return clip == rig_.clip_names().size() ? kRest : mirror_images_.at(clip);
}

std::optional<StillFrame> ClipCatalog::FindFrame(const std::string& path, const std::string& clip,
                                                 double seconds) {
  const std::optional<int> found = Find(path + ".clip", clip);
  if (!found) return std::nullopt;
  const ClipNotes& notes = notes_[*found];
  const Time time = problems_.ClipTime(path + ".time", seconds, notes.source.length);
  return StillFrame{notes.source.clip, notes.source.start + time};
}

std::vector<Transform> ClipCatalog::PoseAt(StillFrame frame) const {
  return WholeAnimation(rig_.skeleton(), SourceOf(frame.clip)).sample(frame.time).pose;
}

Animation ClipCatalog::AnimationOf(const ClipSpan& cut) const {
  Animation whole = WholeAnimation(rig_.skeleton(), SourceOf(cut.clip));
  if (cut.length == whole.length) return whole;
  Animation part{.length = cut.length, .loop_start = LoopStart(cut), .breaks = {0}};
  for (const Time time : whole.breaks) {
    const Time within = time - cut.start;
    if (within > 0 && within < cut.length) part.breaks.push_back(within);
  }
  if (cut.length > 0) part.breaks.push_back(cut.length);
  part.sample = [start = cut.start, sample = std::move(whole.sample)](Time time) {
    return sample(start + time);
  };
  return part;
}

std::optional<int> ClipCatalog::ReadNotes(const std::string& path, const v1::ClipNotes& message) {
  const bool derived = !message.source().empty() && message.source() != message.name();
  const std::optional<int> source =
      problems_.Find(path + (derived ? ".source" : ".name"), "clip",
                     derived ? message.source() : message.name(), rig_.clip_names());
  if (derived) {
    if (!problems_.Declare(path + ".name", "clip", message.name(), names_)) return std::nullopt;
    notes_.emplace_back();
  }
  if (!source) return std::nullopt;
  const int index = derived ? names_.size() - 1 : *source;
  ClipNotes& notes = notes_[index];
  if (!notes.field.empty()) {
    problems_.Fail(path + ".name", "there are already notes on " + Quoted(message.name()));
    return std::nullopt;
  }
  notes.field = path;
  notes.source = ReadCut(path, message, *source);
  ReadNotifies(message, notes);
  ReadMarkers(message, notes);
  ReadCurves(message, notes);
  if (message.has_root_motion()) {
    notes.motion_bone = problems_.Find(path + ".root_motion.bone", "bone",
                                       message.root_motion().bone(), rig_.bone_names());
    notes.turn = !message.root_motion().has_turn() || message.root_motion().turn();
    notes.vertical = message.root_motion().vertical();
    notes.motion_curves = message.root_motion().curves();
    if (message.root_motion().has_align()) notes.align = message.root_motion().align();
  }
  return index;
}

ClipSpan ClipCatalog::ReadCut(const std::string& path, const v1::ClipNotes& message, int clip) {
  const Time whole = rig_.clip(clip).length;
  const Time start = problems_.ClipTime(path + ".start", message.start(), whole);
  const Time end =
      message.has_end() ? problems_.ClipTime(path + ".end", message.end(), whole) : whole;
  const bool placed = end > 0 || message.end() == 0;  // Otherwise it has been refused already.
  if (placed && end < start) {
    problems_.Fail(path + ".end", absl::StrCat(NumberText(message.end()), " s is before `start`, ",
                                               NumberText(message.start()), " s"));
  }
  // After a fault the clip runs to its source's end, so that its notifies are not blamed too.
  return {clip, start, (placed && end >= start ? end : whole) - start};
}

void ClipCatalog::ReadNotifies(const v1::ClipNotes& message, ClipNotes& notes) {
  const std::string list = notes.field + ".notifies";
  if (!problems_.CheckCount(list, message.notifies_size(), kMostNotesPerList)) return;
  const Time length = notes.source.length;
  int windows = 0;
  for (int i = 0; i < message.notifies_size(); ++i) {
    const v1::Notify& source = message.notifies(i);
    const std::string path = ItemPath(list, i);
    if (source.name().empty()) problems_.Fail(path + ".name", "is required");
    problems_.Check(CheckRange("min_weight", source.min_weight(), 0, 1), path);
    const Time time = problems_.ClipTime(path + ".time", source.time(), length);
    const Time end = time + problems_.Duration(path + ".duration", source.duration());
    const bool placed = time > 0 || source.time() == 0;  // Otherwise its time is at fault.
    if (placed && (end > length + kSecond / 1000 || (end > time && time == length))) {
      problems_.Fail(path + ".duration",
                     absl::StrCat("the window ends at ", NumberText(ToSeconds(end)),
                                  " s, past the end of the clip, which lasts ",
                                  NumberText(ToSeconds(length)), " s"));
    }
    Notify notify{source.name(), time, std::min(end, length), source.min_weight()};
    if (notify.is_window()) {
      if (++windows > kMaxNotifyBits) {
        problems_.Fail(path, absl::StrCat("a clip may have at most ", kMaxNotifyBits, " windows"));
        return;
      }
      notify.window_name = window_names_.Intern(notify.name);
    }
    if (!source.warp().empty() && (source.duration() == 0 || !message.has_root_motion())) {
      problems_.Fail(path + ".warp",
                     "needs the notify to have a `duration`, and the clip `root_motion`");
    } else if (!source.warp().empty() && notify.is_window()) {
      AddWarp(path + ".warp", {source.warp(), notify.time, notify.end, notify.min_weight}, notes);
    }
    notes.notifies.push_back(std::move(notify));
  }
}

void ClipCatalog::AddWarp(const std::string& field, WarpNote warp, ClipNotes& notes) {
  const auto later = std::ranges::upper_bound(notes.warps, warp.from, {}, &WarpNote::to);
  if (later != notes.warps.end() && later->from < warp.to) {
    problems_.Fail(field, "overlaps the window that warps to " + Quoted(later->target));
  } else {
    notes.warps.insert(later, std::move(warp));
  }
}

void ClipCatalog::ReadMarkers(const v1::ClipNotes& message, ClipNotes& notes) {
  const std::string list = notes.field + ".markers";
  if (!problems_.CheckCount(list, message.markers_size(), kMostNotesPerList)) return;
  const Time length = notes.source.length;
  for (int i = 0; i < message.markers_size(); ++i) {
    const v1::Marker& source = message.markers(i);
    const std::string path = ItemPath(list, i);
    if (source.name().empty()) problems_.Fail(path + ".name", "is required");
    const Time time = problems_.ClipTime(path + ".time", source.time(), length);
    const Marker marker{source.name(), time == length ? 0 : time};
    const auto later =
        std::lower_bound(notes.markers.begin(), notes.markers.end(), marker,
                         [](const Marker& a, const Marker& b) { return a.time < b.time; });
    if (later != notes.markers.end() && later->time == marker.time) {
      problems_.Fail(path + ".time",
                     "is the same moment of the loop as marker " + Quoted(later->name));
    } else {
      notes.markers.insert(later, marker);
    }
  }
}

void ClipCatalog::ReadCurves(const v1::ClipNotes& message, ClipNotes& notes) {
  const std::string list = notes.field + ".curves";
  if (!problems_.CheckCount(list, message.curves_size(), kMostNotesPerList)) return;
  NameTable names;
  for (int i = 0; i < message.curves_size(); ++i) {
    const v1::NamedCurve& source = message.curves(i);
    const std::string path = ItemPath(list, i);
    const bool named = problems_.Declare(path + ".name", "curve", source.name(), names);
    absl::StatusOr<Curve> curve = LoadCurve(source.keys());
    if (problems_.Check(curve.status(), path) && named) {
      notes.curves.push_back({source.name(), *std::move(curve)});
    }
  }
}

void ClipCatalog::ReadAdditive(const v1::AdditiveReference& message, ClipNotes& notes) {
  const std::string path = notes.field + ".additive";
  if (notes.motion_bone) problems_.Fail(path, "an additive clip cannot have root motion");
  ClipSpan reference = notes.source;
  if (!message.clip().empty()) {
    const std::optional<int> other = Find(path + ".clip", message.clip());
    if (other) reference = notes_[*other].source;
  }
  notes.reference = reference;
  if (message.has_time() || reference == notes.source) {
    notes.reference_frame = problems_.ClipTime(path + ".time", message.time(), reference.length);
  }
}

void ClipCatalog::ReadMirror(const std::string& path, const v1::ClipNotes& message) {
  const std::string field = path + ".mirror";
  const std::optional<int> original = Find(field, message.mirror());
  if (!problems_.Declare(path + ".name", "clip", message.name(), names_)) return;
  ClipNotes& notes = notes_.emplace_back();
  v1::ClipNotes others = message;
  others.clear_name();
  others.clear_mirror();
  if (others.ByteSizeLong() > 0) {
    problems_.Fail(field, "goes with no field but `name`; put the notes on " +
                              Quoted(message.mirror()) + ", and its mirror image takes them over");
    return;
  }
  if (!original) return;
  if (notes_[*original].mirror_of) {
    problems_.Fail(field, Quoted(message.mirror()) + " is a mirror image itself");
    return;
  }
  if (!mirror_) mirror_ = Mirror::Of(rig_.skeleton(), rig_.bone_names());
  if (!mirror_->ok()) {
    problems_.Fail(field, std::string(mirror_->status().message()));
    return;
  }
  notes = notes_[*original];
  notes.field = path;
  notes.mirror_of = original;
  notes.source = Mirrored(notes.source);
  if (notes.reference) notes.reference = Mirrored(*notes.reference);
  if (notes.motion_bone) notes.motion_bone = (*mirror_)->Opposite(*notes.motion_bone);
  for (Marker& marker : notes.markers) marker.name = WithSidesSwapped(marker.name);
  for (SourceCurve& curve : notes.curves) curve.name = WithSidesSwapped(curve.name);
  for (Notify& notify : notes.notifies) {
    notify.name = WithSidesSwapped(notify.name);
    if (notify.is_window()) notify.window_name = window_names_.Intern(notify.name);
  }
}

ClipSpan ClipCatalog::Mirrored(ClipSpan cut) {
  const int rest_pose = rig_.clip_names().size();
  if (cut.clip == rest_pose) return cut;
  const int original = std::exchange(cut.clip, rest_pose + 1 + cut.clip);
  if (!mirror_images_.contains(cut.clip)) {
    mirror_images_.emplace(cut.clip, (*mirror_)->Reflect(rig_.clip(original)));
  }
  return cut;
}

}  // namespace posewire
