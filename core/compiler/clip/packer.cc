#include "core/compiler/clip/packer.h"

#include <algorithm>
#include <utility>

#include "core/compiler/clip/accuracy.h"
#include "core/compiler/clip/key_table.h"

namespace posewire {
namespace {

AnimationFrame Between(const AnimationFrame& a, const AnimationFrame& b, double share) {
  AnimationFrame frame{a.pose, Blend(a.ground, b.ground, share)};
  for (size_t bone = 0; bone < frame.pose.size(); ++bone) {
    frame.pose[bone] = Blend(a.pose[bone], b.pose[bone], share);
  }
  return frame;
}

// Chooses an animation's frames.
class FrameChooser {
 public:
  FrameChooser(const Animation& animation, const Accuracy& accuracy, size_t max_frames,
               KeyTable& table)
      : animation_(animation), accuracy_(accuracy), max_frames_(max_frames), table_(table) {}

  // False if there would be too many.
  bool Run() {
    if (animation_.breaks.size() > max_frames_) return false;
    AnimationFrame last = animation_.sample(0);
    Keep(0, last);
    if (animation_.length == 0) Keep(1, last);  // A timeline needs a segment.
    for (size_t i = 1; i < animation_.breaks.size(); ++i) {
      AnimationFrame next = animation_.sample(animation_.breaks[i]);
      Subdivide(animation_.breaks[i - 1], last, animation_.breaks[i], next);
      last = std::move(next);
    }
    return times_.size() <= max_frames_;
  }

  std::vector<Time>& times() { return times_; }
  std::vector<RootMotion>& ground() { return ground_; }

 private:
  // Keeps `last`, and as many frames before it as the span needs.
  void Subdivide(Time from, const AnimationFrame& first, Time to, const AnimationFrame& last) {
    if (times_.size() > max_frames_) return;
    const auto fits_at_quarter = [&](int quarters) {
      const Time time = from + (to - from) * quarters / 4;
      return accuracy_.IsClose(animation_.sample(time),
                               Between(first, last, Ratio(time - from, to - from)));
    };
    if (to - from < 2 || (fits_at_quarter(1) && fits_at_quarter(2) && fits_at_quarter(3))) {
      Keep(to, last);
      return;
    }
    const Time half = from + (to - from) / 2;
    const AnimationFrame middle = animation_.sample(half);
    Subdivide(from, first, half, middle);
    Subdivide(half, middle, to, last);
  }

  void Keep(Time time, const AnimationFrame& frame) {
    times_.push_back(time);
    table_.Append(frame.pose);
    if (animation_.travels) ground_.push_back(frame.ground);
  }

  const Animation& animation_;
  const Accuracy& accuracy_;
  size_t max_frames_;
  std::vector<Time> times_;
  std::vector<RootMotion> ground_;
  KeyTable& table_;
};

KeyFormats SmallestFormats(const KeyTable& table, const Accuracy& accuracy) {
  constexpr auto kNarrow = KeyFormat::kNarrow;
  constexpr auto kWide = KeyFormat::kWide;
  const KeyTable::Reader exact(table, {});
  for (const KeyFormats formats :
       {KeyFormats{kNarrow, kNarrow, true}, KeyFormats{kNarrow, kWide, true},
        KeyFormats{kNarrow, kWide, false}}) {
    const KeyTable::Reader rounded(table, formats);
    size_t frame = 0;
    while (frame < table.frames() && accuracy.IsClose({exact.Pose(frame)}, {rounded.Pose(frame)})) {
      ++frame;
    }
    if (frame == table.frames()) return formats;
  }
  return {};
}

bool SameAsFloats(const Vec3& a, const Vec3& b) {
  const auto same = [](double x, double y) {
    return static_cast<float>(x) == static_cast<float>(y);
  };
  return same(a.x, b.x) && same(a.y, b.y) && same(a.z, b.z);
}

void Measure(const Skeleton& skeleton, const BoneLayout& layout, const KeyTable& table,
             bool drops_tremors, PackedClip& clip) {
  const KeyTable::Reader reader(table, {.drops_tremors = drops_tremors});
  const std::vector<bool> leaves = FindLeaves(skeleton);
  clip.extents.resize(layout.size());
  for (size_t frame = 0; frame < table.frames(); ++frame) {
    const std::vector<Transform> pose = reader.Pose(frame);
    for (int slot = 0; slot < layout.size(); ++slot) {
      const int index = layout.bones[slot];
      const Transform& bone = pose[index];
      BoneExtent& extent = clip.extents[slot];
      extent.offset = std::max(extent.offset, Length(bone.position));
      extent.scale = std::max(extent.scale, LargestMagnitude(bone.scale));
      clip.scale_kind = std::max(clip.scale_kind, ScaleKindOf(bone.scale, leaves[index]));
      clip.changes_scale |=
          !SameAsFloats(bone.scale, clip.additive ? kUnitScale : skeleton.rest[index].scale);
    }
  }
}

}  // namespace

std::optional<PackedClip> PackClip(const Skeleton& skeleton, const BoneLayout& layout,
                                   const Animation& animation, size_t max_frames) {
  const Accuracy accuracy(skeleton, animation);
  KeyTable table(layout,
                 animation.additive ? std::vector<Transform>(skeleton.size()) : skeleton.rest);
  FrameChooser chooser(animation, accuracy, max_frames, table);
  if (!chooser.Run()) return std::nullopt;

  PackedClip clip;
  clip.length = animation.length;
  clip.loop_start = animation.loop_start;
  clip.additive = animation.additive;
  clip.timeline = Timeline(std::move(chooser.times()));
  clip.ground = std::move(chooser.ground());
  const KeyFormats formats = SmallestFormats(table, accuracy);
  table.Write(formats, clip);
  Measure(skeleton, layout, table, formats.drops_tremors, clip);
  return clip;
}

}  // namespace posewire
