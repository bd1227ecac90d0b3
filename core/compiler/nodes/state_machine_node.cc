// Builds the node `state_machine`.
#include <algorithm>

#include "core/base/messages.h"
#include "core/compiler/nodes/fade_stack.h"
#include "core/compiler/nodes/nodes.h"

namespace posewire {
namespace {

std::string ConditionText(const v1::Value& when) {
  if (when.has_number()) return NumberText(when.number());
  return when.has_boolean() && !when.boolean() ? "false" : when.expression();
}

std::optional<int> FindState(const std::string& field, const std::string& name,
                             const NameTable& states, NodeBuilder& builder) {
  const std::optional<int> state = FindName(states, name);
  if (!state)
    builder.Fail(field, name.empty() ? "is required" : UnknownName("state", name, states.names()));
  return state;
}

void AddTransition(const std::string& path, const v1::StateMachineNode::Transition& message,
                   NodeBuilder& builder, StateMachineNode& node) {
  const int index = static_cast<int>(node.transitions.size());
  const int to = FindState(path + ".to", message.to(), node.names, builder).value_or(0);
  node.transitions.push_back(
      {to, builder.Number(path + ".when", message.when(), 1),
       builder.Duration(path + ".duration", message.duration()),
       message.has_restart() ? std::optional(message.restart()) : std::nullopt,
       message.stop_montages(), ToEasing(message.easing()), message.inertial()});
  if (message.inertial() && message.easing() != v1::EASING_UNSPECIFIED) {
    builder.Fail(path + ".easing", "does not apply to an inertial transition");
  }
  if (message.from().empty()) builder.Fail(path + ".from", "is required");
  for (int i = 0; i < message.from_size(); ++i) {
    const std::string& from = message.from(i);
    if (from == "*" && message.from_size() > 1) {
      builder.Fail(ItemPath(path + ".from", i), "\"*\" must stand alone");
    } else if (from == "*") {
      for (int state = 0; state < node.names.size(); ++state) {
        if (state != to) node.states[state].exits.push_back(index);
      }
    } else if (const auto state =
                   FindState(ItemPath(path + ".from", i), from, node.names, builder)) {
      node.states[*state].exits.push_back(index);
    }
    builder.DescribeTransition({from, message.to(), ConditionText(message.when())});
  }
}

Inertia BuildInertia(NodeBuilder& builder) {
  constexpr FieldSpec kTime{.most = kLongestTime, .restarts = true};
  return {builder.AddField<Time>("inertia_elapsed", kTime),
          builder.AddField<Time>("inertia_duration", kTime),
          builder.AddField<Time>("inertia_coast", kTime),
          builder.AddCapture("inertia_source"),
          builder.AddCapture("inertia_velocity"),
          builder.AddCapture("inertia_offset")};
}

}  // namespace

void BuildNode(const v1::StateMachineNode& message, NodeBuilder& builder, StateMachineNode& node) {
  node.has_inertia =
      std::ranges::any_of(message.transitions(), &v1::StateMachineNode::Transition::inertial);
  if (message.states().empty()) builder.Fail("states", "needs at least one state");
  for (int i = 0; i < message.states_size(); ++i) {
    const v1::StateMachineNode::State& state = message.states(i);
    const std::string path = ItemPath("states", i);
    if (state.name().empty() || state.name() == "*") {
      builder.Fail(path + ".name", "a state needs a name other than \"*\"");
    }
    if (!node.names.Add(state.name())) {
      builder.Fail(path + ".name", "there is already a state " + Quoted(state.name()));
    }
    const PoseNeed need = node.has_inertia ? PoseNeed::kWhole : PoseNeed::kAlike;
    node.states.push_back(
        {builder.AddSubgraph(path, state.name(), state.nodes(), state.output(), need)});
  }
  for (int i = 0; i < message.transitions_size(); ++i) {
    AddTransition(ItemPath("transitions", i), message.transitions(i), builder, node);
  }
  node.fades = BuildFadeStack(node.names.names(), builder);
  node.entered = builder.AddField<bool>("entered", {.restarts = true, .essential = true});
  if (node.has_inertia) node.inertia = BuildInertia(builder);
}

}  // namespace posewire
