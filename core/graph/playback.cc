#include "core/graph/playback.h"

#include <cstdlib>

#include "core/graph/sync.h"
#include "core/math/weight.h"

namespace posewire {
namespace {

// Silent players steer a sync group only when no other does.
constexpr double kSilentInfluence = 1e-20;

void CollectPlayers(const Character& character, Time dt, StepScratch& scratch) {
  const CompiledGraph& graph = *character.graph;
  for (const int index : scratch.running_nodes) {
    const GraphNode& node = graph.nodes[index];
    for (size_t i = 0; i < node.children.size(); ++i) {
      const int player = node.children[i].player;
      if (player == kNone) continue;
      const double share = character.Get(node.ChildWeight(static_cast<int>(i)));
      const double weight = scratch.weights[index] * share;
      const bool audible = IsRelevant(weight);
      if (!audible && !(node.tick_when_irrelevant && IsRelevant(share))) continue;
      scratch.running_players.push_back(player);
      scratch.players[player] = {.running = true,
                                 .leading = scratch.nodes[index].leading,
                                 .sends_notifies = audible,
                                 .weight = audible ? weight : 0,
                                 .influence = audible ? weight : share * kSilentInfluence,
                                 .start = character.Get(graph.players[player].time),
                                 .advance = Scaled(dt, character.Get(graph.players[player].rate))};
    }
  }
}

void AdvancePlayer(Character& character, const Player& player, PlayerStep& step,
                   EventSink& events) {
  const CompiledGraph& graph = *character.graph;
  const GraphClip& clip = graph.clips[player.clip];
  const bool windowed = clip.notifies.window_count() > 0;
  NotifyCursor cursor{step.start, character.Get(player.started)};
  if (windowed) {
    cursor.open = character.Get(player.open_windows);
    cursor.spent = character.Get(player.spent_windows);
  }
  const int64_t sent_early = player.group == kNoGroup ? 0 : character.Get(player.sent_early);
  const bool turned_round = step.advance != 0 && (sent_early < 0) != (step.advance < 0);
  if (!turned_round) cursor.sent_early = std::abs(sent_early);

  const EventSource source{player.node, &graph.nodes[player.node].id, step.weight};
  clip.notifies.Cross(cursor, step.advance, player.loop,
                      {events, source, step.sends_notifies, step.sends_notifies && step.leading});

  character.Set(player.time, cursor.time);
  character.Set(player.started, true);
  if (windowed) {
    character.Set(player.open_windows, cursor.open);
    character.Set(player.spent_windows, cursor.spent);
  }
  if (sent_early != 0) {
    character.Set(player.sent_early,
                  static_cast<int64_t>(cursor.sent_early) * (sent_early < 0 ? -1 : 1));
  }
  if (clip.motion_bone != kNone && step.weight > 0) {
    step.travel = graph.poses.clips[player.clip].Travel(step.start, step.advance, player.loop);
  }
}

}  // namespace

void AdvancePlayers(Character& character, Time dt, StepScratch& scratch, EventSink& events) {
  const CompiledGraph& graph = *character.graph;
  CollectPlayers(character, dt, scratch);
  for (const SyncGroup& group : graph.sync_groups)
    Synchronise(character, group, dt, scratch, events);
  for (const int player : scratch.running_players) {
    AdvancePlayer(character, graph.players[player], scratch.players[player], events);
  }
  for (const int player : graph.windowed_players) {
    if (!scratch.players[player].running)
      ClosePlayerWindows(character, graph.players[player], events);
  }
}

void ClosePlayerWindows(Character& character, const Player& player, EventSink& events) {
  const CompiledGraph& graph = *character.graph;
  const NotifyTrack& notifies = graph.clips[player.clip].notifies;
  if (notifies.window_count() == 0 || character.Get(player.open_windows) == 0) return;
  NotifyCursor cursor{.open = character.Get(player.open_windows)};
  notifies.CloseWindows(cursor, {events, {player.node, &graph.nodes[player.node].id}}, 0);
  character.Set(player.open_windows, 0);
}

}  // namespace posewire
