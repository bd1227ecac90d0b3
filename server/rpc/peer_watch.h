// A watch of a session that another replica has.
#pragma once

#include <memory>
#include <string>

#include "server/rpc/peers.h"
#include "server/websocket/browser_session.h"

namespace posewire {

// `authorization` is the header to send, or empty. It must be cancelled, even after its end.
std::shared_ptr<OpenedWatch> WatchPeer(Peers& peers, const std::string& owner,
                                       const std::string& authorization,
                                       const v1::WatchRequest& request);

}  // namespace posewire
