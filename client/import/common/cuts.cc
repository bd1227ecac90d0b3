#include "client/import/common/cuts.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/base/messages.h"
#include "core/base/names.h"
#include "core/base/status.h"
#include "core/runtime/math/time.h"

namespace posewire {
namespace {

// A cut that has been checked against its source.
struct PlacedCut {
  int source = 0;
  Time start = 0;
  Time end = 0;
};

// Keeps the nearest key beyond each end too, so the motion between them is exactly the source's.
v1::Keys KeysBetween(const v1::Keys& keys, Time start, Time end) {
  const auto& times = keys.times();
  const auto after_start = std::ranges::upper_bound(times, start, {}, FromAssetSeconds);
  const auto after_end = std::ranges::upper_bound(times, end, {}, FromAssetSeconds);
  const int first = std::max(static_cast<int>(after_start - times.begin()) - 1, 0);
  const int last = std::min(static_cast<int>(after_end - times.begin()), times.size() - 1);
  const int stride = keys.values_size() / times.size();

  v1::Keys kept;
  kept.set_interpolation(keys.interpolation());
  for (int key = first; key <= last; ++key) {
    kept.add_times(static_cast<float>(ToSeconds(FromAssetSeconds(times[key]) - start)));
    for (int i = 0; i < stride; ++i) kept.add_values(keys.values(key * stride + i));
  }
  return kept;
}

// As in a graph, a time up to 1 ms past the end is the end.
absl::StatusOr<Time> TimeInClip(const char* field, double seconds, const v1::Clip& clip) {
  POSEWIRE_RETURN_IF_ERROR(CheckRange(field, seconds, 0, kLongestSeconds));
  const Time length = FromAssetSeconds(clip.duration());
  if (FromSeconds(seconds) <= length + kSecond / 1000) {
    return std::min(FromSeconds(seconds), length);
  }
  return InvalidField(
      field, absl::StrCat(NumberText(seconds), " s is past the end of ", Quoted(clip.name()),
                          ", which lasts ", NumberText(ToSeconds(length)), " s"));
}

absl::StatusOr<PlacedCut> Place(const ClipCut& cut, const v1::Rig& rig, const NameTable& names) {
  if (cut.name.empty()) return InvalidField("name", "is required");
  const std::string& source_name = cut.source.empty() ? cut.name : cut.source;
  const std::optional<int> source = FindName(names, source_name);
  if (!source) {
    return InvalidField(cut.source.empty() ? "name" : "source",
                        UnknownName("clip", source_name, names.names()));
  }
  const v1::Clip& clip = rig.clips(*source);
  PlacedCut placed{.source = *source, .end = FromAssetSeconds(clip.duration())};
  POSEWIRE_ASSIGN_OR_RETURN(placed.start, TimeInClip("start", cut.start, clip));
  if (!cut.end) return placed;
  POSEWIRE_ASSIGN_OR_RETURN(placed.end, TimeInClip("end", *cut.end, clip));
  if (placed.end >= placed.start) return placed;
  return InvalidField("end", absl::StrCat(NumberText(*cut.end), " s is before the start, ",
                                          NumberText(cut.start), " s"));
}

}  // namespace

v1::Clip ClipBetween(const v1::Clip& source, Time start, Time end) {
  v1::Clip clip;
  clip.set_duration(ToSeconds(end - start));
  for (const v1::Track& track : source.tracks()) {
    v1::Track& kept = *clip.add_tracks();
    kept.set_bone(track.bone());
    kept.set_property(track.property());
    *kept.mutable_keys() = KeysBetween(track.keys(), start, end);
  }
  for (const v1::CurveTrack& curve : source.curves()) {
    v1::CurveTrack& kept = *clip.add_curves();
    kept.set_name(curve.name());
    *kept.mutable_keys() = KeysBetween(curve.keys(), start, end);
  }
  return clip;
}

absl::Status CutClips(std::span<const ClipCut> cuts, v1::Rig& rig) {
  NameTable sources;
  for (const v1::Clip& clip : rig.clips()) sources.Add(clip.name());
  std::vector<PlacedCut> placed;
  std::vector<std::vector<size_t>> cuts_of(rig.clips_size());
  for (size_t i = 0; i < cuts.size(); ++i) {
    const absl::StatusOr<PlacedCut> cut = Place(cuts[i], rig, sources);
    if (!cut.ok()) return Within(ItemPath("clips", i), cut.status());
    placed.push_back(*cut);
    cuts_of[cut->source].push_back(i);
  }

  NameTable names;
  for (int clip = 0; clip < rig.clips_size(); ++clip) {
    if (cuts_of[clip].empty()) names.Add(rig.clips(clip).name());
  }
  for (size_t i = 0; i < cuts.size(); ++i) {
    if (names.Add(cuts[i].name)) continue;
    return InvalidField(ItemPath("clips", i) + ".name",
                        "there is already a clip " + Quoted(cuts[i].name));
  }

  google::protobuf::RepeatedPtrField<v1::Clip> clips;
  for (int clip = 0; clip < rig.clips_size(); ++clip) {
    for (const size_t i : cuts_of[clip]) {
      v1::Clip& made = *clips.Add();
      made = ClipBetween(rig.clips(clip), placed[i].start, placed[i].end);
      made.set_name(cuts[i].name);
    }
    if (cuts_of[clip].empty()) clips.Add(std::move(*rig.mutable_clips(clip)));
  }
  rig.mutable_clips()->Swap(&clips);
  return absl::OkStatus();
}

}  // namespace posewire
