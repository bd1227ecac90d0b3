#include "server/telemetry/recovery_meter.h"

#include "server/telemetry/families.h"
#include "server/telemetry/log.h"

namespace posewire {

RecoveryMeter::RecoveryMeter(prometheus::Registry& registry)
    : durations_(Histograms(registry, "posewire_checkpoint_duration_seconds",
                            "Time from copying a session to the store's answer.")
                     .Add({}, prometheus::Histogram::BucketBoundaries{0.001, 0.0025, 0.005, 0.01,
                                                                      0.025, 0.05, 0.1, 0.25, 0.5,
                                                                      1, 2.5, 5, 10})),
      bytes_(Counters(registry, "posewire_checkpoint_bytes_total",
                      "Bytes of checkpoints that were stored.")
                 .Add({})),
      failures_(Counters(registry, "posewire_checkpoint_failures_total",
                         "Checkpoints that could not be stored.")
                    .Add({})) {
  auto& recoveries = Counters(registry, "posewire_recoveries_total",
                              "Sessions loaded from the store, by how they were left.");
  auto& released = Counters(registry, "posewire_sessions_released_total",
                            "Sessions that this server handed over.");
  auto& fenced = Counters(registry, "posewire_sessions_fenced_total",
                          "Sessions dropped because another server had taken them.");
  auto& expired = Counters(registry, "posewire_sessions_expired_total",
                           "Abandoned sessions that were deleted, by where they were.");
  failed_recoveries_ = &recoveries.Add({{"kind", "failed"}});
  changes_ = {
      {OwnershipChange::kTakenOver,
       {&recoveries.Add({{"kind", "handover"}}), "session taken over"}},
      {OwnershipChange::kRecovered,
       {&recoveries.Add({{"kind", "crash"}}), "session recovered from its last checkpoint", true}},
      {OwnershipChange::kReleased, {&released.Add({}), "session handed over"}},
      {OwnershipChange::kFenced, {&fenced.Add({}), "session lost to another server", true}},
      {OwnershipChange::kExpired, {&expired.Add({{"where", "memory"}}), "session expired"}},
      {OwnershipChange::kOrphanExpired,
       {&expired.Add({{"where", "store"}}), "session expired in the store"}}};
}

void RecoveryMeter::OnCheckpoint(size_t bytes, std::chrono::nanoseconds duration) {
  bytes_.Increment(static_cast<double>(bytes));
  durations_.Observe(std::chrono::duration<double>(duration).count());
}

void RecoveryMeter::OnCheckpointFailure(const std::string& session, const absl::Status& cause) {
  failures_.Increment();
  const auto now = std::chrono::steady_clock::now();
  if (now < quiet_until_.load()) return;
  quiet_until_ = now + std::chrono::seconds(10);
  Log(LogLevel::kError, "checkpoint failed",
      {{"session", session}, {"error", std::string(cause.message())}});
}

void RecoveryMeter::OnOwnershipChange(const std::string& session, OwnershipChange change) {
  const Change& known = changes_.at(change);
  known.count->Increment();
  Log(known.is_warning ? LogLevel::kWarning : LogLevel::kInfo, known.message,
      {{"session", session}});
}

void RecoveryMeter::OnRecoveryFailure(const std::string& session, const absl::Status& cause) {
  failed_recoveries_->Increment();
  Log(LogLevel::kError, "session cannot be recovered",
      {{"session", session}, {"error", std::string(cause.message())}});
}

}  // namespace posewire
