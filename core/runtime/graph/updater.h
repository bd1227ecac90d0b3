// The update: the cheap, stateful half of a step.
#pragma once

#include <vector>

#include "core/runtime/graph/update_context.h"

namespace posewire {

// Updates characters one at a time. It holds only scratch space, and the events of the step.
class Updater {
 public:
  struct Result {
    Recipe recipe;
    RootMotion travel;
  };

  // Gives a character, whose `graph` and flags are set, the state that it has at spawn.
  void Initialise(Character& character);

  // Comes before each step's updates, since graphs may have come and gone.
  void BeginUpdates() { ready_for_ = nullptr; }

  // Runs phases 2 to 5 of a step, and appends the character's recipe to `store`.
  Result Update(Character& character, Time dt, RecipeStore& store);

  // Sends every event that the character still owes, because it goes.
  void Release(Character& character);

  // A context for calls between steps. Makes the character the sender of events.
  UpdateContext ContextFor(Character& character);

  EventSink& events() { return events_; }
  const EventSink& events() const { return events_; }
  StepScratch& scratch() { return scratch_; }
  CaptureMaker& capture_maker() { return capturer_.maker(); }
  size_t MemoryBytes() const {
    return capturer_.pool().MemoryBytes() + events_.events().capacity() * sizeof(Event);
  }

 private:
  // The step from the montages' clocks on. `travel`, if given, replaces the one that it works out.
  Result Advance(Character& character, Time dt, const RootMotion* travel, EventSink& events,
                 RecipeStore& store);
  RootMotion TravelInParts(const Character& character, Time dt, RecipeStore& store);
  void SettleNodes(UpdateContext& context);
  Result EmitAndMove(Character& character, const RootMotion* travel, RecipeStore& store);
  // Nothing if no clip that counts has root motion.
  std::optional<RootMotion> TravelOf(const Character& character, const Recipe& recipe);
  // Stores what the next step reads as of this one, and clears what lasts one step.
  void EndStep(Character& character, const Recipe& recipe);

  StepScratch scratch_;
  // The graph for which the scratch is clear and has room.
  const CompiledGraph* ready_for_ = nullptr;
  EventSink events_;
  Capturer capturer_;
  Emitter emitter_;
  CurveEvaluator curves_;
  std::optional<WarpStep> warp_;  // Of the character's montages, if it has any, in this step.
  std::vector<double> shares_;
  // For TravelInParts(). They keep only their memory between calls.
  Character copy_;
  EventSink unheard_events_;
};

}  // namespace posewire
