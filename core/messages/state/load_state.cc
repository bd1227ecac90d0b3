// Reads a session's history and characters from their stored form.

#include <cmath>

#include "core/base/status.h"
#include "core/messages/state/event_message.h"
#include "core/messages/state/load_character.h"
#include "core/messages/state/load_character_frame.h"
#include "core/messages/state/stored_checks.h"

namespace posewire {
namespace {

// `earlier` is that of the frame before, if any.
absl::Status LoadLineage(const storage::v1::Frame& stored, const Lineage& earlier, Frame& frame) {
  frame.lineage = {stored.rollbacks(), stored.replaces_through()};
  POSEWIRE_RETURN_IF_ERROR(CheckStored("rollbacks", static_cast<double>(stored.rollbacks()),
                                       static_cast<double>(earlier.rollbacks), kLargestCount));
  if (stored.replaces_through() == 0) return absl::OkStatus();
  return CheckStored("replaces_through", static_cast<double>(stored.replaces_through()),
                     static_cast<double>(frame.tick), kLargestCount);
}

absl::Status LoadEvents(const storage::v1::Frame& stored, Frame& frame) {
  for (const v1::Event& event : stored.events()) {
    if (!v1::EventKind_IsValid(event.kind()) || !std::isfinite(event.weight()) ||
        !std::isfinite(event.fraction())) {
      return Damaged(ItemPath("events", frame.events.size()), "is not one that a step can send");
    }
    frame.events.Add(ViewOf(event, frame.tick));
  }
  return absl::OkStatus();
}

absl::Status LoadFrame(const storage::v1::Frame& stored, bool has_characters,
                       const StoredNames& names, Frame& frame) {
  POSEWIRE_RETURN_IF_ERROR(LoadEvents(stored, frame));
  const absl::StatusOr<std::vector<StoredCharacterFrame>> rows =
      UnpackCharacterFrames(stored.appearances());
  POSEWIRE_RETURN_IF_ERROR(Within("appearances", rows.status()));
  frame.character_frames.reserve(rows->size());
  for (size_t i = 0; i < rows->size(); ++i) {
    if (const absl::Status status = LoadCharacterFrame((*rows)[i], names, frame); !status.ok()) {
      return Within(ItemPath("appearances", i), status);
    }
  }
  if (stored.characters_size() != (has_characters ? std::ssize(*rows) : 0)) {
    return Damaged("characters", "does not match the frame's appearances");
  }
  frame.characters.resize(stored.characters_size());
  for (int i = 0; i < stored.characters_size(); ++i) {
    Character& character = frame.characters[i];
    const CharacterFrame& character_frame = frame.character_frames[i];
    absl::Status status = LoadCharacter(stored.characters(i), names, character);
    if (status.ok() && (character.id != character_frame.id ||
                        character.graph != frame.graphs[character_frame.graph])) {
      status = Damaged("", "does not match its appearance");
    }
    if (!status.ok()) return Within(ItemPath("characters", i), status);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<GraphHandle>> ResolveSavedGraphs(const storage::v1::SessionState& state,
                                                            GraphResolver resolver) {
  if (state.graphs().empty()) return Damaged("graphs", "is empty");
  std::vector<GraphHandle> graphs;
  NameTable ids;
  for (const storage::v1::GraphNames& names : state.graphs()) {
    POSEWIRE_ASSIGN_OR_RETURN(GraphHandle graph, resolver(names.id()));
    if (graph->id() != names.id() || !ids.Add(names.id())) {
      return Damaged(ItemPath("graphs", graphs.size()),
                     "must be the id of a graph that is not listed already");
    }
    graphs.push_back(std::move(graph));
  }
  return graphs;
}

absl::StatusOr<History> LoadHistory(const storage::v1::SessionState& state,
                                    std::span<const GraphHandle> graphs, Time window,
                                    CaptureMaker& maker) {
  POSEWIRE_RETURN_IF_ERROR(CheckStored("frames", state.frames_size(), 1, History::kMaxFrames));
  const storage::v1::Frame& first = state.frames(0);
  POSEWIRE_RETURN_IF_ERROR(
      CheckStored("sequence", static_cast<double>(state.sequence()), 0, kLargestCount));
  POSEWIRE_RETURN_IF_ERROR(
      CheckStored("frames[0].tick", static_cast<double>(first.tick()), 0, kLargestCount));
  if (first.time() < 0 || first.time() > kOldestSession + kLongestStep)
    return Damaged("frames[0].time", "is out of range");
  if (state.last_reply().results_size() > 0)
    return Damaged("last_reply", "must hold no query results");
  POSEWIRE_ASSIGN_OR_RETURN(const StoredNames names, StoredNames::Load(state, graphs, maker));

  History history(window, first.tick(), first.time());
  for (int i = 0; i < state.frames_size(); ++i) {
    const storage::v1::Frame& stored = state.frames(i);
    const Lineage earlier = history.newest().lineage;
    if (i > 0) {
      const Frame& last = history.newest();
      if (stored.tick() != last.tick + 1 || stored.time() < last.time ||
          stored.time() - last.time > kLongestStep) {
        return Damaged(ItemPath("frames", i), "is not one step after the frame before it");
      }
      history.Push(stored.time() - last.time);
    }
    POSEWIRE_RETURN_IF_ERROR(
        Within(ItemPath("frames", i), LoadLineage(stored, earlier, history.newest())));
    const bool has_characters = state.options().rollback() || i + 1 == state.frames_size();
    POSEWIRE_RETURN_IF_ERROR(
        Within(ItemPath("frames", i), LoadFrame(stored, has_characters, names, history.newest())));
  }
  return history;
}

}  // namespace posewire
