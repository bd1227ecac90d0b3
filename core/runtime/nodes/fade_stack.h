// The cross-fades of a node that switches between its children.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/runtime/base/small_vector.h"
#include "core/runtime/fields.h"
#include "core/runtime/graph/update_context.h"

namespace posewire {

// Showing children lie in a stack, each blended over all that is below it; the top one is current.
// A frozen pose may lie under them all. A child is in the stack at most once, so it cannot
// overflow.
class FadeStack {
 public:
  struct Fade {
    Field<double> from;  // Its alpha at the start, or for good if it has no duration.
    Field<Time> elapsed;
    Field<Time> duration;
    Field<int> easing;

    POSEWIRE_FIELDS(from, elapsed, duration, easing)
  };

  FadeStack() = default;
  // The children's ranks are fields in a row, from `first_rank` on. `fades` are by child.
  FadeStack(uint32_t first_rank, std::vector<Fade> fades, Field<Time> time_in_current,
            CaptureSlot frozen)
      : first_rank_(first_rank),
        fades_(std::move(fades)),
        time_in_current_(time_in_current),
        frozen_(frozen) {}

  int Current(const Character& character) const { return Read(character).back().child; }
  bool IsShowing(const Character& character, int child) const;
  Time TimeInCurrent(const Character& character) const { return character.Get(time_in_current_); }

  // Makes the child current, and fades it to 1 from its present weight. If it was showing, the
  // others keep their proportions; if not, their fades run on below it.
  void FadeTo(Character& character, int child, Time duration, Easing easing) const;

  // Leaves nothing showing but a still pose, for the FadeTo() that must follow.
  void Freeze(Character& character, CaptureHandle pose) const;

  // Runs the fades, and drops whatever they have covered.
  void Advance(Character& character, Time dt) const;
  // Counts the step toward TimeInCurrent().
  void Settle(Character& character, Time dt) const;

  void Weigh(UpdateContext& context) const;
  PoseId Emit(Emitter& emitter) const;
  void Describe(const Character& character, Description& description) const;

  POSEWIRE_FIELDS(first_rank_, fades_, time_in_current_, frozen_)

 private:
  struct Layer {
    int child = 0;
    double alpha = 1;  // Over the layers below.
  };
  using Layers = SmallVector<Layer, 8>;

  Field<int> Rank(int child) const { return {first_rank_ + child}; }
  bool IsFrozen(const Character& character) const {
    return character.captures[frozen_.index] != nullptr;
  }

  // Lowest first, and never empty: with no child in the stack, the first one shows.
  Layers Read(const Character& character) const;
  double AlphaOf(const Character& character, int child) const;
  void SetFade(Character& character, int child, double from, Time duration, Easing easing) const;
  void Remove(Character& character, int child) const;
  // Returns the weight that `child` had, and holds the other layers at their proportions.
  double Withdraw(Character& character, const Layers& layers, int child) const;

  uint32_t first_rank_ = 0;  // A child's place in the stack, from 1; 0 if it is not showing.
  std::vector<Fade> fades_;  // By child.
  Field<Time> time_in_current_;
  CaptureSlot frozen_;
};

}  // namespace posewire
