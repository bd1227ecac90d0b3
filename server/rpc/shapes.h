// The four shapes of call.
#pragma once

#include "server/rpc/call.h"

namespace posewire {

// A call of the shape that the route's method has, not yet started. The route must outlive it.
Call* NewCall(const Route& route, grpc::GenericCallbackServerContext& context);

}  // namespace posewire
