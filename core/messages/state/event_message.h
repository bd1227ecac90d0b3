// Events as the API and stored state hold them.
#pragma once

#include "core/runtime/history/event_log.h"
#include "posewire/v1/session.pb.h"

namespace posewire {

static_assert(static_cast<int>(EventKind::kNotify) == v1::EVENT_KIND_NOTIFY &&
              static_cast<int>(EventKind::kMontageInterrupted) == v1::EventKind_MAX);

inline void WriteEvent(const LoggedEvent& event, v1::Event* out) {
  out->set_character(event.character);
  out->set_kind(static_cast<v1::EventKind>(event.kind));
  out->mutable_name()->assign(event.name);
  (event.from_montage ? out->mutable_montage() : out->mutable_node())->assign(event.source);
  out->set_weight(event.weight);
  out->set_fraction(event.fraction);
}

// Its kind must be one of the enum's. The names stay the message's.
inline LoggedEvent ViewOf(const v1::Event& event, uint64_t tick) {
  const bool from_montage = !event.montage().empty();
  return {.character = event.character(),
          .tick = tick,
          .kind = static_cast<EventKind>(event.kind()),
          .from_montage = from_montage,
          .weight = event.weight(),
          .fraction = event.fraction(),
          .name = event.name(),
          .source = from_montage ? event.montage() : event.node()};
}

}  // namespace posewire
