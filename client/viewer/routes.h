// The page's files, and the calls that it makes. page/protocol.ts has the shapes of their replies.
#pragma once

#include "client/viewer/http_server.h"
#include "client/viewer/subject.h"

namespace posewire::viewer {

HttpReply Route(Subject& subject, const HttpRequest& request);

}  // namespace posewire::viewer
