// Metrics and log entries for a store.
#pragma once

#include <memory>

#include "prometheus/registry.h"
#include "server/store/store.h"

namespace posewire {

// The same store, with every call timed and its troubles counted and logged. Null stays null. The
// registry must outlive it.
std::unique_ptr<Store> MeterStore(std::unique_ptr<Store> store, prometheus::Registry& registry);

}  // namespace posewire
