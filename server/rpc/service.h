// posewire.v1.PosewireService over an engine.
#pragma once

#include <memory>

namespace posewire {

class CallHandler;
struct CallHost;
class Engine;
class ServerCall;
class Telemetry;
class WatchGrants;

// It must outlive its calls. Thread-safe.
class Service {
 public:
  virtual ~Service() = default;

  // Null unless the call is one of the service's.
  virtual std::unique_ptr<CallHandler> NewHandler(ServerCall& call) = 0;

  // The server is stopping, so from now on queries and compiles that run long are ended.
  virtual void EndLongWork() = 0;
};

// All that it is given must outlive it.
std::unique_ptr<Service> NewService(const CallHost& host, Engine& engine, WatchGrants& grants,
                                    Telemetry& telemetry);

}  // namespace posewire
