#include "tests/client/retarget/mannequin.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "absl/strings/str_cat.h"
#include "tests/support/near.h"
#include "tests/support/test_rig.h"

namespace posewire::test {
namespace {

constexpr double kLeg = 0.84;

struct Part {
  std::string role;
  std::string parent;
  // In the T-pose.
  Vec3 place;
  // By Mannequin::Names.
  std::array<std::string, 3> names;
};

void AddSide(const Mannequin& mannequin, int side, const std::string& chest,
             std::vector<Part>& parts) {
  const std::string prefix = kSides[side];
  const auto add = [&](const std::string& role, const std::string& parent, Vec3 place,
                       const std::array<std::string, 3>& names) {
    place.x *= side == 0 ? 1 : -1;
    parts.push_back({prefix + role,
                     parent == chest || parent == "hips" ? parent : prefix + parent,
                     place,
                     {absl::StrCat("mixamorig:", side == 0 ? "Left" : "Right", names[0]),
                      names[1] + (side == 0 ? "_l" : "_r"),
                      absl::StrCat("DEF-", names[2], side == 0 ? ".L" : ".R")}});
  };
  add("shoulder", chest, {0.04, 1.42, 0}, {"Shoulder", "clavicle", "shoulder"});
  add("upper_arm", "shoulder", {0.18, 1.42, 0}, {"Arm", "upperarm", "upper_arm"});
  add("lower_arm", "upper_arm", {0.46, 1.42, 0}, {"ForeArm", "lowerarm", "forearm"});
  if (mannequin.twist_bones) {
    add("twist", "lower_arm", {0.59, 1.42, 0}, {"ForeArmRoll", "lowerarm_twist", "forearm.001"});
  }
  add("hand", mannequin.twist_bones ? "twist" : "lower_arm", {0.72, 1.42, 0},
      {"Hand", "hand", "hand"});
  for (int finger = 0; finger < 5; ++finger) {
    const std::string name = std::array{"thumb", "index", "middle", "ring", "pinky"}[finger];
    std::string parent = "hand";
    for (int joint = 0; joint < 3; ++joint) {
      const std::string role = FingerRole(side, finger, joint).substr(prefix.size());
      const double out = 0.025 * joint;
      add(role, parent,
          finger == 0 ? Vec3{0.74 + out, 1.42, 0.03 + out}
                      : Vec3{0.81 + out, 1.42, 0.05 - 0.02 * finger},
          {absl::StrCat("Hand_", name, joint + 1), absl::StrCat(name, "_0", joint + 1),
           absl::StrCat("f_", name, ".0", joint + 1)});
      parent = role;
    }
  }
  const double x = mannequin.hip_width / 2;
  add("upper_leg", "hips", {x, 0.92, 0}, {"UpLeg", "thigh", "thigh"});
  add("lower_leg", "upper_leg", {x, 0.92 - kLeg * mannequin.knee, 0}, {"Leg", "calf", "shin"});
  add("foot", "lower_leg", {x, 0.08, 0}, {"Foot", "foot", "foot"});
  add("toes", "foot", {x, 0.02, 0.13}, {"ToeBase", "ball", "toe"});
}

std::vector<Part> PartsOf(const Mannequin& mannequin) {
  std::vector<Part> parts;
  if (mannequin.has_root) parts.push_back({"root", "", {}, {"Root", "root", "root"}});
  parts.push_back({"hips",
                   mannequin.has_root ? "root" : "",
                   {0, 0.98, 0},
                   {"mixamorig:Hips", "pelvis", "DEF-spine"}});
  for (int i = 0; i < mannequin.spine_bones; ++i) {
    parts.push_back({absl::StrCat("spine_", i),
                     parts.back().role,
                     {0, 1.05 + 0.4 * i / mannequin.spine_bones, 0},
                     {absl::StrCat("mixamorig:Spine", i), absl::StrCat("spine_0", i),
                      absl::StrCat("DEF-spine.00", i)}});
  }
  const std::string chest = parts.back().role = "top_of_spine";
  parts.push_back({"neck", chest, {0, 1.48, 0}, {"mixamorig:Neck", "neck_01", "DEF-spine.010"}});
  parts.push_back({"head", "neck", {0, 1.58, 0}, {"mixamorig:Head", "head", "DEF-spine.011"}});
  for (int side = 0; side < 2; ++side) AddSide(mannequin, side, chest, parts);
  return parts;
}

std::string PartName(const Mannequin& mannequin, const std::vector<Part>& parts, size_t part) {
  if (mannequin.names == Mannequin::Names::kNumbers) return absl::StrCat("Bone.", part);
  return parts[part].names[static_cast<size_t>(mannequin.names)];
}

Gesture RestGesture(Mannequin::Rest rest) {
  if (rest == Mannequin::Rest::kT) return {};
  if (rest == Mannequin::Rest::kCrumpled) {
    return {{{"spine_0", Turn(kZ, 80) * Turn(kY, 90)},
             {"left_upper_arm", Turn(kY, 70)},
             {"right_hand", Turn(kX, 150)},
             {"left_foot", Turn(kX, 60)}}};
  }
  return {{{"left_upper_arm", Turn(kZ, -50)},
           {"right_upper_arm", Turn(kZ, 50)},
           {"left_lower_arm", Turn(kY, -30)},
           {"right_lower_arm", Turn(kY, 30)}}};
}

}  // namespace

Gesture Dance(double seconds) {
  const double s = std::sin(2 * kPi * seconds);
  return {{{"hips", Turn(kY, 40 * s)},
           {"top_of_spine", Turn(kX, 20 * s) * Turn(kY, 25 * s)},
           {"head", Turn(kY, -30 * s)},
           {"left_upper_arm", Turn(kZ, -60 + 30 * s) * Turn(kX, 35 * s)},
           {"right_upper_arm", Turn(kZ, 60) * Turn(kY, 40 * s)},
           {"left_lower_arm", Turn(kY, -50 + 40 * s)},
           {"right_lower_arm", Turn(kY, 50)},
           {"left_hand", Turn(kX, 60 * s)},
           {"right_hand", Turn(kZ, 30 * s)},
           {"left_index_intermediate", Turn(kZ, -40 * s * s)},
           {"left_upper_leg", Turn(kX, -50 * s * s)},
           {"left_lower_leg", Turn(kX, 80 * s * s)}}};
}

Gesture Walk(double seconds) {
  const double hip = 0.76 + 0.01 * std::cos(4 * kPi * seconds);
  Gesture gesture{.travel = {0, hip - kLeg, seconds}};
  for (int side = 0; side < 2; ++side) {
    const double phase = std::fmod(seconds + 0.5 * side, 1);
    const double swung = std::max(phase - 0.6, 0.0) / 0.4;
    const double ahead = 0.3 - std::min(phase, 0.6) + 0.6 * swung;
    const double down = hip - 0.15 * std::sin(swung * kPi);
    const double bend = std::acos(std::hypot(ahead, down) / kLeg) / kRadiansPerDegree;
    const double lean = std::atan2(ahead, down) / kRadiansPerDegree;
    const std::string prefix = kSides[side];
    const double sign = side == 0 ? 1 : -1;
    gesture.turns[prefix + "upper_leg"] = Turn(kX, -lean - bend);
    gesture.turns[prefix + "lower_leg"] = Turn(kX, 2 * bend);
    gesture.turns[prefix + "foot"] = Turn(kX, lean - bend);
    gesture.turns[prefix + "upper_arm"] =
        Turn(kX, 20 * std::cos(2 * kPi * phase)) * Turn(kZ, -80 * sign);
    gesture.turns[prefix + "lower_arm"] = Turn(kY, -30 * sign);
  }
  return gesture;
}

v1::Rig Mannequin::Rig(const Performance& performance, double seconds) const {
  const std::vector<Part> parts = PartsOf(*this);
  const auto parent_of = [&](size_t part) -> size_t {
    return std::ranges::find(parts, parts[part].parent, &Part::role) - parts.begin();
  };
  std::mt19937 random(axes);
  const auto any = [&] { return static_cast<double>(random() % 2001) - 1000; };
  std::vector<Quat> frames(parts.size());
  for (Quat& frame : frames) frame = axes == 0 ? Quat{} : Normalized({any(), any(), any(), any()});
  const auto local = [&](size_t part, const Gesture& gesture) {
    const bool top = parts[part].parent.empty();
    const Quat into = top ? Turn(kY, facing) : Inverse(frames[parent_of(part)]);
    Vec3 offset = parts[part].place - (top ? Vec3{} : parts[parent_of(part)].place);
    if (parts[part].role == "hips") offset = offset + gesture.travel;
    const auto turn = gesture.turns.find(parts[part].role);
    return Transform{Rotate(into, offset * size),
                     into * (turn == gesture.turns.end() ? Quat{} : turn->second) * frames[part]};
  };

  v1::Rig rig;
  for (size_t part = 0; part < parts.size(); ++part) {
    AddBone(rig, PartName(*this, parts, part),
            parts[part].parent.empty() ? "" : PartName(*this, parts, parent_of(part)),
            local(part, RestGesture(rest)));
  }
  if (!performance) return rig;
  AddClip(rig, "take", seconds);
  std::vector<double> times;
  std::vector<Gesture> gestures;
  for (int frame = 0; frame <= std::lround(seconds * kFrameRate); ++frame) {
    gestures.push_back(performance(times.emplace_back(1.0 * frame / kFrameRate)));
  }
  for (size_t part = 0; part < parts.size(); ++part) {
    std::vector<Vec3> positions;
    std::vector<Quat> rotations;
    for (const Gesture& gesture : gestures) {
      positions.push_back(local(part, gesture).position);
      rotations.push_back(local(part, gesture).rotation);
    }
    AddRotations(rig, PartName(*this, parts, part), times, rotations);
    if (parts[part].role == "hips")
      AddPositions(rig, PartName(*this, parts, part), times, positions);
  }
  return rig;
}

std::string Mannequin::NameOf(const std::string& role) const {
  const std::vector<Part> parts = PartsOf(*this);
  return PartName(*this, parts, std::ranges::find(parts, role, &Part::role) - parts.begin());
}

}  // namespace posewire::test
