// posewire.v1.PosewireService over an engine.
#pragma once

#include <memory>

namespace grpc {
class Service;
}

namespace posewire {

class Engine;
class Telemetry;

// Both must outlive the service. Calls run on the engine's workers, never on gRPC's threads.
std::unique_ptr<grpc::Service> NewService(Engine& engine, Telemetry& telemetry);

}  // namespace posewire
