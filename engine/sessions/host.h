// What the sessions of one engine share.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "engine/library/library.h"
#include "engine/limits/quota.h"
#include "engine/scheduler/alarms.h"
#include "engine/scheduler/workers.h"
#include "engine/sessions/observer.h"
#include "engine/sessions/recordings.h"

namespace posewire {

struct EngineOptions {
  // Holds recordings. Default: a temporary directory that is removed with the engine.
  std::filesystem::path data_dir;
  WorkerOptions workers;
  // May be null; otherwise it outlives the engine, and steps are timed.
  Observer* observer = nullptr;
  Quota quota;
};

struct Host {
  Host(const EngineOptions& options, Library& library)
      : quota(options.quota),
        library(library),
        workers(options.workers),
        recordings(options.data_dir, quota.limits()),
        observer(options.observer) {}

  void Tell(const std::string& session, const std::string& what) const {
    if (observer != nullptr) observer->OnSessionEvent(session, what);
  }
  void TellOfFault(const std::string& session, const std::string& what,
                   const absl::Status& cause) const {
    if (observer != nullptr) observer->OnSessionFault(session, what, cause);
  }
  void TellOfLimit(std::string_view limit) const {
    if (observer != nullptr && !limit.empty()) observer->OnLimitPassed(limit);
  }

  Quota quota;
  Library& library;
  Workers workers;
  Alarms alarms;
  Recordings recordings;
  Observer* observer;
};

}  // namespace posewire
