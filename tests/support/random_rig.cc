#include "tests/support/random_rig.h"

#include <cmath>
#include <string>
#include <vector>

#include "core/base/messages.h"
#include "tests/support/test_rig.h"

namespace posewire::test {
namespace {

Vec3 RandomScale(Random& random, Scaling scaling) {
  if (scaling == Scaling::kNone) return kUnitScale;
  return scaling == Scaling::kEven ? kUnitScale * random.Real(0.8, 1.25) : random.Vector(0.8, 1.25);
}

std::vector<double> RandomKeyTimes(Random& random, int frames) {
  std::vector<double> times;
  for (int frame = random.Pick({0, 0, 4}); frame <= frames; frame += random.Int(3, 12)) {
    times.push_back(frame / 30.0);
  }
  times.resize(random.Chance(0.2) ? 1 : times.size());
  return times;
}

template <typename Value>
using TrackAdder = void (*)(v1::Rig&, const std::string&, const std::vector<double>&,
                            const std::vector<Value>&, v1::Interpolation);

// A cubic key's tangents are differences of two values.
template <typename Value, typename Draw>
void AddRandomTrack(Random& random, v1::Rig& rig, const std::string& bone, int frames,
                    TrackAdder<Value> add, const Draw& draw) {
  const v1::Interpolation interpolation =
      random.Pick({v1::INTERPOLATION_CONSTANT, v1::INTERPOLATION_LINEAR, v1::INTERPOLATION_LINEAR,
                   v1::INTERPOLATION_CUBIC});
  const auto tangent = [&] {
    const Value from = draw();
    return draw() + from * -1;
  };
  const std::vector<double> times = RandomKeyTimes(random, frames);
  std::vector<Value> values;
  for (size_t i = 0; i < times.size(); ++i) {
    if (interpolation == v1::INTERPOLATION_CUBIC) values.push_back(tangent());
    values.push_back(draw());
    if (interpolation == v1::INTERPOLATION_CUBIC) {
      values.push_back(tangent());
    } else if (std::is_same_v<Value, Quat> && random.Chance(0.3)) {
      values.back() = values.back() * -1;
    }
  }
  add(rig, bone, times, values, interpolation);
}

void AddRandomClip(Random& random, v1::Rig& rig, const std::vector<Transform>& rests,
                   Scaling scaling) {
  const int frames = random.Int(15, 45);
  AddClip(rig, "c" + std::to_string(rig.clips_size()), frames / 30.0);
  for (int i = 0; i < rig.bones_size(); ++i) {
    const std::string bone = rig.bones(i).name();
    const Transform& rest = rests[i];
    if (i == 0 || random.Chance(0.3)) {
      AddRandomTrack(random, rig, bone, frames, AddPositions,
                     [&] { return rest.position + random.Vector(-0.1, 0.1); });
    }
    if (random.Chance(0.7)) {
      AddRandomTrack(random, rig, bone, frames, AddRotations,
                     [&] { return Nlerp({}, random.Rotation(), 0.3) * rest.rotation; });
    }
    if (scaling != Scaling::kNone && random.Chance(0.2)) {
      AddRandomTrack(random, rig, bone, frames, AddScales,
                     [&] { return rest.scale * RandomScale(random, scaling); });
    }
  }
}

// Replaces the tracks of b0 in the rig's last clip.
void AddTravel(Random& random, v1::Rig& rig) {
  v1::Clip& clip = *rig.mutable_clips()->rbegin();
  while (!clip.tracks().empty() && clip.tracks(0).bone() == 0) {
    clip.mutable_tracks()->DeleteSubrange(0, 1);
  }
  const bool on_the_spot = random.Chance(0.3);
  const Vec3 start = on_the_spot ? Vec3{0, 0.2, 0} : random.Vector(-0.2, 0.2);
  const Vec3 travel = random.Vector(-1, 1) * Vec3{1, 0.1, 1} * (on_the_spot ? 0 : 1);
  const Quat rest = Normalized(ToQuat(rig.bones(0).rotation()));
  const Quat turn = AboutAxis({0, 1, 0}, random.Chance(0.3) ? 0 : random.Real(-0.9, 0.9));
  AddPositions(rig, "b0", {0, clip.duration()}, {start, start + travel});
  AddRotations(rig, "b0", {0, clip.duration()}, {rest, turn * rest});
}

void Delay(v1::Clip& clip, int frames) {
  const auto later = [&](double seconds) { return (std::round(seconds * 30) + frames) / 30; };
  clip.set_duration(later(clip.duration()));
  for (v1::Track& track : *clip.mutable_tracks()) {
    for (float& time : *track.mutable_keys()->mutable_times())
      time = static_cast<float>(later(time));
  }
}

}  // namespace

v1::Rig RandomRig(Random& random, int bone_count, Scaling scaling) {
  v1::Rig rig;
  std::vector<Transform> rests;
  for (int i = 0; i < bone_count; ++i) {
    const int parent = i < kFewestRandomBones ? i - 1 : random.Int(-1, i - 1);
    Transform rest{random.Direction() * 0.3, random.Rotation(), RandomScale(random, scaling)};
    if (scaling == Scaling::kUnevenAndMirrored && random.Chance(0.15)) rest.scale.y *= -1;
    AddBone(rig, "b" + std::to_string(i), parent < 0 ? "" : rig.bones(parent).name(), rest);
    rests.push_back(rest);
  }
  for (int i = 0; i < kRandomClipCount; ++i) AddRandomClip(random, rig, rests, scaling);
  return rig;
}

v1::Rig RandomRig(Random& random) {
  const int bone_count = random.Pick({kFewestRandomBones, 9, 16, 17, 35});
  return RandomRig(random, bone_count, static_cast<Scaling>(random.Int(0, 2)));
}

void AddLocomotion(Random& random, v1::Rig& rig) {
  if (random.Chance(0.6)) {
    for (int i = 1; i < rig.bones_size(); ++i) {
      if (!rig.bones(i).has_parent()) rig.mutable_bones(i)->set_parent(0);
    }
  }
  google::protobuf::RepeatedPtrField<v1::Clip> clips;
  clips.Swap(rig.mutable_clips());
  for (const v1::Clip& clip : clips) {
    *rig.add_clips() = clip;
    if (rig.clips_size() > kFirstTravellingClip) AddTravel(random, rig);
    if (random.Chance(0.3)) Delay(*rig.mutable_clips()->rbegin(), random.Int(1, 3));
  }
}

}  // namespace posewire::test
