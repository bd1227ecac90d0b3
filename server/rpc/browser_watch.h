// The watch behind a browser's WebSocket, under the same tokens and limits as the `Watch` call.
#pragma once

#include "server/access/watch_grants.h"
#include "server/rpc/route.h"
#include "server/websocket/browser_session.h"

namespace posewire {

// All that it is given must outlive the watches, and the workers must stop first.
WatchOpener BrowserWatchOpener(const CallHost& host, Engine& engine, WatchGrants& grants,
                               Telemetry& telemetry);

}  // namespace posewire
