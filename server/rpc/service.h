// posewire.v1.PosewireService over an engine.
#pragma once

#include <memory>

namespace grpc {
class CallbackGenericService;
}

namespace posewire {

struct CallHost;
class Engine;
class Telemetry;

// All that it is given must outlive it.
std::unique_ptr<grpc::CallbackGenericService> NewService(const CallHost& host, Engine& engine,
                                                         Telemetry& telemetry,
                                                         bool has_replicas = false);

}  // namespace posewire
