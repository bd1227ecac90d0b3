#include "core/runtime/graph/playback.h"

#include <cstdlib>

#include "core/runtime/graph/sync.h"

namespace posewire {
namespace {

// Moves a player through its clip's notifies, and returns its new position.
[[gnu::noinline]] Time CrossNotifies(Character& character, const ClipPlayer& player,
                                     const PlayerStep& step, EventSink& events) {
  const CompiledGraph& graph = *character.graph;
  const NotifyTrack& notifies = graph.NotifiesOf(player);
  const bool windowed = notifies.window_count() > 0;
  NotifyCursor cursor{step.start, character.Get(player.started)};
  cursor.only_stood = player.loop && character.Get(player.only_stood);
  if (windowed) {
    cursor.open = character.Get(player.open_windows);
    cursor.spent = character.Get(player.spent_windows);
  }
  const int64_t sent_early = player.group == kNoGroup ? 0 : character.Get(player.sent_early);
  const bool turned_round = step.advance != 0 && (sent_early < 0) != (step.advance < 0);
  if (!turned_round) cursor.sent_early = std::abs(sent_early);

  const EventSource source{player.node, &graph.nodes[player.node].id, step.weight};
  notifies.Cross(cursor, step.advance, player.loop,
                 {events, source, &player - graph.players.data(), step.sends_notifies,
                  step.sends_notifies && step.leading});

  if (player.loop) character.Set(player.only_stood, cursor.only_stood);
  if (windowed) {
    character.Set(player.open_windows, cursor.open);
    character.Set(player.spent_windows, cursor.spent);
  }
  if (sent_early != 0) {
    character.Set(player.sent_early,
                  static_cast<int64_t>(cursor.sent_early) * (sent_early < 0 ? -1 : 1));
  }
  return cursor.time;
}

// Keeps the variants that do not run as far through their clips as the heaviest that does. A sync
// group or a driver does so for its own.
void AlignVariants(Character& character, int original, const StepScratch& scratch) {
  const std::vector<ClipPlayer>& players = character.graph->players;
  const std::vector<ClipVariant>& variants = players[original].variants;
  int leader = kNone;
  ForEachVariant(character, variants, original, [&](int index, double) {
    const PlayerStep& step = scratch.players[index];
    if (step.running && (leader == kNone || step.influence > scratch.players[leader].influence)) {
      leader = index;
    }
  });
  if (leader == kNone) return;
  const ClipPlayer& lead = players[leader];
  const double share = lead.length > 0 ? Ratio(lead.Position(character), lead.length) : 0;
  ForEachVariant(character, variants, original, [&](int index, double) {
    const ClipPlayer& player = players[index];
    if (scratch.players[index].running || !player.runs_freely) return;
    PlacePlayer(character, player, Scaled(player.length, share), /*started=*/true);
  });
}

}  // namespace

void AdvancePlayers(Character& character, Time dt, StepScratch& scratch, EventSink& events) {
  const CompiledGraph& graph = *character.graph;
  for (const SyncGroup& group : graph.sync_groups)
    Synchronise(character, group, dt, scratch, events);
  const ClipPlayer* const players = graph.players.data();
  PlayerStep* const steps = scratch.players.data();
  for (const ClockDriver& driver : graph.clock_drivers)
    driver.Drive(character, dt, steps[driver.player]);
  for (const int index : scratch.running_players) {
    const ClipPlayer& player = players[index];
    PlayerStep& step = steps[index];
    const double rate = character.Get(player.rate);
    if (player.runs_freely) {
      step.start = player.Position(character);
      step.advance = Scaled(dt, rate);
    }
    const Time reached = step.start + step.advance;
    Time time = Advanced(step.start, step.advance, player.length, player.loop);
    if (player.has_notifies) time = CrossNotifies(character, player, step, events);
    time += player.origin;
    character.Set(player.time, time);
    character.Set(player.started, true);
    // How far a clip has run past its end tells when, inside the tick, it arrived there.
    step.sample = player.loop ? Op::SampleWithin(player.clip, time, true, static_cast<float>(rate))
                              : Op::Sample(player.clip, reached, false, static_cast<float>(rate));
    if (player.travels) {
      step.travel = step.weight > 0 ? graph.poses.clips[player.clip].RootMotionOver(
                                          player.origin + step.start, step.advance, player.loop)
                                    : RootMotion{};
    }
  }
  for (const int player : graph.windowed_players) {
    if (!scratch.players[player].running)
      ClosePlayerWindows(character, graph.players[player], events);
  }
  for (const int player : graph.varied_players) AlignVariants(character, player, scratch);
}

void PlacePlayer(Character& character, const ClipPlayer& player, Time position, bool started) {
  character.Set(player.time, player.origin + position);
  character.Set(player.started, started);
  if (player.loop && player.has_notifies) character.Set(player.only_stood, false);
  if (character.graph->NotifiesOf(player).window_count() > 0)
    character.Set(player.spent_windows, 0);
}

void ClosePlayerWindows(Character& character, const ClipPlayer& player, EventSink& events) {
  const CompiledGraph& graph = *character.graph;
  const NotifyTrack& notifies = graph.NotifiesOf(player);
  if (notifies.window_count() == 0 || character.Get(player.open_windows) == 0) return;
  NotifyCursor cursor{.open = character.Get(player.open_windows)};
  notifies.CloseWindows(
      cursor, {events, {player.node, &graph.nodes[player.node].id}, &player - graph.players.data()},
      0);
  character.Set(player.open_windows, 0);
}

}  // namespace posewire
