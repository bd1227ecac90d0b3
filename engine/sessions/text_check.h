// Refuses text that is not UTF-8 before it is stored. Protobuf would write it, and then not read
// it.
#pragma once

#include "absl/status/status.h"
#include "core/messages/session/message_session.h"

namespace posewire {

// Parsing has checked a server's requests, but not those made in this process. A session looks up
// most names, but neither tags nor those in a command for a character who is absent. These fail
// with INVALID_FIELD.
absl::Status CheckText(const Commands& commands);
absl::Status CheckText(const v1::StepRequest& request);

}  // namespace posewire
