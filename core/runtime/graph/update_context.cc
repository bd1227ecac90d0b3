#include "core/runtime/graph/update_context.h"

#include "core/runtime/graph/montage_player.h"
#include "core/runtime/graph/open_windows.h"
#include "core/runtime/graph/playback.h"
#include "core/runtime/graph/restart.h"

namespace posewire {
namespace {

// What time_remaining() gives for a clip that is standing still.
constexpr double kNeverSeconds = 1e9;

// The child that a node mostly shows, among those that lead to a clip; kNone if there is none.
int MainChild(const GraphNode& node, const Character& character) {
  if (node.switching != nullptr) return node.switching->CurrentChild(character);
  int main = kNone;
  for (int i = 0; i < static_cast<int>(node.children.size()); ++i) {
    if (node.children[i].node == kNone && node.children[i].player == kNone) continue;
    if (main == kNone ||
        character.Get(node.ChildWeight(i)) > character.Get(node.ChildWeight(main))) {
      main = i;
    }
  }
  return main;
}

}  // namespace

void UpdateContext::Restart(NodeRange state) {
  FindRestarts(character_, index_, state, scratch_.marks);
  for (const int index : graph_.order) {
    if (scratch_.marks[index] != 0) RestartNode(index);
  }
}

bool UpdateContext::WouldRestartOneShot(NodeRange state) {
  FindRestarts(character_, index_, state, scratch_.marks);
  return std::ranges::any_of(graph_.players, [&](const ClipPlayer& player) {
    return !player.loop && scratch_.marks[player.node] != 0;
  });
}

void UpdateContext::RestartIdleNodesBehind(int child) {
  std::vector<uint8_t>& behind = scratch_.marks;
  behind.assign(graph_.nodes.size(), 0);
  behind[node_->children[child].node] = 1;
  for (const int index : graph_.order) {
    if (behind[index] == 0 || WasRelevant(index)) continue;
    RestartNode(index);
    for (const Child& next : graph_.nodes[index].children) {
      if (next.node != kNone) behind[next.node] = 1;
    }
  }
}

void UpdateContext::RestartPlayer(int child) {
  const int original = node_->children[child].player;
  ForEachVariant(character_, graph_.players[original].variants, original, [&](int index, double) {
    const ClipPlayer& player = graph_.players[index];
    ClosePlayerWindows(character_, player, events_);
    PlacePlayer(character_, player, 0, /*started=*/false);
  });
}

void UpdateContext::StopMontages(Time blend_out) {
  if (MontagePlayer(character_, events_).StopAll(blend_out, dt_)) scratch_.weigh_again = true;
}

void UpdateContext::Release(int node) {
  for (const Child& child : graph_.nodes[node].children) {
    if (child.player == kNone) continue;
    ForEachVariant(character_, graph_.players[child.player].variants, child.player,
                   [&](int player, double) {
                     ClosePlayerWindows(character_, graph_.players[player], events_);
                   });
  }
  if (const SwitchingNode* switching = graph_.nodes[node].switching) {
    UpdateContext context = *this;
    context.SetNode(node);
    switching->Release(context);
  }
}

void UpdateContext::RestartNode(int index) {
  Release(index);
  const GraphNode& node = graph_.nodes[index];
  for (const uint32_t value : node.restarted_values) {
    character_.values[value] = graph_.layout.values[value].spec.initial;
  }
  for (const uint32_t capture : node.restarted_captures) character_.captures[capture] = nullptr;
  if (node.switching != nullptr) {
    // Its first decision may capture its pose, which needs weights that match the new state.
    UpdateContext context = *this;
    context.SetNode(index);
    node.switching->Weigh(context);
  }
  // A saved pose may have been reached before the machine that holds it. It then decides afresh.
  // The bound stops nodes that restart one another.
  constexpr int kMostPasses = 16;
  if (scratch_.nodes[index].decided && scratch_.weigh_passes < kMostPasses) {
    scratch_.nodes[index].decided = false;
    scratch_.weigh_again = true;
  }
}

double UpdateContext::Probe(uint32_t index) const {
  const auto& [kind, subject, child] = graph_.probes[index];
  switch (kind) {
    case ProbeCall::Kind::kDt:
      return ToSeconds(dt_);
    case ProbeCall::Kind::kField:
      return character_.values[subject];
    case ProbeCall::Kind::kMontagePlaying:
      return IsMontagePlaying(character_, subject) ? 1 : 0;
    case ProbeCall::Kind::kInWindow:
      return IsInWindow(character_, subject) ? 1 : 0;
    case ProbeCall::Kind::kInState:
      return graph_.nodes[subject].switching->CurrentChild(character_) == child ? 1 : 0;
    case ProbeCall::Kind::kStateTime:
      return ToSeconds(graph_.nodes[subject].switching->TimeInChild(character_));
    case ProbeCall::Kind::kTimeRemaining:
      return SecondsRemaining(subject);
  }
  return 0;
}

double UpdateContext::SecondsRemaining(int node) const {
  const Child* child = nullptr;
  while (node != kNone) {
    const int main = MainChild(graph_.nodes[node], character_);
    if (main == kNone) return 0;
    child = &graph_.nodes[node].children[main];
    node = child->node;
  }
  const ClipPlayer& player = graph_.MainVariant(character_, child->player);
  const double rate = character_.Get(player.rate);
  const Time position = player.Position(character_);
  const Time left = rate < 0 ? position : player.length - position;
  return left == 0 ? 0 : std::min(ToSeconds(left) / std::abs(rate), kNeverSeconds);
}

}  // namespace posewire
