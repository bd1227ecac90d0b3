// The engine's downloads and watches, as the replies of calls.
#pragma once

#include <memory>
#include <string>

#include "common/transfer.h"
#include "engine/watch/watcher.h"
#include "server/rpc/route.h"

namespace posewire {

using SourceOrFailure = absl::StatusOr<std::shared_ptr<ReplySource>>;

// A recording.
SourceOrFailure SourceFor(const CallHost& host, Download download);
// A snapshot, whose bytes count against the server's memory until they have been read.
SourceOrFailure SourceFor(const CallHost& host, std::string bytes);
SourceOrFailure SourceFor(const CallHost& host, std::shared_ptr<Watcher> watcher);

}  // namespace posewire
