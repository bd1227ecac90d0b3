// What the sessions of one engine share.
#pragma once

#include "server/engine/observer.h"
#include "server/library/library.h"
#include "server/sessions/alarms.h"
#include "server/sessions/workers.h"

namespace posewire {

struct Host {
  Library library;
  Workers workers;
  Alarms alarms;
  // May be null.
  Observer* observer = nullptr;
};

}  // namespace posewire
