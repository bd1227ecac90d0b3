#include "tests/core/reference/naive_updater.h"

#include <algorithm>
#include <cmath>

#include <utility>
#include "core/runtime/base/hash.h"
#include "tests/core/reference/naive_blend_space.h"
#include "tests/core/reference/naive_restart.h"

namespace posewire::naive {
namespace {

constexpr double kIrrelevant = 1e-5;

bool IsOneShot(const Node* node) { return !node->clocks.empty() && !node->clocks[0].loops; }

int StateIndex(const v1::StateMachineNode& machine, const std::string& name) {
  int index = 0;
  while (machine.states(index).name() != name) ++index;
  return index;
}

}  // namespace

void Updater::Run() {
  for (Node& node : graph_.nodes()) Weight(node, View::kUncovered);
  for (Node& node : graph_.nodes()) {
    node.ran = Weight(node, View::kUncovered) > 0;
    node.weight = Weight(node, View::kActual);
    if (node.message->has_random() && node.ran) RunRandom(node);
    node.shares = Shares(node);
  }
}

double Updater::Coverage(const std::string& slot) const {
  double sum = 0;
  for (const Play& play : plays_) sum += play.montage->slot() == slot ? play.Weight() : 0;
  return std::min(sum, 1.0);
}

double Updater::MaskWeight(const Node& node, int index) const {
  const auto& mask = node.message->multi_blend_per_bone().masks(index);
  const auto holds = [&](const v1::MultiBlendPerBoneNode::Rule& rule) {
    return std::ranges::none_of(plays_, [&](const Play& play) {
      return play.playing() && play.montage->slot() == rule.first().node();
    });
  };
  if (!mask.rules().empty() && std::ranges::all_of(mask.rules(), holds)) return 0;
  if (mask.disable_for_non_local_human_players() && !local_human_player_) return 0;
  return node.masks[index].value();
}

double Updater::ChildWeight(const Node& node, int child, View view) const {
  const v1::Node& message = *node.message;
  if (message.has_state_machine() || message.has_select() || message.has_random())
    return node.stack.Weight(child);
  if (message.has_slot()) return view == View::kActual ? 1 - Coverage(message.id()) : 1;
  if (message.has_blend()) {
    const double weight = values_.Share(message.blend().weight(), 0);
    return child == 0 ? 1 - weight : weight;
  }
  if (child == 0) return 1;
  return message.has_additive() ? values_.Share(message.additive().weight(), 1)
                                : MaskWeight(node, child - 1);
}

std::vector<double> Updater::Shares(const Node& node) const {
  if (node.message->has_clip()) return {1};
  if (node.message->has_blend_space()) {
    const v1::BlendSpaceNode& space = node.message->blend_space();
    std::vector<Vec3> places;
    for (const auto& sample : space.samples()) places.push_back({sample.x(), sample.y()});
    std::vector<double> shares =
        SampleWeights(places, {values_.Number(space.x(), 0), values_.Number(space.y(), 0)});
    for (double& share : shares) share = share > kIrrelevant ? share : 0;
    return shares;
  }
  std::vector<double> shares(node.children.size() + node.clocks.size());
  for (int i = 0; i < static_cast<int>(shares.size()); ++i) {
    shares[i] = ChildWeight(node, i, View::kActual);
  }
  return shares;
}

// 0 if the node is not relevant.
double Updater::Weight(Node& node, View view) {
  if (const auto known = weights_.find({&node, view}); known != weights_.end())
    return known->second;
  if (node.machine != nullptr) Weight(*node.machine, view);  // Which may restart this node.
  double sum = node.message->id() == graph_.message().output() ? 1 : 0;
  int terms = 0;
  bool fractional = false;
  bool rounded_above = false;
  for (Node* consumer : node.consumers) {
    const double above = Weight(*consumer, view);
    for (int i = 0; i < static_cast<int>(consumer->children.size()); ++i) {
      const double term =
          consumer->children[i] == &node ? above * ChildWeight(*consumer, i, view) : 0;
      if (term == 0) continue;
      sum += term;
      ++terms;
      fractional |= std::fmod(term, 0x1p-20) != 0;
      rounded_above |= consumer->weight_is_rounded;
    }
  }
  node.weight_is_rounded = (rounded_above || (terms > 1 && fractional)) && sum < 1 + 1e-9;
  if (view == View::kUncovered && sum > kIrrelevant) {
    if (node.message->has_state_machine()) RunMachine(node);
    if (node.message->has_select()) RunSelector(node);
  }
  return weights_[{&node, view}] = sum > kIrrelevant ? std::min(sum, 1.0) : 0;
}

void Updater::RunSelector(Node& node) const {
  const v1::SelectNode& select = node.message->select();
  const double by = std::floor(values_.Number(select.by(), 0));
  const int choice = std::clamp(static_cast<int>(by), 0, select.inputs_size() - 1);
  if (choice != node.stack.current()) {
    if (select.restart()) RestartIdle(*node.children[choice]);
    node.stack.FadeIn(choice, node.ran ? FromSeconds(select.duration()) : 0, select.easing());
  }
  node.stack.Advance(dt_);
}

// The rules leave the generator open, so this is the engine's, for character 1 without a seed.
void Updater::RunRandom(Node& node) const {
  const v1::RandomNode& random = node.message->random();
  const auto draw = [&] {
    const uint64_t bits = HashInteger(node.draws++, HashInteger(1, HashText(node.message->id())));
    return static_cast<int>(std::ldexp(static_cast<double>(bits), -64) * random.choices_size());
  };
  const Clock& clock = node.clocks[node.stack.current()];
  const Time fade = std::min(FromSeconds(random.duration()), clock.clip->lap() / 2);
  const Time left = clock.clip->length() - fade - clock.time;
  if (!std::exchange(node.has_chosen, true)) {
    node.stack.Switch(draw());
  } else if (node.weight > 0 && (left > 0 ? left : left + clock.clip->lap()) <= dt_) {
    if (const int next = draw(); next != node.stack.current()) {
      if (!node.stack.IsShowing(next)) node.clocks[next].Restart();
      node.stack.FadeIn(next, fade, random.easing());
    }
  }
  node.stack.Advance(dt_);
}

void Updater::RunMachine(Node& node) {
  const v1::StateMachineNode& machine = node.message->state_machine();
  const std::string& current = machine.states(node.stack.current()).name();
  for (const auto& transition : machine.transitions()) {
    const bool leaves = std::ranges::any_of(transition.from(), [&](const std::string& from) {
      return from == current || (from == "*" && transition.to() != current);
    });
    if (leaves && values_.Number(transition.when(), 1) != 0) {
      Take(node, transition, StateIndex(machine, transition.to()));
      break;
    }
  }
  node.stack.Advance(dt_);
  if (node.inertia) node.inertia->Advance(dt_);
}

void Updater::Take(Node& node, const v1::StateMachineNode::Transition& transition, int target) {
  const Time duration = FromSeconds(transition.duration());
  const std::set<Node*> own = RestartingWith(node, target);
  const bool showing = node.stack.IsShowing(target);
  const bool restart = transition.has_restart()
                           ? transition.restart()
                           : target == node.stack.current() || std::ranges::any_of(own, IsOneShot);
  if (!showing || restart) {
    for (Node* restarting : own) restarting->Restart();
  }
  if (transition.inertial()) {
    node.inertia.emplace(node.last_pose, node.earlier_pose, graph_.extents(), duration);
    node.stack.Switch(target);
  } else {
    if (showing && restart) node.stack.Freeze(node.last_pose);
    if ((showing && restart) || duration == 0) node.inertia.reset();
    node.stack.FadeIn(target, duration, transition.easing());
  }
  if (!transition.stop_montages()) return;
  stop_durations_.insert(duration);
  for (Play& play : plays_) {
    play.Stop(duration, dt_);
    play.contested |= stop_durations_.size() > 1;
  }
}

}  // namespace posewire::naive
