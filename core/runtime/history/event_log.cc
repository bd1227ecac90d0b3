#include "core/runtime/history/event_log.h"

namespace posewire {

LoggedEvent ViewOf(const Event& event, uint64_t tick) {
  return {.character = event.character,
          .tick = tick,
          .kind = event.kind,
          .from_montage = event.source.order < 0,
          .weight = static_cast<float>(event.source.weight),
          .fraction = event.fraction,
          .name = *event.name,
          .source = *event.source.name};
}

void EventLog::Clear() {
  entries_.clear();
  names_.clear();
}

void EventLog::Add(const LoggedEvent& event) {
  entries_.push_back({event.character, event.tick, event.weight, event.fraction,
                      static_cast<uint32_t>(names_.size()),
                      static_cast<uint32_t>(event.name.size()),
                      static_cast<uint32_t>(event.source.size()), event.kind, event.from_montage});
  names_.append(event.name).append(1, '\0').append(event.source).append(1, '\0');
}

void EventLog::AddStep(const std::vector<Event>& events, uint64_t tick) {
  size_t earlier = 0;  // Of the same character.
  for (size_t i = 0; i < events.size(); ++i) {
    earlier = i > 0 && events[i - 1].character == events[i].character ? earlier + 1 : 0;
    if (earlier < kMaxPerCharacter) Add(ViewOf(events[i], tick));
    if (earlier == kMaxPerCharacter) Add({events[i].character, tick, kLeftOut});
  }
}

LoggedEvent EventLog::operator[](size_t index) const {
  const Entry& entry = entries_[index];
  const char* const name = &names_[entry.name_start];
  return {.character = entry.character,
          .tick = entry.tick,
          .kind = entry.kind,
          .from_montage = entry.from_montage,
          .weight = entry.weight,
          .fraction = entry.fraction,
          .name = {name, entry.name_size},
          .source = {name + entry.name_size + 1, entry.source_size}};
}

}  // namespace posewire
