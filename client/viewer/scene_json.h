// One tick for the page: everyone's poses, and more of the selected character and those around it.
#pragma once

#include <optional>

#include "client/text/json.h"
#include "client/viewer/history_view.h"

namespace posewire::viewer {

// `SceneReply` in page/protocol.ts. `at` is one that Nearest() gave.
text::Json SceneJson(HistoryView& history, TimePoint at, std::optional<uint64_t> selected);

}  // namespace posewire::viewer
