// How the naive character updates; naive_evaluation.cc has how it is posed.
#include "tests/core/reference/naive_character.h"

#include <algorithm>

namespace posewire::naive {
namespace {

constexpr double kIrrelevant = 1e-5;

bool Loops(const v1::ClipNode& clip) { return !clip.has_loop() || clip.loop(); }

int StateIndex(const v1::StateMachineNode& machine, const std::string& name) {
  int index = 0;
  while (machine.states(index).name() != name) ++index;
  return index;
}

}  // namespace

Character::Character(const v1::Rig& rig, const v1::Graph& graph, bool local_human_player)
    : rig_(rig), graph_(graph), local_human_player_(local_human_player) {
  for (const v1::Parameter& parameter : graph.parameters()) {
    parameters_[parameter.name()] = parameter.float_() + parameter.int_() + parameter.bool_();
  }
  const std::vector<Node*> top = AddNodes(graph.nodes(), nullptr);
  for (auto& [id, node] : nodes_) {
    for (const std::string& input : InputIds(*node.message)) {
      node.children.push_back(&nodes_.at(input));
      node.children.back()->consumers.insert(&node);
    }
    for (const auto& mask : node.message->multi_blend_per_bone().masks()) {
      const double weight = Share(mask.weight(), 1);
      node.masks.push_back({{weight, weight}});
    }
  }
  Restart(top);
}

std::vector<Character::Node*> Character::AddNodes(
    const google::protobuf::RepeatedPtrField<v1::Node>& list, Node* machine) {
  std::vector<Node*> added;
  for (const v1::Node& message : list) {
    Node& node = nodes_[message.id()] = {&message, machine};
    for (const auto& state : message.state_machine().states()) {
      node.states.push_back(AddNodes(state.nodes(), &node));
    }
    added.push_back(&node);
  }
  return added;
}

std::vector<std::string> Character::InputIds(const v1::Node& node) const {
  if (node.has_blend()) return {node.blend().a(), node.blend().b()};
  if (node.has_slot()) return {node.slot().source()};
  if (node.has_additive()) return {node.additive().source(), node.additive().layer()};
  if (node.has_save_cached_pose()) return {node.save_cached_pose().input()};
  if (node.has_gradual_scale_joints()) return {node.gradual_scale_joints().input()};
  std::vector<std::string> ids;
  for (const auto& state : node.state_machine().states()) ids.push_back(state.output());
  if (node.has_multi_blend_per_bone()) ids.push_back(node.multi_blend_per_bone().source());
  for (const auto& mask : node.multi_blend_per_bone().masks()) ids.push_back(mask.input());
  for (const auto& [id, other] : nodes_) {
    if (node.has_use_cached_pose() &&
        other.message->save_cached_pose().name() == node.use_cached_pose().name()) {
      ids.push_back(id);
    }
  }
  return ids;
}

Pose Character::Step(const v1::StepRequest& step) {
  dt_ = FromSeconds(step.dt());
  for (const v1::Command& command : step.commands()) Apply(command);

  for (Play& play : plays_) play.Advance(dt_);
  for (auto& [id, node] : nodes_) {
    for (size_t i = 0; i < node.masks.size(); ++i) {
      const auto& mask = node.message->multi_blend_per_bone().masks(i);
      node.masks[i].Advance(dt_, Read(mask.can_blend_in(), 1), Read(mask.can_blend_out(), 1));
    }
  }

  weights_.clear();
  stop_durations_.clear();
  for (auto& [id, node] : nodes_) Weight(node, View::kUncovered);
  for (auto& [id, node] : nodes_) {
    node.last_weight = Weight(node, View::kActual);
    const bool runs = node.last_weight > 0 || node.message->tick_when_irrelevant();
    if (node.message->has_clip() && runs) AdvanceClip(node, dt_);
  }

  const Pose pose = Evaluate(nodes_.at(graph_.output()));
  for (auto& [id, node] : nodes_) {
    // A faint machine has no last pose to speak of, as its inputs may not have been evaluated.
    if (!node.states.empty()) node.last_pose = node.last_weight > 0.01 ? Evaluate(node) : Pose{};
  }
  for (const v1::Parameter& parameter : graph_.parameters()) {
    if (parameter.has_trigger()) parameters_[parameter.name()] = 0;
  }
  return pose;
}

void Character::Apply(const v1::Command& command) {
  for (const v1::ParameterValue& value : command.set().parameters()) {
    parameters_.at(value.name()) = value.number() + value.boolean();
  }
  if (command.has_set_mask_weight()) {
    const v1::SetMaskWeight& set = command.set_mask_weight();
    nodes_.at(set.node()).masks.at(set.mask()).Command(set.weight(), FromSeconds(set.blend_time()));
  }
  const v1::StopMontage& stop = command.stop_montage();
  for (Play& play : plays_) {
    if (play.montage->name() != stop.name()) continue;
    play.Stop(FromSeconds(stop.has_blend_out() ? stop.blend_out() : play.montage->blend_out()));
  }
  for (const v1::Montage& montage : graph_.montages()) {
    if (montage.name() != command.play_montage().name()) continue;
    for (Play& play : plays_) {
      if (play.montage->slot() == montage.slot()) play.Stop(FromSeconds(montage.blend_in()));
    }
    plays_.push_back({&montage, FromSeconds(SourceClip(montage.clip()).duration())});
  }
}

double Character::Read(const v1::Value& value, double fallback) const {
  if (value.has_expression()) return parameters_.at(value.expression());
  return value.kind_case() == v1::Value::KIND_NOT_SET ? fallback : value.number() + value.boolean();
}

double Character::Share(const v1::Value& value, double fallback) const {
  return std::clamp(Read(value, fallback), 0.0, 1.0);
}

double Character::Coverage(const std::string& slot) const {
  double sum = 0;
  for (const Play& play : plays_) sum += play.montage->slot() == slot ? play.Weight() : 0;
  return std::min(sum, 1.0);
}

double Character::MaskWeight(const Node& node, int index) const {
  const auto& mask = node.message->multi_blend_per_bone().masks(index);
  const auto holds = [&](const v1::MultiBlendPerBoneNode::Rule& rule) {
    return std::ranges::none_of(plays_, [&](const Play& play) {
      return play.playing() && play.montage->slot() == rule.first().node();
    });
  };
  if (!mask.rules().empty() && std::ranges::all_of(mask.rules(), holds)) return 0;
  if (mask.disable_for_non_local_human_players() && !local_human_player_) return 0;
  if (mask.weight().has_expression()) return Share(mask.weight(), 1);
  const MaskFade& fade = node.masks[index];
  return fade.pending ? fade.weight.from : fade.weight.value();
}

double Character::ChildWeight(const Node& node, int child, View view) const {
  const v1::Node& message = *node.message;
  if (message.has_state_machine()) return node.stack.Weight(child);
  if (message.has_slot()) return view == View::kActual ? 1 - Coverage(message.id()) : 1;
  if (message.has_blend()) {
    const double weight = Share(message.blend().weight(), 0);
    return child == 0 ? 1 - weight : weight;
  }
  if (child == 0) return 1;
  return message.has_additive() ? Share(message.additive().weight(), 1)
                                : MaskWeight(node, child - 1);
}

// 0 if the node is not relevant.
double Character::Weight(Node& node, View view) {
  if (const auto known = weights_.find({&node, view}); known != weights_.end())
    return known->second;
  if (node.machine != nullptr) Weight(*node.machine, view);  // Which may restart this node.
  double sum = node.message->id() == graph_.output() ? 1 : 0;
  for (Node* consumer : node.consumers) {
    const double above = Weight(*consumer, view);
    for (int i = 0; i < static_cast<int>(consumer->children.size()); ++i) {
      if (consumer->children[i] == &node) sum += above * ChildWeight(*consumer, i, view);
    }
  }
  if (view == View::kUncovered && !node.states.empty() && sum > kIrrelevant) RunMachine(node);
  return weights_[{&node, view}] = sum > kIrrelevant ? std::min(sum, 1.0) : 0;
}

void Character::RunMachine(Node& node) {
  const v1::StateMachineNode& machine = node.message->state_machine();
  const std::string& current = machine.states(node.stack.current()).name();
  for (const auto& transition : machine.transitions()) {
    const bool leaves = std::ranges::any_of(transition.from(), [&](const std::string& from) {
      return from == current || (from == "*" && transition.to() != current);
    });
    if (leaves && Read(transition.when(), 1) != 0) {
      Take(node, transition, StateIndex(machine, transition.to()));
      break;
    }
  }
  node.stack.Advance(dt_);
}

void Character::Take(Node& node, const v1::StateMachineNode::Transition& transition, int target) {
  const Time duration = FromSeconds(transition.duration());
  const bool showing = node.stack.IsShowing(target);
  const bool restart = transition.has_restart()
                           ? transition.restart()
                           : target == node.stack.current() || HoldsOneShot(node.states[target]);
  if (showing && restart) node.stack.Freeze(node.last_pose);
  if (!showing || restart) Restart(node.states[target]);
  node.stack.FadeIn(target, duration);
  if (!transition.stop_montages()) return;
  stop_durations_.insert(duration);
  for (Play& play : plays_) {
    play.Stop(duration, dt_);
    play.contested |= stop_durations_.size() > 1;
  }
}

bool Character::HoldsOneShot(const std::vector<Node*>& nodes) const {
  for (const Node* node : nodes) {
    if (node->message->has_clip() && !Loops(node->message->clip())) return true;
    for (const std::vector<Node*>& state : node->states) {
      if (HoldsOneShot(state)) return true;
    }
  }
  return false;
}

void Character::Restart(const std::vector<Node*>& nodes) {
  // Whatever feeds a save of this list that was used in the previous step carries on.
  std::set<const Node*> spared;
  const auto spare = [&](const auto& self, const Node& node) -> void {
    spared.insert(&node);
    if (node.message->has_use_cached_pose()) return;
    for (const Node* child : node.children) self(self, *child);
  };
  for (const Node* node : nodes) {
    if (node->message->has_save_cached_pose() && node->last_weight > 0) spare(spare, *node);
  }
  for (Node* node : nodes) {
    if (spared.contains(node)) continue;
    node->time = FromSeconds(node->message->clip().start_time());
    node->stack = {};
    node->last_pose = {};
    for (const std::vector<Node*>& state : node->states) Restart(state);
  }
}

void Character::AdvanceClip(Node& node, Time dt) const {
  const v1::ClipNode& clip = node.message->clip();
  const Time length = FromSeconds(SourceClip(clip.name()).duration());
  const Time time = node.time + std::llround(static_cast<double>(dt) * Read(clip.rate(), 1));
  node.time = Loops(clip) ? (time % length + length) % length : std::clamp<Time>(time, 0, length);
}

}  // namespace posewire::naive
