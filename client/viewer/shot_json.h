// A shot for the page: where it went, what it hit, and how near a miss came.
#pragma once

#include "client/text/json.h"
#include "client/viewer/shot_log.h"

namespace posewire::viewer {

// `Shot` in page/protocol.ts. The hits are those that were given when it was asked. All else is
// asked of `history`, and is left out if that no longer answers the query as it did.
text::Json ShotJson(size_t number, const Shot& shot, HistoryView& history);

}  // namespace posewire::viewer
