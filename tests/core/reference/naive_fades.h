// The fades of montages, masks and state machines, written straight from the rules.
#pragma once

#include <optional>
#include <vector>

#include "core/runtime/math/time.h"
#include "posewire/v1/graph.pb.h"
#include "tests/core/reference/naive_pose.h"

namespace posewire::naive {

// A number on its way to another in a straight line, unless it is eased.
struct Ramp {
  double from = 0;
  double to = 0;
  Time duration = 0;
  Time elapsed = 0;
  v1::Easing easing = v1::EASING_LINEAR;

  bool arrived() const { return elapsed >= duration; }
  double value() const;
};

// One play of a montage.
struct Play {
  const v1::Montage* montage = nullptr;
  Time length = 0;
  Time time = 0;  // In its clip.
  Time elapsed = 0;
  double rate = 1;
  std::optional<Ramp> stop;
  // Transitions of unlike durations stopped it in one step. Its weight then depends on which
  // machine decided first, which the rules leave open.
  bool contested = false;

  bool playing() const { return time < length && !(stop && stop->arrived()); }
  double Weight() const;
  void Advance(Time dt);
  // `head_start` is how long the fade has run already.
  void Stop(Time duration, Time head_start = 0);
};

// A mask's weight, before its rules.
struct MaskFade {
  Ramp weight;
  bool pending = false;

  void Command(double target, Time duration);
  void Advance(Time dt, bool can_blend_in, bool can_blend_out);
  // Instead of those, for a weight that is an expression.
  void Follow(double target, bool can_blend_in, bool can_blend_out);
  double value() const { return pending ? weight.from : weight.value(); }
};

// What a machine or a selector shows, from the bottom up.
class FadeStack {
 public:
  static constexpr int kFrozen = -1;

  struct Layer {
    int state = 0;
    Ramp alpha{1, 1};
    Pose frozen;
  };

  const std::vector<Layer>& layers() const { return layers_; }
  int current() const { return layers_.back().state; }
  double Weight(int state) const;
  // From the step that starts its fade in, however short that step.
  bool IsShowing(int state) const;

  // Replaces all that shows.
  void Freeze(const Pose& pose) { layers_ = {{kFrozen, {1, 1}, pose}}; }
  // Puts the state on top, to fade from its present weight.
  void FadeIn(int state, Time duration, v1::Easing easing);
  // Shows only that state, at once.
  void Switch(int state) { layers_ = {{state, {1, 1}, {}}}; }
  void Advance(Time dt);

 private:
  std::vector<Layer> layers_{1};
};

}  // namespace posewire::naive
