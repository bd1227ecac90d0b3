#include "tests/core/reference/naive_character.h"

#include <algorithm>

#include "tests/core/reference/naive_evaluator.h"
#include "tests/core/reference/naive_updater.h"

namespace posewire::naive {

Character::Character(const v1::Rig& rig, const v1::Graph& graph, bool local_human_player)
    : graph_(rig, graph),
      inputs_{Parameters(graph), {}, {}, {}},
      local_human_player_(local_human_player) {
  for (Node& node : graph_.nodes()) {
    for (const auto& mask : node.message->multi_blend_per_bone().masks()) {
      const double weight = inputs_.parameters.Share(mask.weight(), 1);
      node.masks.push_back({{weight, weight}});
    }
    if (node.sync_group.empty()) continue;
    for (const Clock& clock : node.clocks) sync_groups_[node.sync_group].Declare(*clock.clip);
  }
}

Pose Character::Step(const v1::StepRequest& step) {
  const Time dt = FromSeconds(step.dt());
  for (const v1::Command& command : step.commands()) Apply(command);
  for (Play& play : inputs_.plays) play.Advance(dt);
  AdvanceMasks(dt);
  Updater(graph_, inputs_, local_human_player_, dt).Run();
  AdvanceClocks(dt);
  Evaluate();
  inputs_.parameters.ClearTriggers();
  for (const auto& [name, group] : sync_groups_) {
    if (group.in_doubt()) return {};
  }
  return pose_;
}

std::set<v1::Node::KindCase> Character::KindsShown(double least_weight) const {
  std::set<v1::Node::KindCase> kinds;
  for (const Node& node : graph_.nodes()) {
    if (node.weight * Strength(*node.message, inputs_.parameters) >= least_weight) {
      kinds.insert(node.message->kind_case());
    }
  }
  return kinds;
}

void Character::Apply(const v1::Command& command) {
  for (const v1::ParameterValue& value : command.set().parameters()) inputs_.parameters.Set(value);
  const v1::Move& move = command.move();
  if (move.has_position()) inputs_.placement.position = ToVec3(move.position());
  if (move.has_rotation()) inputs_.placement.rotation = Normalized(ToQuat(move.rotation()));
  if (command.has_take_pose_snapshot())
    inputs_.snapshots[command.take_pose_snapshot().name()] = pose_;
  if (command.has_set_mask_weight()) {
    const v1::SetMaskWeight& set = command.set_mask_weight();
    graph_.node(set.node())
        .masks.at(set.mask())
        .Command(set.weight(), FromSeconds(set.blend_time()));
  }
  const v1::StopMontage& stop = command.stop_montage();
  for (Play& play : inputs_.plays) {
    if (play.montage->name() == command.set_montage_rate().name() && !play.stop)
      play.rate = command.set_montage_rate().rate();
    if (play.montage->name() != stop.name()) continue;
    play.Stop(FromSeconds(stop.has_blend_out() ? stop.blend_out() : play.montage->blend_out()));
  }
  for (const v1::Montage& montage : graph_.message().montages()) {
    if (montage.name() == command.play_montage().name())
      PlayMontage(montage, command.play_montage().start_time());
  }
}

void Character::PlayMontage(const v1::Montage& montage, double start_time) {
  const auto group = [&](const std::string& slot) {
    const std::string& name = graph_.node(slot).message->slot().group();
    return name.empty() ? "of " + slot : name;
  };
  for (Play& play : inputs_.plays) {
    if (group(play.montage->slot()) == group(montage.slot()))
      play.Stop(FromSeconds(montage.blend_in()));
  }
  inputs_.plays.push_back(
      {&montage, graph_.clip(montage.clip()).length(), FromSeconds(start_time)});
}

void Character::AdvanceMasks(Time dt) {
  const Parameters& values = inputs_.parameters;
  for (Node& node : graph_.nodes()) {
    for (size_t i = 0; i < node.masks.size(); ++i) {
      const auto& mask = node.message->multi_blend_per_bone().masks(i);
      const bool can_blend_in = values.Number(mask.can_blend_in(), 1) != 0;
      const bool can_blend_out = values.Number(mask.can_blend_out(), 1) != 0;
      if (mask.weight().has_expression()) {
        node.masks[i].Follow(values.Share(mask.weight(), 1), can_blend_in, can_blend_out);
      } else {
        node.masks[i].Advance(dt, can_blend_in, can_blend_out);
      }
    }
  }
}

void Character::AdvanceClocks(Time dt) {
  std::map<std::string, std::vector<SyncGroup::Member>> members;
  for (Node& node : graph_.nodes()) {
    if (node.weight == 0 && !node.message->tick_when_irrelevant()) {
      for (Clock& clock : node.clocks) clock.was_set = false;
      continue;
    }
    if (node.message->clip().has_time()) {
      node.clocks[0].Set(dt,
                         FromSeconds(inputs_.parameters.Number(node.message->clip().time(), 0)));
      continue;
    }
    const v1::BlendSpaceNode& space = node.message->blend_space();
    for (int i = 0; i < static_cast<int>(node.clocks.size()); ++i) {
      if (node.message->has_random()) {
        if (node.shares[i] > 0) node.clocks[i].Advance(dt, 1);
        continue;
      }
      const bool is_clip = node.message->has_clip();
      double rate =
          inputs_.parameters.Number(is_clip ? node.message->clip().rate() : space.rate(), 1);
      if (!is_clip && space.samples(i).has_rate()) rate *= space.samples(i).rate();
      if (node.sync_group.empty()) {
        node.clocks[i].Advance(dt, rate);
      } else if (node.shares[i] > 0) {
        members[node.sync_group].push_back({&node.clocks[i], node.weight * node.shares[i],
                                            node.shares[i], rate, node.weight_is_rounded});
      }
    }
  }
  for (auto& [name, group] : sync_groups_) group.Advance(members[name], dt);
}

void Character::Evaluate() {
  Evaluator now(graph_, inputs_, 0);
  Evaluator earlier(graph_, inputs_, kVelocitySpan);
  pose_ = now.Evaluate(graph_.node(graph_.message().output()));
  for (Node& node : graph_.nodes()) {
    if (node.states.empty()) continue;
    // A faint machine has no last pose to speak of, as its inputs may not have been evaluated.
    const bool faint = node.weight <= 0.01;
    node.last_pose = faint ? Pose{} : now.Evaluate(node);
    node.earlier_pose = faint ? Pose{} : earlier.Evaluate(node);
  }
}

}  // namespace posewire::naive
