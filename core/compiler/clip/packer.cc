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
               KeyTable& table, const PackingMonitor& proceed)
      : animation_(animation),
        accuracy_(accuracy),
        max_frames_(max_frames),
        table_(table),
        proceed_(proceed) {}

  // False if there would be too many, or the monitor has stopped it.
  bool Run() {
    if (animation_.breaks.size() > max_frames_) return false;
    AnimationFrame last = animation_.sample(0);
    Keep(0, last);
    if (animation_.length == 0) Keep(1, last);  // A timeline needs a segment.
    for (size_t i = 1; i < animation_.breaks.size() && going_; ++i) {
      AnimationFrame next = animation_.sample(animation_.breaks[i]);
      Subdivide(animation_.breaks[i - 1], last, animation_.breaks[i], next);
      last = std::move(next);
    }
    return going_;
  }

  size_t MemoryBytes() const {
    return times_.capacity() * sizeof(Time) + ground_.capacity() * sizeof(RootMotion);
  }
  const std::vector<Time>& times() const { return times_; }
  std::vector<RootMotion>& ground() { return ground_; }

 private:
  // Keeps `last`, and as many frames before it as the span needs.
  void Subdivide(Time from, const AnimationFrame& first, Time to, const AnimationFrame& last) {
    if (!going_) return;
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
    table_.Advance(frame.pose, keys_);
    table_.Include(keys_);
    if (animation_.travels) ground_.push_back(frame.ground);
    going_ = going_ && times_.size() <= max_frames_ && proceed_(MemoryBytes());
  }

  const Animation& animation_;
  const Accuracy& accuracy_;
  size_t max_frames_;
  std::vector<Time> times_;
  std::vector<RootMotion> ground_;
  KeyTable& table_;
  KeyTable::Frame keys_;
  const PackingMonitor& proceed_;
  bool going_ = true;
};

// Takes a frame's index and keys, and says whether to go on.
using FrameVisitor = std::function<bool(size_t, const KeyTable::Frame&)>;
// Samples the chosen frames again, in order. False if it did not reach the end.
using ForEachFrame = std::function<bool(const FrameVisitor&)>;

KeyFormats SmallestFormats(const KeyTable& table, const Accuracy& accuracy,
                           const ForEachFrame& for_each_frame) {
  constexpr auto kNarrow = KeyFormat::kNarrow;
  constexpr auto kWide = KeyFormat::kWide;
  const KeyTable::Reader exact(table, {});
  for (const KeyFormats formats :
       {KeyFormats{kNarrow, kNarrow, true}, KeyFormats{kNarrow, kWide, true},
        KeyFormats{kNarrow, kWide, false}}) {
    const KeyTable::Reader rounded(table, formats);
    const auto fits = [&](size_t /*index*/, const KeyTable::Frame& frame) {
      return accuracy.IsClose({exact.Pose(frame)}, {rounded.Pose(frame)});
    };
    if (for_each_frame(fits)) return formats;
  }
  return {};
}

bool SameAsFloats(const Vec3& a, const Vec3& b) {
  const auto same = [](double x, double y) {
    return static_cast<float>(x) == static_cast<float>(y);
  };
  return same(a.x, b.x) && same(a.y, b.y) && same(a.z, b.z);
}

// Widens the extents, and the clip's kind of scale, to cover the pose.
void Measure(const Skeleton& skeleton, const BoneLayout& layout, const std::vector<bool>& leaves,
             const std::vector<Transform>& pose, std::span<BoneExtent> extents, PackedClip& clip) {
  for (int slot = 0; slot < layout.size(); ++slot) {
    const int index = layout.bones[slot];
    const Transform& bone = pose[index];
    BoneExtent& extent = extents[slot];
    extent.offset = std::max(extent.offset, Length(bone.position));
    extent.scale = std::max(extent.scale, LargestMagnitude(bone.scale));
    clip.scale_kind = std::max(clip.scale_kind, ScaleKindOf(bone.scale, leaves[index]));
    clip.changes_scale |=
        !SameAsFloats(bone.scale, clip.additive ? kUnitScale : skeleton.rest[index].scale);
  }
}

}  // namespace

std::optional<PackedClip> PackClip(const Skeleton& skeleton, const BoneLayout& layout,
                                   const Animation& animation, size_t max_frames,
                                   ClipCommons& commons, const PackingMonitor& proceed) {
  const Accuracy accuracy(skeleton, animation);
  KeyTable table(layout,
                 animation.additive ? std::vector<Transform>(skeleton.size()) : skeleton.rest);
  FrameChooser chooser(animation, accuracy, max_frames, table, proceed);
  if (!chooser.Run()) return std::nullopt;

  const std::vector<Time>& times = chooser.times();
  size_t bytes = chooser.MemoryBytes();
  bool going = true;
  const ForEachFrame for_each_frame = [&](const FrameVisitor& visit) {
    KeyTable::Frame frame;
    for (size_t index = 0; index < times.size(); ++index) {
      going = going && proceed(bytes);
      if (!going) return false;
      table.Advance(animation.sample(std::min(times[index], animation.length)).pose, frame);
      if (!visit(index, frame)) return false;
    }
    return true;
  };
  const KeyFormats formats = SmallestFormats(table, accuracy, for_each_frame);
  const KeyTable::Reader stored(table, formats);
  const KeyTable::Reader unrounded(table, {.drops_tremors = formats.drops_tremors});

  PackedClip clip;
  clip.length = animation.length;
  clip.loop_start = animation.loop_start;
  clip.additive = animation.additive;
  stored.LayOut(commons.constants(), clip);
  bytes += times.size() * clip.frame_bytes;
  if (!going || !proceed(bytes)) return std::nullopt;
  clip.keys.resize(times.size() * clip.frame_bytes + kKeyPadding);
  const std::vector<bool> leaves = FindLeaves(skeleton);
  const auto write = [&](size_t index, const KeyTable::Frame& frame) {
    stored.Write(frame, index, clip);
    Measure(skeleton, layout, leaves, unrounded.Pose(frame), commons.extents(clip.additive), clip);
    return true;
  };
  if (!for_each_frame(write)) return std::nullopt;
  clip.timeline = Timeline(times);
  clip.ground = std::move(chooser.ground());
  return clip;
}

}  // namespace posewire
