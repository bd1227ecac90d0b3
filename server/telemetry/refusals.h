// Counts what limits and tokens turn away, and keeps a flood of it out of the log.
#pragma once

#include <chrono>
#include <map>
#include <string>
#include <string_view>

#include "common/mutex.h"
#include "posewire/v1/common.pb.h"
#include "prometheus/counter.h"
#include "prometheus/registry.h"

namespace posewire {

// Thread-safe.
class Refusals {
 public:
  explicit Refusals(prometheus::Registry& registry);

  // Each ignores what it has no series for, so no label can come from outside.
  void Count(const v1::Error& error);
  void CountLimit(std::string_view limit);

  // True for the first of its reason and limit in each second.
  bool IsNews(const v1::Error& error);

 private:
  using CountersByLabel = std::map<std::string, prometheus::Counter*, std::less<>>;

  CountersByLabel by_limit_;
  CountersByLabel by_denial_;
  Mutex mutex_;
  std::map<std::string, std::chrono::steady_clock::time_point> quiet_until_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace posewire
