#include "core/session/crowd_updater.h"

namespace posewire {

void CrowdUpdater::Part::Update(std::span<Character> characters, Time dt, size_t event_allowance,
                                Frame& frame) {
  updater.events().set_allowance(event_allowance);
  updater.BeginUpdates();
  travels.clear();
  for (Character& character : characters) {
    const Updater::Result result = updater.Update(character, dt, frame.recipes);
    frame.Add(character.id, character.graph, ToPlacement(character.position, character.rotation),
              result.recipe, character.this_step.jumps);
    character.this_step.Clear();
    if (!character.graph->motion_slots.empty()) travels.push_back({character.id, result.travel});
  }
}

void CrowdUpdater::Run(std::span<Character> characters, Time dt, size_t max_events,
                       Executor* executor, Frame& frame) {
  const size_t allowance = max_events / std::max<size_t>(characters.size(), 1);
  const Split split(executor, characters.size());
  while (others_.size() + 1 < split.parts()) others_.push_back(std::make_unique<Part>());
  split.Run([&](size_t index, size_t first, size_t count) {
    Part& part = index == 0 ? own_ : *others_[index - 1];
    part.Update(characters.subspan(first, count), dt, allowance, index == 0 ? frame : part.staging);
  });

  EventSink& events = own_.updater.events();
  for (const std::unique_ptr<Part>& part : std::span(others_).first(split.parts() - 1)) {
    frame.TakeAppearances(part->staging);
    own_.travels.insert(own_.travels.end(), part->travels.begin(), part->travels.end());
    events.Append(part->updater.events());
    part->updater.events().Clear();
  }
  events.Sort();
  frame.windows = events.spans();
}

size_t CrowdUpdater::MemoryBytes() const {
  const auto bytes_of = [](const Part& part) {
    return part.updater.MemoryBytes() + part.travels.capacity() * sizeof(CharacterTravel) +
           part.staging.MemoryBytes();
  };
  size_t bytes = bytes_of(own_);
  for (const std::unique_ptr<Part>& part : others_) bytes += bytes_of(*part);
  return bytes;
}

}  // namespace posewire
