#include "tests/support/random_nodes.h"

#include <stdexcept>

#include "tests/support/random_controls.h"

namespace posewire::test {
namespace {

// Makes nodes from the leaves up. A node uses only those finished before it, so there is no cycle.
class NodeMaker {
 public:
  NodeMaker(RandomText& random, const v1::Rig& rig, Features features)
      : random_(random),
        rig_(rig),
        everything_(features == Features::kEverything),
        fields_(random, rig, features) {}

  RandomNodes Make(const std::string& kind) {
    List list{.depth = 3};
    std::string top = Fill("{a: $0, b: $1, weight: $2}", {Node(list, Find(kind)), Input(list),
                                                          random_.OneOf({"0", "0.3", "f0"})});
    top = Add(list, "blend", top);
    // So that take_pose_snapshot suits every graph.
    top = Add(list, "blend",
              Fill("{a: $0, b: $1, weight: $2}", {top, Add(list, "pose_snapshot", "{name: still}"),
                                                  everything_ ? "'f2 > 0.8 ? 0.5 : 0'" : "0"}));
    list.depth = 2;
    list.items += Fill(R"(
      {id: layers, multi_blend_per_bone: {source: $0, rotation_blend: $1, masks: {input: $2,
       branches: [$3], weight: 0.5, can_blend_in: $4, can_blend_out: $5}}},
      {id: action, slot: {source: layers}})",
                       {top, RotationBlend(), Input(list), Branches(),
                        random_.OneOf({"true", "p0"}), random_.OneOf({"true", "p1"})});
    return {list.items, "action", slots_};
  }

 private:
  // One `nodes` list in the making.
  struct List {
    int depth = 0;  // How many more levels may follow.
    std::string items;
    Strings ids;  // Those that give whole poses.
  };

  struct Kind {
    std::string name;
    std::string (NodeMaker::*body)(List&);
  };

  // The first of Kinds(). The reference evaluator declines some poses of the later ones, so its
  // graphs hold fewer of those.
  static constexpr int kLayeringKinds = 11;
  static const std::vector<Kind>& Kinds() {
    static const std::vector<Kind> kinds{
        {"clip", &NodeMaker::Clip},
        {"blend", &NodeMaker::Blend},
        {"state_machine", &NodeMaker::StateMachine},
        {"slot", &NodeMaker::Slot},
        {"multi_blend_per_bone", &NodeMaker::MultiBlend},
        {"additive", &NodeMaker::Additive},
        {"save_cached_pose", &NodeMaker::Save},
        {"use_cached_pose", &NodeMaker::Use},
        {"gradual_scale_joints", &NodeMaker::GradualScale},
        {"blend_space", &NodeMaker::BlendSpace},
        {"select", &NodeMaker::Select},
        {"aim_offset", &NodeMaker::AimOffset},
        {"pose_snapshot", &NodeMaker::PoseSnapshot},
        {"two_bone_ik", &NodeMaker::TwoBoneIk},
        {"look_at", &NodeMaker::LookAt},
        {"transform_bone", &NodeMaker::TransformBone},
        {"random", &NodeMaker::RandomClips},
        {"foot_placement", &NodeMaker::FootPlacement},
        {"orientation_warping", &NodeMaker::OrientationWarping},
        {"stride_warping", &NodeMaker::StrideWarping},
    };
    return kinds;
  }

  static const Kind& Find(const std::string& name) {
    for (const Kind& kind : Kinds()) {
      if (kind.name == name) return kind;
    }
    throw std::invalid_argument("teach random_nodes.cc to make the node kind " + name);
  }

  std::string Add(List& list, const std::string& kind, const std::string& body) {
    const std::string id = "n" + std::to_string(count_++);
    const bool ticks = (kind == "clip" || kind == "blend_space") && random_.Chance(0.15);
    list.items += Fill("\n      {id: $0, $1$2: $3},",
                       {id, ticks ? "tick_when_irrelevant: true, " : "", kind, body});
    if (kind == "slot") slots_.push_back(id);
    return id;
  }

  std::string Node(List& list, const Kind& kind) {
    --list.depth;
    const std::string body = (this->*kind.body)(list);
    ++list.depth;
    return list.ids.emplace_back(Add(list, kind.name, body));
  }

  std::string Input(List& list) {
    if (!list.ids.empty() && random_.Chance(0.15)) return random_.Pick(list.ids);
    if (list.depth <= 0) {
      return Node(list, Find(!saves_.empty() && random_.Chance(0.3) ? "use_cached_pose" : "clip"));
    }
    if (random_.Chance(0.15)) return Node(list, Find("state_machine"));
    const bool any = everything_ || random_.Chance(0.4);
    const int kinds = any ? static_cast<int>(Kinds().size()) : kLayeringKinds;
    return Node(list, Kinds()[random_.Int(0, kinds - 1)]);
  }

  std::string Weight() {
    if (everything_ && random_.Chance(0.3)) return random_.OneOf({"eased", "memory", "busy"});
    return random_.OneOf({"f0", "f1", "f2", "p0", "0.3", "1"});
  }
  std::string Rate() { return random_.OneOf({"1", "1", "f1", "2.5", "-0.75", "0"}); }
  std::string Easing() { return random_.OneOf({"linear", "ease_in", "ease_out", "ease_in_out"}); }
  std::string Group() { return random_.OneOf({"''", "''", "gait"}); }
  std::string RotationBlend() { return random_.OneOf({"parent_bone_space", "mesh_space"}); }

  std::string Condition() {
    if (everything_ && random_.Chance(0.1)) return "state_time() > 0.3";
    return random_.OneOf({"t0", "t1", "t2", "t0", "t1", "p0"});
  }

  std::string MaskConditions() {
    if (everything_) return "";
    return Fill(", can_blend_in: $0, can_blend_out: $1",
                {random_.OneOf({"true", "p0", "p1"}), random_.OneOf({"true", "p0", "p1"})});
  }

  std::string Branches() {
    const int first = random_.Int(0, rig_.bones_size() / 2);
    return random_.Several(1, 3, [&](int i) {
      return Fill("{bone: b$0, weight_increase: $1}",
                  {std::to_string((first + 2 * i) % rig_.bones_size()),
                   i == 0 ? random_.OneOf({"1", "0.3"}) : random_.OneOf({"1", "0", "-1"})});
    });
  }

  // The fields that all skeletal controls have.
  std::string Control(List& list) {
    return Fill("input: $0, alpha: $1, max_lod: $2",
                {Input(list), Weight(), everything_ ? random_.OneOf({"''", "near"}) : "''"});
  }

  std::string Clip(List& /*list*/) {
    if (random_.Chance(0.1)) {
      return Fill(everything_ ? random_.OneOf({"{name: $0, time: f1}",
                                               "{name: $0, time: eased, loop: true}",
                                               "{name: $0, match: {curve: lift, value: eased}}"})
                              : "{name: $0, time: f1}",
                  {random_.Clip()});
    }
    const bool loops = random_.Chance(0.75);
    return Fill("{name: $0, loop: $1, rate: $2, start_time: $3, sync_group: $4}",
                {random_.Clip(), loops ? "true" : "false", Rate(), random_.OneOf({"0", "0.3"}),
                 loops ? Group() : "''"});
  }

  std::string Blend(List& list) {
    return Fill("{a: $0, b: $1, weight: $2}", {Input(list), Input(list), Weight()});
  }

  std::string StateMachine(List& list) {
    int last = 0;
    const std::string states = random_.Several(2, 4, [&](int i) {
      List inner{.depth = list.depth - random_.Int(0, 1)};
      const std::string output = Input(inner);
      last = i;
      return Fill("\n      {name: s$0, output: $1, nodes: [$2]}",
                  {std::to_string(i), output, inner.items});
    });
    const std::string transitions = random_.Several(3, 6, [&](int) {
      const std::string extras = random_.Chance(0.3) ? "inertial: true" : "easing: " + Easing();
      return Fill("\n      {from: $0, to: s$1, when: $2, duration: $3, stop_montages: $4, $5$6}",
                  {random_.Chance(0.5) ? "'*'" : "s" + random_.Whole(0, last),
                   random_.Whole(0, last), Condition(), random_.Seconds(), random_.Flag(0.1),
                   random_.OneOf({"", "", "restart: true, ", "restart: false, "}), extras});
    });
    return Fill("{states: [$0], transitions: [$1]}", {states, transitions});
  }

  std::string Slot(List& list) { return Fill("{source: $0, group: $1}", {Input(list), Group()}); }

  std::string MultiBlend(List& list) {
    const std::string source = Add(list, "blend", Blend(list));
    const std::string masks = random_.Several(1, 2, [&](int) {
      const std::string rule =
          everything_ && random_.Chance(0.3)
              ? Fill("{first: {node: $0, check: child_not_relevant, child: 1}}", {source})
              : random_.OneOf({"", "", "{first: {node: action}}"});
      return Fill(
          "{input: $0, branches: [$1], weight: $2, rules: [$3], "
          "disable_for_non_local_human_players: $4$5, rules_blend_time: $6}",
          {Input(list), Branches(), Weight(), rule, random_.Flag(0.15), MaskConditions(),
           everything_ && !rule.empty() ? random_.Seconds() : "0"});
    });
    return Fill("{source: $0, masks: [$1], rotation_blend: $2}", {source, masks, RotationBlend()});
  }

  std::string Additive(List& list) {
    const auto clip = [&] {
      return Add(list, "clip", Fill("{name: add$0, rate: $1}", {random_.Whole(0, 1), Rate()}));
    };
    const std::string layer =
        random_.Chance(0.7)
            ? clip()
            : Add(list, "blend", Fill("{a: $0, b: $1, weight: $2}", {clip(), clip(), Weight()}));
    return Fill("{source: $0, layer: $1, weight: $2}", {Input(list), layer, Weight()});
  }

  std::string Save(List& list) {
    const std::string input = Input(list);
    saves_.push_back("pose" + std::to_string(saves_.size()));
    return Fill("{name: $0, input: $1}", {saves_.back(), input});
  }

  std::string Use(List& list) {
    if (saves_.empty() || (list.depth > 0 && random_.Chance(0.5))) {
      Add(list, "save_cached_pose", Save(list));
      return Fill("{name: $0}", {saves_.back()});
    }
    return Fill("{name: $0}", {random_.Pick(saves_)});
  }

  std::string GradualScale(List& list) {
    const std::string keys = random_.Several(1, 4, [&](int i) {
      return Fill("{time: $0, value: $1, interpolation: $2, $3}",
                  {std::to_string(i * i), random_.Number(0.3, 2.5),
                   random_.OneOf({"constant", "linear", "cubic"}),
                   random_.OneOf({"", "", "leave_tangent: 0.5", "arrive_tangent: -0.25"})});
    });
    return Fill(
        "{$0, chain_start: b$1, curve: {keys: [$2]}, mask_x: $3, mask_y: $4, mask_z: $5, "
        "maximum_depth: $6, continuous_scale: $7}",
        {Control(list), random_.Whole(0, 4), keys, random_.Flag(0.2), random_.Flag(0.2),
         random_.Flag(0.2), random_.OneOf({"-1", "0", "2", "count"}), random_.Flag()});
  }

  std::string BlendSpace(List& /*list*/) {
    const bool flat = random_.Chance(0.5);
    const std::string samples = random_.Several(1, 5, [&](int i) {
      return Fill("{clip: $0, x: $1, y: $2, rate: $3}",
                  {random_.Clip(), NumberText(i / 4.0), flat ? "0" : random_.Number(0, 1),
                   random_.Number(0.5, 2)});
    });
    if (everything_ && random_.Chance(0.2)) {
      return Fill("{x: bearing, samples: [{clip: $0}, {clip: $1, x: 100}, {clip: $2, x: -130}]}",
                  {random_.Clip(), random_.Clip(), random_.Clip()});
    }
    return Fill("{x: $0, $1samples: [$2], rate: $3, sync_group: $4}",
                {Weight(), flat ? "" : "y: f2, ", samples, Rate(), Group()});
  }

  std::string Select(List& list) {
    return Fill(
        "{by: $0, inputs: [$1], duration: $2, easing: $3, restart: $4}",
        {random_.OneOf({"count", "p0"}), random_.Several(2, 3, [&](int) { return Input(list); }),
         random_.Seconds(), Easing(), random_.Flag()});
  }

  std::string AimOffset(List& list) {
    return Fill("{source: $0, $1, weight: $2, samples: [$3]}",
                {Input(list), everything_ ? "yaw: f0 - 0.5, pitch: f1" : "yaw: yaw, pitch: f1",
                 Weight(), fields_.AimSamples()});
  }

  std::string PoseSnapshot(List& /*list*/) {
    return Fill("{name: $0}", {random_.OneOf({"still", "still", "untaken"})});
  }

  std::string TwoBoneIk(List& list) {
    return Fill("{$0, $1}", {Control(list), fields_.TwoBoneIk()});
  }
  std::string LookAt(List& list) { return Fill("{$0, $1}", {Control(list), fields_.LookAt()}); }
  std::string TransformBone(List& list) {
    return Fill("{$0, $1}", {Control(list), fields_.TransformBone()});
  }

  std::string RandomClips(List& /*list*/) {
    return Fill("{choices: [$0], duration: $1, easing: $2}",
                {random_.Several(1, 3, [&](int) { return "{clip: " + random_.Clip() + "}"; }),
                 random_.Seconds(), Easing()});
  }

  std::string FootPlacement(List& list) {
    return Fill("{$0, $1}", {Control(list), fields_.FootPlacement()});
  }

  // Warping needs an input that travels.
  std::string Warping(List& list, const std::string& fields) {
    const std::string travelling =
        Add(list, "clip",
            Fill("{name: c$0, rate: $1}", {random_.Whole(kFirstTravellingClip, 4), Rate()}));
    const std::string input =
        Add(list, "blend", Fill("{a: $0, b: $1, weight: $2}", {travelling, Input(list), Weight()}));
    return Fill("{input: $0, alpha: $1, $2}", {input, Weight(), fields});
  }
  std::string OrientationWarping(List& list) { return Warping(list, fields_.OrientationWarping()); }
  std::string StrideWarping(List& list) { return Warping(list, fields_.StrideWarping()); }

  RandomText& random_;
  const v1::Rig& rig_;
  bool everything_;
  RandomControls fields_;
  int count_ = 0;
  Strings saves_;
  Strings slots_{"action"};
};

}  // namespace

RandomNodes MakeRandomNodes(RandomText& random, const v1::Rig& rig, Features features,
                            const std::string& kind) {
  return NodeMaker(random, rig, features).Make(kind);
}

}  // namespace posewire::test
