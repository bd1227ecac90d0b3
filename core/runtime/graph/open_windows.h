// The windows that a character has open.
#pragma once

#include "core/runtime/graph/compiled_graph.h"

namespace posewire {

// Whether any montage or player has one open. `name` is among the graph's window names.
inline bool IsInWindow(const Character& character, int name) {
  const CompiledGraph& graph = *character.graph;
  for (const PlayingMontage& playing : character.montages) {
    if (graph.clips[graph.ClipOf(playing)].notifies.AnyNamed(playing.cursor.open, name))
      return true;
  }
  return std::ranges::any_of(graph.windowed_players, [&](int index) {
    const ClipPlayer& player = graph.players[index];
    return graph.NotifiesOf(player).AnyNamed(character.Get(player.open_windows), name);
  });
}

}  // namespace posewire
