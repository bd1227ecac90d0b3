// The long scenario's rig and graphs.

#include <utility>

#include "tests/determinism/scenario/long_scenario.h"
#include "tests/support/random.h"
#include "tests/support/stage.h"

namespace posewire::test {
namespace {

constexpr char kGraph[] = R"yaml(
parameters:
  - {name: speed, float: 0, smoothing: {half_life: 0.1}}
  - {name: side, float: 0, smoothing: {max_speed: 3}}
  - {name: stance, int: 0}
  - {name: bearing, angle: 0, smoothing: {half_life: 0.1}}
  - {name: down, bool: false}
  - {name: jump, trigger: {}}
  - {name: goal, vector: [0.3, 1.4, 0.3], smoothing: {half_life: 0.05}}
variables:
  - {name: clock, expression: "clock + dt()"}
  - {name: sway, expression: "sin(clock * 3) * cos(clock) + atan2(side, 1 + speed)"}
  - {name: reach, expression: "goal + normalize(goal) * pow(curve('effort') + 1, 0.3) / 9"}
clips:
  - name: slow
    root_motion: {bone: root, curves: true}
    markers: [{name: l, time: 0.1}, {name: r, time: 0.6}]
    notifies: [{name: step, time: 0.12}, {name: step, time: 0.64}]
    curves: {name: effort, keys: [{time: 0, value: 0, interpolation: cubic}, {time: 1, value: 1}]}
  - name: fast
    root_motion: {bone: root}
    markers: [{name: r, time: 0.05}, {name: l, time: 0.4}]
    notifies: [{name: step, time: 0.04}, {name: step, time: 0.43}]
  - {name: stepped, notifies: {name: cut, time: 0.2, duration: $0}}
  - {name: shake, source: curved, additive: {clip: slow}}
  - name: leap
    source: fast
    root_motion: {bone: root, vertical: true}
    notifies: {name: reach, time: 0.1, duration: 0.4, warp: mark}
clip_sets: {name: weary, when: stance == 2, blend_time: 0.2, clips: {replace: curved, with: stepped}}
montages:
  - name: lunge
    slot: action
    blend_in: 0.15
    blend_out: 0.1
    inertial: true
    easing: ease_out
    full_root_motion: true
    sections: [{name: out, clip: leap}, {name: back, clip: curved}]
  - name: swing
    slot: action
    clip: stepped
    blend_in: 0.1
    blend_out: 0.15
    sections: [{name: wind, time: 0}, {name: hold, time: 0.25, next: hold}, {name: end, time: 0.5}]
  - {name: jolt, slot: action, clip: shake, blend_out: 0.2, rate: 1.5}
nodes:
  - id: body
    state_machine:
      states:
        - name: ground
          output: legs
          nodes:
            - id: gait
              blend_space:
                x: speed
                y: side
                samples:
                  - {clip: curved, y: 1}
                  - {clip: slow, x: 1}
                  - {clip: fast, x: 3}
                  - {clip: curved, x: 2, y: -1, rate: 1.2}
            - {id: keep, save_cached_pose: {name: legs, input: gait}}
            - {id: legs, use_cached_pose: {name: legs}}
        - {name: air, output: leap, nodes: {id: leap, clip: {name: curved, loop: false}}}
        - {name: floor, output: lie, nodes: {id: lie, pose_snapshot: {name: fallen}}}
      transitions:
        - {from: "*", to: floor, when: down, duration: 0.3, stop_montages: true, easing: ease_in_out}
        - {from: floor, to: ground, when: "!down", duration: 0.25, inertial: true}
        - {from: [ground, air], to: air, when: jump, duration: 0.1}
        - {from: air, to: ground, when: "time_remaining() < 0.2 || state_time() > 2", duration: 0.2}
  - {id: same_legs, use_cached_pose: {name: legs}}
  - {id: backward, clip: {name: $1, rate: "-1 - speed / 7"}}
  - {id: matched, clip: {name: slow, match: {curve: distance, value: side / 3}}}
  - {id: timed, clip: {name: fast, time: clock / 2, loop: true}}
  - {id: driven, blend: {a: matched, b: timed, weight: 0.5}}
  - {id: varied, random: {duration: 0.2, choices: [{clip: slow, weight: 2}, {clip: curved}]}}
  - {id: mixed, blend: {a: same_legs, b: backward, weight: "0.5 + sway / 3"}}
  - {id: arms, select: {by: stance, inputs: [varied, mixed, driven], duration: 0.2}}
  - {id: action, slot: {source: arms}}
  - {id: turned, orientation_warping: {input: body, direction: bearing, pelvis: hips, spine: [spine, chest]}}
  - {id: strode, stride_warping: {input: turned, speed: speed / 4, pelvis: hips, feet: foot}}
  - id: planted
    foot_placement: {input: strode, pelvis: hips, space: world, feet: {bone: foot, height: side / 9, normal: goal, lock: sway > 0}}
  - id: layers
    multi_blend_per_bone:
      source: planted
      rotation_blend: mesh_space
      masks:
        - {input: mixed, weight: 0.4, branches: {bone: thigh, weight_increase: 0.4}}
        - input: action
          branches: [{bone: spine, weight_increase: 0.5}, {bone: head, weight_increase: -1}]
          rules: {first: {node: body, check: child_full_weight, child: 2}}
          rules_blend_time: 0.1
  - {id: tremor, clip: {name: shake}}
  - {id: shaken, additive: {source: layers, layer: tremor, weight: "abs(side) / 2"}}
  - id: aimed
    aim_offset:
      source: shaken
      yaw: sway
      pitch: side
      weight: 0.5
      samples: [{clip: slow}, {clip: fast, yaw: 1}, {clip: curved, pitch: 1, time: 0.3}]
  - id: moved
    transform_bone: {input: aimed, bone: hips, translation: "[0, sway / 20, 0]", rotation: [5, 10, 0], scale: $2}
  - {id: reached, two_bone_ik: {input: moved, end_bone: hand, target: reach, pole: [0, 1, -1], alpha: 0.8}}
  - id: gripped
    two_bone_ik: {input: reached, end_bone: foot, target_socket: blade, match_rotation: true, alpha: 0.2}
  - {id: looking, look_at: {input: gripped, bone: head, target: goal, space: world, max_angle: 50, max_lod: full}}
  - id: grown
    gradual_scale_joints:
      input: looking
      chain_start: arm
      maximum_depth: stance
      curve: {keys: [{time: 0, value: 1, interpolation: cubic}, {time: 1, value: 1.6}]}
output: grown
hitboxes:
  - {name: head, bone: head, when: "!in_window('reach')", sphere: {radius: 0.3}}
  - {name: chest, bone: chest, box: {half_extents: [0.3, 0.4, 0.2]}}
  - {name: arm, bone: forearm, tags: limb, capsule: {b: [0.25, 0, 0], radius: 0.1}}
sockets: {name: blade, bone: hand, tip: [1, 0, 0], radius: 0.05}
lods: {name: far, drop: [shin, dial_a]}
)yaml";

Quat SomeTurn(Random& random, double radians) {
  const Vec3 axis = random.Direction();
  return AboutAxis(axis, random.Real(0, radians));
}

void AddWobble(v1::Rig& rig, const std::string& name, double duration,
               v1::Interpolation interpolation, Random& random) {
  AddClip(rig, name, duration);
  const std::vector<double> times = {0, duration / 4, duration / 2, duration};
  const size_t count = times.size() * (interpolation == v1::INTERPOLATION_CUBIC ? 3 : 1);
  for (const char* bone : {"hips", "spine", "chest", "head", "arm", "forearm", "thigh", "shin"}) {
    std::vector<Quat> rotations(count);
    for (Quat& rotation : rotations) rotation = SomeTurn(random, 0.8);
    AddRotations(rig, bone, times, rotations, interpolation);
  }
  AddPositions(rig, "root", {0, duration}, {{}, {0.1, 0, 0.4}});
  AddRotations(rig, "root", {0, duration}, {{}, AboutAxis(kY, 0.5)});
}

}  // namespace

// Its keys come from portable maths alone, so its bytes are the same everywhere.
v1::Rig LongScenarioRig() {
  v1::Rig rig;
  AddBone(rig, "root", "", {});
  const auto chain = [&](std::string parent, const Strings& bones, const Vec3& step) {
    for (const std::string& bone : bones) AddBone(rig, bone, std::exchange(parent, bone), {step});
  };
  chain("root", {"hips"}, {0, 1, 0});
  chain("hips", {"spine", "chest", "head"}, {0, 0.25, 0});
  chain("chest", {"arm", "forearm", "hand"}, {0.25, 0, 0});
  chain("hips", {"thigh", "shin", "foot"}, {0.05, -0.3, 0});
  chain("hips", {"dial_a", "dial_b", "dial_c", "dial_d", "dial_e", "dial_f", "dial_g"},
        {0, 0, -0.1});

  Random random(11);
  AddWobble(rig, "slow", 1, v1::INTERPOLATION_LINEAR, random);
  AddWobble(rig, "fast", 0.7, v1::INTERPOLATION_LINEAR, random);
  AddWobble(rig, "curved", 0.9, v1::INTERPOLATION_CUBIC, random);
  AddWobble(rig, "stepped", 0.8, v1::INTERPOLATION_CONSTANT, random);
  return rig;
}

v1::Graph LongScenarioGraph(int variant) {
  return FromYaml<v1::Graph>(Fill(kGraph, variant == 0 ? Strings{"0.2", "fast", "1"}
                                                       : Strings{"0.3", "slow", "[1.1, 0.9, -1]"}));
}

v1::SessionOptions LongScenarioOptions() {
  return FromYaml<v1::SessionOptions>("{history: 0.5, rollback: true}");
}

}  // namespace posewire::test
