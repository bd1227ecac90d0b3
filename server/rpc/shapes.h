// The four shapes of call.
#pragma once

#include <memory>

#include "server/rpc/call.h"

namespace posewire {

// A call of the shape that the route's method has, not yet started. The route must outlive it.
std::unique_ptr<Call> NewCall(const Route& route, ServerCall& wire);

}  // namespace posewire
