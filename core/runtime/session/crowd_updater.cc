#include "core/runtime/session/crowd_updater.h"

namespace posewire {

inline uint32_t CrowdUpdater::Part::NameGraph(const GraphHandle& graph) {
  uint32_t index = 0;
  for (const GraphHandle* known : graphs) {
    if (*known == graph) return index;
    ++index;
  }
  graphs.push_back(&graph);
  return index;
}

void CrowdUpdater::Part::Update(std::span<Character> characters, Time dt, size_t event_allowance,
                                Frame& frame) {
  updater.events().set_allowance(event_allowance);
  updater.BeginUpdates();
  travels.clear();
  graphs.clear();
  for (size_t index = first, end = first + count; index < end; ++index) {
    Character& character = characters[index];
    const Updater::Result result = updater.Update(character, dt, frame.PageOf(index));
    frame.Set(index, character.id, NameGraph(character.graph),
              ToPlacement(character.position, character.rotation), result.recipe,
              character.this_step.jumps);
    character.this_step.Clear();
    if (!character.graph->motion_slots.empty()) travels.push_back({character.id, result.travel});
  }
}

void CrowdUpdater::Part::RenumberGraphs(Frame& frame) const {
  bool same_numbers = true;
  for (uint32_t i = 0; i < graphs.size(); ++i) same_numbers &= frame.NameGraph(*graphs[i]) == i;
  if (same_numbers) return;
  for (CharacterFrame& character_frame : std::span(frame.character_frames).subspan(first, count)) {
    character_frame.graph = frame.NameGraph(*graphs[character_frame.graph]);
  }
}

void CrowdUpdater::Run(std::span<Character> characters, Time dt, size_t max_events,
                       Executor* executor, Frame& frame) {
  const size_t allowance = max_events / std::max<size_t>(characters.size(), 1);
  const ParallelRange split(executor, characters.size());
  while (others_.size() + 1 < split.parts()) others_.push_back(std::make_unique<Part>());
  frame.Resize(characters.size());
  split.Run([&](size_t index, size_t first, size_t count) {
    Part& part = index == 0 ? own_ : *others_[index - 1];
    part.first = first;
    part.count = count;
    part.Update(characters, dt, allowance, frame);
  });

  own_.RenumberGraphs(frame);
  EventSink& events = own_.updater.events();
  for (const std::unique_ptr<Part>& part : std::span(others_).first(split.parts() - 1)) {
    part->RenumberGraphs(frame);
    own_.travels.insert(own_.travels.end(), part->travels.begin(), part->travels.end());
    events.Append(part->updater.events());
    part->updater.events().Clear();
  }
  events.Sort();
  frame.windows = events.spans();
  frame.ReserveHitboxRadii();
}

void CrowdUpdater::ReleaseIdleCaptures() {
  own_.updater.capture_maker().pool().ReleaseIdle();
  for (const std::unique_ptr<Part>& part : others_)
    part->updater.capture_maker().pool().ReleaseIdle();
}

size_t CrowdUpdater::MemoryBytes() const {
  const auto bytes_of = [](const Part& part) {
    return part.updater.MemoryBytes() + part.travels.capacity() * sizeof(CharacterRootMotion);
  };
  size_t bytes = bytes_of(own_);
  for (const std::unique_ptr<Part>& part : others_) bytes += bytes_of(*part);
  return bytes;
}

}  // namespace posewire
