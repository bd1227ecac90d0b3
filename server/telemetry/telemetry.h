// The server's metrics, and the log entries for what its engine does.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "engine/sessions/observer.h"
#include "prometheus/counter.h"
#include "prometheus/family.h"
#include "prometheus/histogram.h"
#include "prometheus/metric_family.h"
#include "prometheus/registry.h"
#include "server/telemetry/refusals.h"

namespace posewire {

// Counts the calls of one RPC. Thread-safe.
class CallMeter {
 public:
  CallMeter(std::string method, prometheus::Family<prometheus::Histogram>& durations,
            prometheus::Family<prometheus::Counter>& errors,
            prometheus::Family<prometheus::Counter>& forwardings, Refusals& refusals);

  void ObserveDuration(int64_t ns) const;

  // Counts and logs a failure. OK is ignored. `caller` is the name of its token, if it has one.
  void ObserveOutcome(const absl::Status& status, std::string_view peer,
                      std::string_view caller) const;

  void ObserveForwarding() const { forwardings_->Increment(); }

 private:
  prometheus::Counter& ErrorsWith(absl::StatusCode code) const;

  std::string method_;
  prometheus::Histogram* duration_;
  prometheus::Family<prometheus::Counter>* errors_;
  prometheus::Counter* forwardings_;
  Refusals* refusals_;
};

// No label takes its value from a user, so the number of series is fixed. Thread-safe.
class Telemetry final : public Observer {
 public:
  Telemetry();

  CallMeter MeterFor(const std::string& method);

  void ObserveStep(int64_t queue_ns, const StepTimings& timings);

  void OnSessionEvent(const std::string& session, const std::string& what) override;
  void OnSessionFault(const std::string& session, const std::string& what,
                      const absl::Status& cause) override;
  void OnClockTick(int64_t late_ns, const StepTimings& timings) override;
  void OnTicksMissed(int64_t count) override;
  void OnLimitPassed(std::string_view limit) override { refusals_.CountLimit(limit); }

  // A gauge that is read at each scrape. Add all before the metrics page starts.
  void AddGauge(std::string name, std::string help, std::function<double()> read);

  prometheus::Registry& registry() { return registry_; }
  std::vector<prometheus::MetricFamily> Collect() const;

 private:
  struct PolledGauge {
    std::string name;
    std::string help;
    std::function<double()> read;
  };

  prometheus::Histogram& Phase(const std::string& phase);

  prometheus::Registry registry_;
  std::vector<PolledGauge> gauges_;
  Refusals refusals_{registry_};
  prometheus::Family<prometheus::Histogram>& call_durations_;
  prometheus::Family<prometheus::Counter>& call_errors_;
  prometheus::Family<prometheus::Counter>& forwardings_;
  prometheus::Family<prometheus::Histogram>& phases_;
  prometheus::Histogram& queue_;
  prometheus::Histogram& update_;
  prometheus::Histogram& pose_;
  prometheus::Histogram& encode_;
  prometheus::Counter& missed_ticks_;
  prometheus::Counter& faults_;
};

}  // namespace posewire
