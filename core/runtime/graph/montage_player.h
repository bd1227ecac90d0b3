// The rules by which one character's montages start, run and stop.
#pragma once

#include "core/runtime/graph/compiled_graph.h"

namespace posewire {

// A short-lived view of a character. Montages and sections are given by index.
class MontagePlayer {
 public:
  MontagePlayer(Character& character, EventSink& events)
      : graph_(*character.graph), character_(character), events_(events) {}

  // `skip` is clip time from the section's start. Returns false, and does nothing, if that is past
  // the clip's end. `context` is the character's, between steps.
  bool Play(int index, double rate, int section, Time skip, UpdateContext& context);
  void Stop(int montage, Time blend_out);

  // Each returns false if the montage is not playing, or has been stopped.
  bool Jump(int montage, int section);
  bool SetNext(int montage, int section, int next);
  bool SetRate(int montage, double rate);

  // Stops those whose condition no longer holds. It comes before Advance().
  void StopDisallowed(const Probes& probes);
  // Gives the warp of the latest montage that has played through one.
  std::optional<WarpStep> Advance(Time dt);

  // For a transition, after Advance(): the fade has already run for `dt`. Returns whether any
  // montage was playing.
  bool StopAll(Time blend_out, Time dt);

  // Ends one at once, as when its character goes.
  void Abandon(PlayingMontage& playing);
  void CloseWindows(PlayingMontage& playing, double fraction = 0);

  // Forgets those that are over.
  void EndStep();

 private:
  PlayingMontage* FindRunning(int montage);
  // At the start of a step. It never lengthens a fade.
  void StopOne(PlayingMontage& playing, Time blend_out);
  void StartStopFade(PlayingMontage& playing, Time blend_out, double fraction);
  std::optional<WarpStep> AdvanceOne(PlayingMontage& playing, Time dt);
  void ReportEnding(PlayingMontage& playing, double finished_at);
  NotifyTarget TargetOf(const PlayingMontage& playing) const;

  const CompiledGraph& graph_;
  Character& character_;
  EventSink& events_;
};

// If a step of `dt` would end a montage whose travel does not fade out over more than the step: the
// longest time that leaves all such playing. One that is already at its last instant does not
// count.
std::optional<Time> TimeBeforeAbruptEnd(const Character& character, Time dt);

// This step's travel of the latest running montage with `full_root_motion`, if there is one.
std::optional<RootMotion> FullRootMotion(const Character& character);

// Whether the montage is playing; one that has been stopped is, until its fade ends.
bool IsMontagePlaying(const Character& character, int montage);

// Whether any montage is playing in the slot.
bool IsSlotPlaying(const Character& character, int slot);

// How much of the slot's source its montages cover. Additive ones cover nothing.
double SlotCover(const Character& character, int slot);

}  // namespace posewire
