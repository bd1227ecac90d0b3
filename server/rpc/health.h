// The standard health service. gRPC's own would be outside the limits on callers, and would start
// the threads of its callback API, which then compete for the sockets.
#pragma once

#include <memory>
#include <set>
#include <string>

#include "common/mutex.h"
#include "server/transport/server_call.h"

namespace posewire {

// It must outlive its calls. Thread-safe.
class Health {
 public:
  // Null unless the call is one of the service's.
  std::unique_ptr<CallHandler> NewHandler(ServerCall& call);

  // "" and the API's service are serving unless one of these is set; "liveness" always is.
  void SetStopping() { Set(&Health::stopping_, true); }
  void SetFull(bool full) { Set(&Health::full_, full); }

 private:
  class Handler;

  void Set(bool Health::* flag, bool value);

  // Also guards each handler's state.
  Mutex mutex_;
  bool stopping_ = false;
  bool full_ = false;
  std::set<Handler*> watches_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace posewire
