// What the sessions of one engine share.
#pragma once

#include <string>

#include "server/engine/observer.h"
#include "server/engine/recovery_options.h"
#include "server/library/library.h"
#include "server/limits/quota.h"
#include "server/sessions/alarms.h"
#include "server/sessions/workers.h"
#include "server/store/store.h"

namespace posewire {

struct Host {
  void Tell(const std::string& session, const std::string& what) const {
    if (observer != nullptr) observer->OnSessionEvent(session, what);
  }
  void Tell(const std::string& session, CustodyChange change) const {
    if (recovery_observer != nullptr) recovery_observer->OnCustodyChange(session, change);
  }

  void TellOfLimit(std::string_view limit) const {
    if (observer != nullptr && !limit.empty()) observer->OnLimitPassed(limit);
  }

  Quota quota;
  Library library;
  Workers workers;
  Alarms alarms;
  RecoveryOptions recovery;
  // Each may be null.
  Store* store = nullptr;
  Observer* observer = nullptr;
  RecoveryObserver* recovery_observer = nullptr;
};

}  // namespace posewire
