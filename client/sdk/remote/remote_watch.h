// A watch of a server's session that outlasts a break.
#pragma once

#include <functional>
#include <memory>

#include "client/sdk/remote/connection.h"
#include "client/sdk/remote/retry.h"

namespace posewire {

// `catch_up` is called while the session is behind what the watch has shown, in case this client is
// also the writer that can replay.
std::unique_ptr<WatchStream> NewRemoteWatch(Connection& connection, v1::WatchRequest request,
                                            std::function<void(Retry&)> catch_up);

}  // namespace posewire
