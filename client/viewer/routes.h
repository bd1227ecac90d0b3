// The page's files, and the calls that it makes. page/protocol.ts has the shapes of their replies.
#pragma once

#include "client/viewer/backend.h"
#include "client/viewer/http_server.h"

namespace posewire::viewer {

HttpReply Route(Backend& backend, const HttpRequest& request);

}  // namespace posewire::viewer
