#include "core/runtime/session/state_replacement.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "core/runtime/graph/updater.h"

namespace posewire {
namespace {

// The events that the character would send if it went now.
std::vector<Event> OwedEvents(Character character) {
  Updater updater;
  updater.Release(character);
  return updater.events().events();
}

}  // namespace

void ReplaceState(Character fresh, int epoch, EventSink& events, Character& character) {
  events.SetCharacter(character.id, character.this_step.epoch);
  std::vector<Event> newly_open = OwedEvents(fresh);
  for (const Event& end : OwedEvents(character)) {
    const auto same = std::ranges::find_if(newly_open, [&](const Event& other) {
      return other.kind == end.kind && other.name == end.name &&
             other.source.name == end.source.name;
    });
    if (same == newly_open.end()) {
      events.Send(end.source, end.kind, *end.name);
    } else {
      newly_open.erase(same);
    }
  }
  events.SetCharacter(character.id, epoch);
  for (const Event& end : newly_open) {
    if (end.kind == EventKind::kEnd) events.Send(end.source, EventKind::kBegin, *end.name);
    if (end.kind == EventKind::kStateExited) {
      events.Send(end.source, EventKind::kStateEntered, *end.name);
    }
  }
  character = std::move(fresh);
  character.this_step = {.epoch = epoch, .jumps = {.cut = true}};
}

}  // namespace posewire
