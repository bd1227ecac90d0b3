#include "server/telemetry/refusals.h"

#include "engine/limits/limits.h"
#include "server/telemetry/families.h"

namespace posewire {

Refusals::Refusals(prometheus::Registry& registry) {
  auto& limits = Counters(registry, "posewire_limit_refusals_total",
                          "Calls, queries and steps' events that a limit turned away.");
  for (const LimitSpec& spec : AllLimits()) {
    const std::string name(spec.id.name);
    by_limit_[name] = &limits.Add({{"limit", name}});
  }
  auto& denials = Counters(registry, "posewire_access_denied_total",
                           "Calls that were refused for their token.");
  for (const Reason reason : {Reason::kTokenMissing, Reason::kTokenInvalid, Reason::kTokenExpired,
                              Reason::kNotPermitted}) {
    by_denial_[ReasonText(reason)] = &denials.Add({{"reason", ReasonText(reason)}});
  }
}

void Refusals::Count(const v1::Error& error) {
  CountLimit(error.limit());
  if (const auto known = by_denial_.find(error.reason()); known != by_denial_.end()) {
    known->second->Increment();
  }
}

void Refusals::CountLimit(std::string_view limit) {
  if (const auto known = by_limit_.find(limit); known != by_limit_.end()) {
    known->second->Increment();
  }
}

bool Refusals::IsNews(const v1::Error& error) {
  const auto now = std::chrono::steady_clock::now();
  const MutexLock lock(mutex_);
  auto& quiet_until = quiet_until_[error.reason() + error.limit()];
  if (now < quiet_until) return false;
  quiet_until = now + std::chrono::seconds(1);
  return true;
}

}  // namespace posewire
