// Bends a clip's root motion inside a window, so that the window ends on a target.
#pragma once

#include <optional>
#include <vector>

#include "core/runtime/clip/curve.h"
#include "core/runtime/fields.h"
#include "core/runtime/graph/character.h"
#include "core/runtime/graph/node.h"

namespace posewire {

struct StepScratch;

struct WarpWindow {
  int target = 0;
  Time from = 0;
  Time to = 0;
  double min_weight = 0;
  // The metres that the clip has covered, along the ground and up or down. The gap to the target
  // closes in step with them, so that nothing slides while the clip stands still. Both always rise.
  Curve ground_progress;
  Curve height_progress;

  POSEWIRE_FIELDS(target, from, to, min_weight, ground_progress, height_progress)
};

// The part of a warp window that one step has played.
struct WarpStep {
  const WarpWindow* window = nullptr;
  int clip = 0;
  Time from = 0;
  Time to = 0;
  // What the clip travels in the same step, before that part and through to its end.
  RootMotion before;
  RootMotion through;
  // In the whole step, and the weight at which it counts outside the window.
  RootMotion whole;
  double weight = 1;
  // The node that shows the clip, and the clip's share in that. A montage's fades do not count.
  int node = kNone;  // None for a montage with full root motion.
  double share = 1;
};

// Notes the last window with a target that playing the clip from `start` for `length` enters.
// `earlier` is the step's travel until `start`. The caller fills in `whole`.
void NoteWarp(const Character& character, int clip, Time start, Time length, double weight,
              const RootMotion& earlier, std::optional<WarpStep>& warp);

// Of the heaviest player that has played through a window in this step.
std::optional<WarpStep> FindPlayersWarp(const Character& character, const StepScratch& scratch);

// How much of the character's root motion comes from the clip. `shares` is scratch.
double ShareOfRootMotion(const Character& character, const WarpStep& warp,
                         std::vector<double>& shares);

// The character's root motion for the step, if it were all the clip's, from where it stands as that
// begins.
RootMotion WarpedTravel(const Character& character, const WarpStep& warp);

}  // namespace posewire
