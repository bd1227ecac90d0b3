// Shows one of several inputs, with a cross-fade.

#include "core/graph/update_context.h"
#include "core/nodes/fade_stack.h"
#include "core/nodes/nodes.h"

namespace posewire {
namespace {

class Selector final : public SwitchingNode {
 public:
  Selector(const v1::SelectNode& message, NodeBuilder& builder)
      : by_(builder.Number("by", message.by(), std::nullopt)),
        last_input_(message.inputs_size() - 1),
        duration_(builder.Duration("duration", message.duration())),
        easing_(message.easing()),
        restart_(message.restart()),
        fades_({message.inputs().begin(), message.inputs().end()}, builder) {
    if (message.inputs().empty()) builder.Fail("inputs", "needs at least one node");
    for (int i = 0; i < message.inputs_size(); ++i) {
      builder.AddInput(ItemPath("inputs", i), std::to_string(i), message.inputs(i),
                       PoseNeed::kAlike);
    }
    shown_ = builder.AddField<bool>("shown", {.restarts = true});
  }

  void Decide(UpdateContext& context) const override {
    Character& character = context.character();
    const auto chosen = static_cast<int>(std::clamp<double>(context.Number(by_), 0, last_input_));
    if (chosen != fades_.Current(character)) {
      // There is nothing to fade from until the node has shown something.
      const Time duration = character.Get(shown_) ? duration_ : 0;
      if (restart_) context.RestartIdleNodesBehind(chosen);
      if (duration == 0) character.this_step.jumps.at_start = true;
      fades_.FadeTo(character, chosen, duration, easing_);
    }
    fades_.Advance(character, context.dt());
    character.Set(shown_, true);
  }

  void Weigh(UpdateContext& context) const override { fades_.Weigh(context); }
  void Settle(UpdateContext& context) const override {
    fades_.Settle(context.character(), context.dt());
  }
  void Release(UpdateContext& context) const override {
    if (!context.IsRunning()) context.character().Set(shown_, false);
  }
  PoseId Emit(Emitter& emitter) const override { return fades_.Emit(emitter); }

  int CurrentChild(const Character& character) const override { return fades_.Current(character); }
  Time TimeInChild(const Character& character) const override {
    return fades_.TimeInCurrent(character);
  }

  void Describe(const Character& character, Description& description) const override {
    description.Add("chosen", std::to_string(fades_.Current(character)));
    fades_.Describe(character, description);
  }

 private:
  Expression by_;
  int last_input_;
  Time duration_;
  v1::Easing easing_;
  bool restart_;
  FadeStack fades_;
  Field<bool> shown_;  // It ran in the previous step.
};

}  // namespace

std::unique_ptr<Node> BuildNode(const v1::SelectNode& message, NodeBuilder& builder) {
  return std::make_unique<Selector>(message, builder);
}

}  // namespace posewire
