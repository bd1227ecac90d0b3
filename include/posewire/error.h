// The parts of a failure that a program can act on.
#pragma once

#include "absl/status/status.h"
#include "posewire/v1/common.pb.h"

namespace posewire {

// A failure's code, stable reason, message, field and problems:
//
//   if (ErrorOf(status).reason() == "SESSION_NOT_FOUND") ...
//
// A status that did not come from Posewire, OK included, has its code's name as its reason.
v1::Error ErrorOf(const absl::Status& status);

// The reverse, to pass on an error from inside a reply, such as a failed query's. Never OK.
absl::Status StatusOf(const v1::Error& error);

}  // namespace posewire
