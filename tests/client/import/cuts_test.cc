#include "client/import/common/cuts.h"

#include <random>

#include "core/base/status.h"
#include "core/compiler/rig/rig.h"
#include "tests/client/import/fixture.h"

namespace posewire {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

v1::Keys RandomKeys(v1::Interpolation interpolation, int width, std::mt19937& random) {
  v1::Keys keys;
  keys.set_interpolation(interpolation);
  for (const float time : {0.2F, 0.5F, 1.0F, 1.0F, 1.7F}) {
    keys.add_times(time);
    for (int i = 0; i < (interpolation == v1::INTERPOLATION_CUBIC ? 3 : 1) * width; ++i) {
      keys.add_values(std::uniform_real_distribution<float>(0.2F, 1)(random));
    }
  }
  return keys;
}

// `take` lasts 2 s, and has keys of every kind with a jump among them.
v1::Rig RigWithTake() {
  std::mt19937 random(7);
  v1::Rig rig;
  rig.add_clips()->set_name("first");
  v1::Clip& take = *rig.add_clips();
  rig.add_clips()->set_name("last");
  take.set_name("take");
  take.set_duration(2);
  for (const v1::Interpolation interpolation :
       {v1::INTERPOLATION_CONSTANT, v1::INTERPOLATION_LINEAR, v1::INTERPOLATION_CUBIC}) {
    for (const v1::Property property : {v1::PROPERTY_POSITION, v1::PROPERTY_ROTATION}) {
      v1::Track& track = *take.add_tracks();
      track.set_bone(rig.bones_size());
      track.set_property(property);
      *track.mutable_keys() =
          RandomKeys(interpolation, property == v1::PROPERTY_ROTATION ? 4 : 3, random);
    }
    rig.add_bones()->set_name(v1::Interpolation_Name(interpolation));
  }
  take.add_curves()->set_name("smile");
  *take.mutable_curves(0)->mutable_keys() = RandomKeys(v1::INTERPOLATION_CUBIC, 1, random);
  return rig;
}

TEST(Cuts, MoveExactlyAsTheirSourceDoes) {
  for (const auto& [start, end] :
       {std::pair{0.0, 0.1}, {0.3, 1.0}, {1.0, 1.5}, {0.6, 0.6}, {1.8, 2.0}}) {
    v1::Rig message = RigWithTake();
    ASSERT_TRUE(
        CutClips(std::vector<ClipCut>{{"take"}, {"part", "take", start, end}}, message).ok());
    const std::shared_ptr<const Rig> rig = Rig::Load(message, "").value();
    const SourceClip& whole = rig->clip(1);
    const SourceClip& part = rig->clip(2);
    ASSERT_EQ(part.length, FromSeconds(end) - FromSeconds(start));
    for (Time time = 0; time <= part.length; time += kSecond / 20) {
      std::vector<Transform> expected(3);
      std::vector<Transform> pose(3);
      whole.Sample(rig->skeleton(), FromSeconds(start) + time, expected);
      part.Sample(rig->skeleton(), time, pose);
      for (size_t bone = 0; bone < pose.size(); ++bone) {
        EXPECT_EQ(pose[bone].position, expected[bone].position) << start << " " << time;
        EXPECT_EQ(pose[bone].rotation, expected[bone].rotation) << start << " " << time;
      }
      EXPECT_NEAR(part.curves[0].curve.At(ToSeconds(time)),
                  whole.curves[0].curve.At(ToSeconds(FromSeconds(start) + time)), 1e-9);
    }
  }
}

TEST(Cuts, TakeThePlaceOfTheirSourceAndMaySwapNames) {
  v1::Rig rig = RigWithTake();
  const std::vector<ClipCut> cuts = {
      {"b", "take", 1.5}, {"first", "last"}, {"a", "take", 0, 2.0005}, {"last", "first"}};
  ASSERT_TRUE(CutClips(cuts, rig).ok());
  EXPECT_THAT(ClipNames(rig), ElementsAre("last", "b", "a", "first"));
  EXPECT_EQ(rig.clips(1).duration(), 0.5);
  EXPECT_EQ(rig.clips(2).duration(), 2);
}

TEST(Cuts, AFaultNamesItsFieldAndChangesNothing) {
  const auto fault = [](const ClipCut& cut) {
    v1::Rig rig = RigWithTake();
    const absl::Status status = CutClips(std::vector<ClipCut>{{"fine", "take"}, cut}, rig);
    EXPECT_EQ(rig.SerializeAsString(), RigWithTake().SerializeAsString());
    return std::string(status.message());
  };
  EXPECT_EQ(fault({"a", "tkae"}), R"(clips[1].source: no clip "tkae"; did you mean "take"?)");
  EXPECT_EQ(fault({"", "take"}), "clips[1].name: is required");
  EXPECT_EQ(fault({"last", "take"}), R"(clips[1].name: there is already a clip "last")");
  EXPECT_EQ(fault({"fine", "take"}), R"(clips[1].name: there is already a clip "fine")");
  EXPECT_EQ(fault({"a", "take", 0, 60}),
            R"(clips[1].end: 60 s is past the end of "take", which lasts 2 s)");
  EXPECT_EQ(fault({"a", "take", 1, 0.5}), "clips[1].end: 0.5 s is before the start, 1 s");
  EXPECT_THAT(fault({"a", "take", -1}), StartsWith("clips[1].start: "));
}

}  // namespace
}  // namespace posewire
