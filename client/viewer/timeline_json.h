// What the timeline draws between two times.
#pragma once

#include <optional>

#include "client/viewer/backend.h"

namespace posewire::viewer {

// `TimelineReply` in page/protocol.ts: the stretches that history holds, the character's states,
// montages, windows and notifies in them, and everyone's shots.
absl::StatusOr<text::Json> TimelineJson(const Moment& moment, std::optional<uint64_t> character,
                                        double from, double to);

}  // namespace posewire::viewer
