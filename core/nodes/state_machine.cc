// Shows one state at a time, and moves between states by transitions.

#include <algorithm>

#include "core/base/messages.h"
#include "core/graph/update_context.h"
#include "core/nodes/fade_stack.h"
#include "core/nodes/inertia.h"
#include "core/nodes/nodes.h"

namespace posewire {
namespace {

std::string ConditionText(const v1::Value& when) {
  if (when.has_number()) return NumberText(when.number());
  return when.has_boolean() && !when.boolean() ? "false" : when.expression();
}

class StateMachine final : public SwitchingNode {
 public:
  StateMachine(const v1::StateMachineNode& message, NodeBuilder& builder)
      : has_inertia_(std::any_of(message.transitions().begin(), message.transitions().end(),
                                 [](const auto& transition) { return transition.inertial(); })) {
    if (message.states().empty()) builder.Fail("states", "needs at least one state");
    for (int i = 0; i < message.states_size(); ++i) {
      const v1::StateMachineNode::State& state = message.states(i);
      const std::string path = ItemPath("states", i);
      if (state.name().empty() || state.name() == "*") {
        builder.Fail(path + ".name", "a state needs a name other than \"*\"");
      }
      if (!names_.Add(state.name())) {
        builder.Fail(path + ".name", "there is already a state " + Quoted(state.name()));
      }
      states_.push_back(
          {builder.AddState(path, state, has_inertia_ ? PoseNeed::kWhole : PoseNeed::kAlike)});
    }
    for (int i = 0; i < message.transitions_size(); ++i) {
      AddTransition(ItemPath("transitions", i), message.transitions(i), builder);
    }
    fades_ = FadeStack({names_.names().begin(), names_.names().end()}, builder);
    entered_ = builder.AddField<bool>("entered", {.restarts = true, .essential = true});
    if (has_inertia_) inertia_ = Inertia(builder);
  }

  void Decide(UpdateContext& context) const override {
    const int current = fades_.Current(context.character());
    Announce(context, current);
    for (const int index : states_[current].exits) {
      if (context.Number(transitions_[index].when) == 0) continue;
      Take(context, transitions_[index], current);
      break;
    }
    fades_.Advance(context.character(), context.dt());
  }

  void Weigh(UpdateContext& context) const override { fades_.Weigh(context); }

  void Settle(UpdateContext& context) const override {
    fades_.Settle(context.character(), context.dt());
    if (has_inertia_) inertia_.Advance(context.character(), context.dt());
  }

  void Release(UpdateContext& context) const override {
    if (!context.character().Get(entered_)) return;
    context.character().Set(entered_, false);
    context.Send(v1::EVENT_KIND_STATE_EXITED, names_[fades_.Current(context.character())]);
  }

  PoseId Emit(Emitter& emitter) const override {
    const PoseId pose = fades_.Emit(emitter);
    return has_inertia_ ? inertia_.Emit(emitter, pose) : pose;
  }

  int CurrentChild(const Character& character) const override { return fades_.Current(character); }
  Time TimeInChild(const Character& character) const override {
    return fades_.TimeInCurrent(character);
  }

  void Describe(const Character& character, Description& description) const override {
    description.Add("state", names_[fades_.Current(character)]);
    fades_.Describe(character, description);
    if (has_inertia_) inertia_.Describe(character, description);
  }

 private:
  struct State {
    BuiltState built;
    std::vector<int> exits;  // The transitions that leave it, in order.
  };

  struct Transition {
    int to = 0;
    Expression when;
    Time duration = 0;
    std::optional<bool> restart;
    bool stop_montages = false;
    v1::Easing easing = v1::EASING_UNSPECIFIED;
    bool inertial = false;
  };

  std::optional<int> FindState(const std::string& field, const std::string& name,
                               NodeBuilder& builder) const {
    const std::optional<int> state = names_.Find(name);
    if (!state)
      builder.Fail(field,
                   name.empty() ? "is required" : UnknownName("state", name, names_.names()));
    return state;
  }

  void AddTransition(const std::string& path, const v1::StateMachineNode::Transition& message,
                     NodeBuilder& builder) {
    const int index = static_cast<int>(transitions_.size());
    const int to = FindState(path + ".to", message.to(), builder).value_or(0);
    transitions_.push_back({to, builder.Number(path + ".when", message.when(), 1),
                            builder.Duration(path + ".duration", message.duration()),
                            message.has_restart() ? std::optional(message.restart()) : std::nullopt,
                            message.stop_montages(), message.easing(), message.inertial()});
    if (message.inertial() && message.easing() != v1::EASING_UNSPECIFIED) {
      builder.Fail(path + ".easing", "does not apply to an inertial transition");
    }
    if (message.from().empty()) builder.Fail(path + ".from", "is required");
    for (int i = 0; i < message.from_size(); ++i) {
      const std::string& from = message.from(i);
      if (from == "*" && message.from_size() > 1) {
        builder.Fail(ItemPath(path + ".from", i), "\"*\" must stand alone");
      } else if (from == "*") {
        for (int state = 0; state < names_.size(); ++state) {
          if (state != to) states_[state].exits.push_back(index);
        }
      } else if (const auto state = FindState(ItemPath(path + ".from", i), from, builder)) {
        states_[*state].exits.push_back(index);
      }
      v1::GraphOutline::Transition outline;
      outline.set_from(from);
      outline.set_to(message.to());
      outline.set_when(ConditionText(message.when()));
      builder.DescribeTransition(outline);
    }
  }

  void Announce(UpdateContext& context, int state) const {
    if (context.character().Get(entered_) || !context.IsActive()) return;
    context.character().Set(entered_, true);
    context.Send(v1::EVENT_KIND_STATE_ENTERED, names_[state]);
  }

  void Take(UpdateContext& context, const Transition& transition, int from) const {
    Character& character = context.character();
    const BuiltState& target = states_[transition.to].built;
    const bool showing = fades_.IsShowing(character, transition.to);
    const bool starts_over =
        showing && transition.restart.value_or(from == transition.to || target.holds_one_shot ||
                                               context.WouldRestartOneShot(target.nodes));
    Release(context);

    // Each of these reads the machine's last pose, so it comes before any other change.
    if (transition.duration == 0) {
      if (has_inertia_) inertia_.Cancel(character);
      character.this_step.jumps.at_start = true;
    } else if (transition.inertial) {
      inertia_.Start(context, transition.duration);
    } else if (starts_over) {
      fades_.Freeze(character, context.CapturePose(Moment::kLastTick));
      if (has_inertia_) inertia_.Cancel(character);
    }

    if (!showing || starts_over) context.Restart(target.nodes);
    fades_.FadeTo(character, transition.to, transition.inertial ? 0 : transition.duration,
                  transition.easing);
    if (transition.stop_montages) context.StopMontages(transition.duration);
    Announce(context, transition.to);
  }

  bool has_inertia_;
  NameTable names_;
  std::vector<State> states_;
  std::vector<Transition> transitions_;
  FadeStack fades_;
  Inertia inertia_;
  Field<bool> entered_;  // The game has been told of the current state's entry.
};

}  // namespace

std::unique_ptr<Node> BuildNode(const v1::StateMachineNode& message, NodeBuilder& builder) {
  return std::make_unique<StateMachine>(message, builder);
}

}  // namespace posewire
