#include "tests/support/random_graph.h"

#include <algorithm>

#include "tests/support/random_nodes.h"

namespace posewire::test {
namespace {

constexpr char kCommonParts[] = R"(
  parameters: [{name: f0, float: 0.5}, {name: f1, float: 1}, {name: f2, float: 0},
    {name: p0, bool: false}, {name: p1, bool: true}, {name: count, int: 1},
    {name: t0, trigger: {}}, {name: t1, trigger: {}}, {name: t2, trigger: {}}, $0]
  clips: [{name: add0, source: c0, additive: {}},
    {name: add1, source: c1, additive: {clip: c2, time: 0.2}}, $1]
  montages: [$2]
  nodes: [$3]
  output: $4)";

constexpr char kReferenceParameters[] = R"(
    {name: yaw, float: 0.4}, {name: aim, vector: [0.2, 0.3, 0.1]},
    {name: angles, vector: [20, -35, 50]})";

constexpr char kFurtherParameters[] = R"(
    {name: bearing, angle: 170, smoothing: {half_life: 0.1}},
    {name: eased, float: 0, smoothing: {half_life: 0.1, max_speed: 3}},
    {name: aim, vector: [0.2, 0.3, 0.1], smoothing: {half_life: 0.05}})";

constexpr char kFurtherParts[] = R"x(
  variables:
    - {name: memory, expression: "memory * 0.5 + f0 * 0.25 + curve('lift') * 0.125"}
    - {name: busy, expression: "montage_playing('m0')"}
  sockets: {name: blade, bone: b4, position: [0, 0.1, 0], tip: [0, 0.8, 0], radius: 0.03}
  clip_sets:
    - {name: armed, when: p0, blend_time: 0.2, clips: [{replace: c0, with: c3}, {replace: add0, with: add1}]}
    - {name: hurt, when: count == 2, clips: [{replace: c0, with: c1}, {replace: c4, with: c2}]}
  lods: [{name: near, drop: $0}, {name: far, drop: b3}]
  hitboxes: [$1])x";

std::string RandomClipNotes(RandomText& random) {
  const bool travels = random.Chance(0.7);
  const std::string lunge =
      "{name: lunge, source: c2, root_motion: {bone: b0, vertical: true},"
      " notifies: {name: w0, time: 0.1, duration: 0.3, warp: mark}}, ";
  return lunge + random.Several(kRandomClipCount, kRandomClipCount, [&](int i) {
    return Fill(
        R"(
    {name: c$0, $1 markers: [$2],
     notifies: [{name: tick, time: $3}, {name: w0, time: $4, duration: $5},
                {name: w1, time: 0.125, duration: 0.25, min_weight: 0.3}],
     curves: [{name: lift, keys: [{time: 0, value: 0}, {time: 0.5, value: 2}]},
              {name: k$6, keys: {time: 0, value: 1}}]})",
        {std::to_string(i),
         travels && i >= 2 ? Fill("root_motion: {bone: b0, turn: $0},", {random.Flag()}) : "",
         random.OneOf({"", "{name: left, time: 0.1}, {name: right, time: 0.4}"}),
         random.OneOf({"0", "0.25", "0.5"}), random.OneOf({"0", "0.1", "0.25"}),
         random.OneOf({"0.05", "0.25"}), std::to_string(i % 2)});
  });
}

// The markers are one cycle of two or three names, which each clip may start anywhere.
std::string RandomLocomotionNotes(RandomText& random, const v1::Rig& rig) {
  // The rules leave open whether another root counts as travelling along.
  const bool one_root = std::ranges::count(rig.bones(), false, &v1::Bone::has_parent) == 1;
  const int cycle = random.Int(2, 3);
  return random.Several(kRandomClipCount, kRandomClipCount, [&](int i) {
    const int first = random.Int(0, cycle - 1);
    const std::string markers = random.Several(cycle, cycle, [&](int k) {
      return Fill("{name: foot$0, time: $1}",
                  {std::to_string((first + k) % cycle), random.Number(0.17 * k, 0.17 * k + 0.1)});
    });
    const bool travels = one_root && i >= kFirstTravellingClip && random.Chance(0.8);
    return Fill(
        "\n    {name: c$0, markers: [$1], notifies: [$2], $3}",
        {std::to_string(i), random.Chance(0.6) ? markers : "",
         random.Chance(0.2) ? "{name: tick, time: 0.25}" : "",
         travels ? Fill("root_motion: {bone: b0, turn: $0, align: false}", {random.Flag(0.7)})
                 : ""});
  });
}

std::string RandomMontages(RandomText& random, const Strings& slots, bool everything) {
  const std::string lunge = Fill(
      "{name: m3, slot: action, blend_in: 0.1, blend_out: $0, inertial: $1, full_root_motion: $2,"
      " sections: [{name: start, clip: lunge}, {name: rest, clip: $3}]}, ",
      {random.Seconds(), random.Flag(), random.Flag(), random.Clip()});
  return (everything ? lunge : "") + random.Several(3, 3, [&](int i) {
    const std::string extras = everything
                                   ? Fill(
                                         "rate: $0, hold: $1, sections: [{name: start}, {name: "
                                         "rest, time: 0.2, $2}], easing: $3",
                                         {random.OneOf({"1", "0.5"}), random.Flag(0.2),
                                          random.OneOf({"", "", "next: rest", "next: start"}),
                                          random.OneOf({"linear", "ease_in_out"})})
                                   : "";
    return Fill("\n    {name: m$0, slot: $1, clip: $2, blend_in: $3, blend_out: $4, $5}",
                {std::to_string(i), random.Pick(slots),
                 everything && random.Chance(0.2) ? "add1" : random.Clip(), random.Seconds(),
                 random.Seconds(), extras});
  });
}

std::string RandomHitboxes(RandomText& random, const v1::Rig& rig) {
  return random.Several(3, 6, [&](int i) {
    const Strings shapes = {"sphere: {center: $0, radius: $2}",
                            "capsule: {a: $0, b: $1, radius: $2}",
                            "box: {center: $0, half_extents: [$2, 0.1, 0.2], rotation: $3}"};
    return Fill("\n    {name: h$0, bone: $1, tags: tag$2, $3, $4}",
                {std::to_string(i), i == 0 ? "b4" : random.Bone(rig), random.Whole(0, 2),
                 Fill(shapes[i % 3], {random.Point(0.2), random.Point(0.3),
                                      random.Number(0.05, 0.25), random.Orientation()}),
                 i == 0 ? "" : random.OneOf({"", "when: p1", "when: \"!in_window('w0')\""})});
  });
}

std::string RandomLayeringCommand(RandomText& random) {
  const std::string weight = random.Chance(0.5) ? random.OneOf({"0", "1"}) : random.Number(0.05, 1);
  return Fill(
      random.OneOf({"set: {f$0: $1}", "set: {f$0: $1}", "set: {t$0: true}", "set: {t$0: true}",
                    "set: {t$0: true}", "set: {p0: $2, count: $0}", "set: {p1: $2}",
                    "play_montage: {name: m$0}", "play_montage: {name: m$0, start_time: 0.25}",
                    "set_montage_rate: {name: m$0, rate: $1}", "stop_montage: {name: m$0}",
                    "stop_montage: {name: m$0, blend_out: $3}",
                    "set_mask_weight: {node: layers, weight: $1, blend_time: $3}"}),
      {random.Whole(0, 2), weight, random.Flag(0.4), random.Seconds()});
}

std::string RandomPosingCommand(RandomText& random) {
  return Fill(random.OneOf({"set: {aim: $0}", "set: {aim: $0}", "set: {yaw: $1, angles: $2}",
                            "set: {yaw: $1, count: $3}", "move: {position: $0, rotation: $4}",
                            "take_pose_snapshot: {name: still}"}),
              {random.Point(0.5), random.Number(-1.2, 1.2), random.Point(80), random.Whole(-1, 3),
               random.Orientation()});
}

}  // namespace

std::string RandomGraph(RandomText& random, const v1::Rig& rig, Features features,
                        const std::string& kind) {
  const bool everything = features == Features::kEverything;
  const RandomNodes nodes = MakeRandomNodes(random, rig, features, kind);
  std::string graph = Fill(
      kCommonParts, {everything ? kFurtherParameters : kReferenceParameters,
                     everything ? RandomClipNotes(random) : RandomLocomotionNotes(random, rig),
                     RandomMontages(random, nodes.slots, everything), nodes.items, nodes.output});
  if (!everything) return graph;
  return graph + Fill(kFurtherParts, {rig.bones().rbegin()->name(), RandomHitboxes(random, rig)});
}

std::string RandomCommand(RandomText& random, Features features) {
  if (features == Features::kReference) {
    return random.Chance(0.8) ? RandomLayeringCommand(random) : RandomPosingCommand(random);
  }
  if (random.Chance(0.5)) return RandomLayeringCommand(random);
  if (random.Chance(0.25)) {
    return Fill(random.OneOf({"play_montage: {name: m3}", "play_montage: {name: m3}",
                              "set: {bearing: $0}", "set_warp_target: {name: mark}",
                              "set_warp_target: {name: mark, position: $1, rotation: $2}",
                              "set_warp_target: {name: mark, position: $1, relative_to: $3}",
                              "swap_graph: {graph: $4, blend_time: 0.3}"}),
                {random.Number(-400, 400), random.Point(1), random.Orientation(),
                 random.Whole(1, 4), random.OneOf({"main", "other"})});
  }
  return Fill(
      random.OneOf({"spawn: {graph: $0, local_human_player: $1, apply_root_motion: $2}",
                    "spawn: {scale: 1.5, seed: $5}", "despawn: {}", "set: {aim: $3}",
                    "set: {eased: $5}", "move: {position: $3, rotation: $4, teleport: $1}",
                    "move: {position: $3}", "play_montage: {name: m$5, rate: 1.5, section: $6}",
                    "jump_to_section: {montage: m$5, section: $6}",
                    "set_next_section: {montage: m$5, section: $6, next: $7}",
                    "set_lod: {name: $8}", "take_pose_snapshot: {name: still}",
                    "swap_graph: {graph: $0}"}),
      {random.OneOf({"main", "other"}), random.Flag(), random.Flag(), random.Point(1.5),
       random.Orientation(), random.Whole(0, 2), random.OneOf({"start", "rest"}),
       random.OneOf({"start", "rest", "''"}), random.OneOf({"full", "full", "near", "far"})});
}

}  // namespace posewire::test
