#include "server/telemetry/telemetry.h"

#include <utility>

#include "core/base/status.h"
#include "server/telemetry/families.h"
#include "server/telemetry/log.h"

namespace posewire {
namespace {

prometheus::Histogram::BucketBoundaries LatencyBuckets() {
  return {1e-6, 2.5e-6, 5e-6,   1e-5, 2.5e-5, 5e-5, 1e-4, 2.5e-4, 5e-4, 1e-3, 2.5e-3,
          5e-3, 1e-2,   2.5e-2, 5e-2, 0.1,    0.25, 0.5,  1,      2.5,  5,    10};
}

double InSeconds(int64_t ns) { return static_cast<double>(ns) * 1e-9; }

// Whether the operator should look, and not only the caller.
bool ConcernsOperator(absl::StatusCode code) {
  return code == absl::StatusCode::kInternal || code == absl::StatusCode::kUnknown ||
         code == absl::StatusCode::kResourceExhausted || code == absl::StatusCode::kDataLoss ||
         code == absl::StatusCode::kUnauthenticated || code == absl::StatusCode::kPermissionDenied;
}

}  // namespace

CallMeter::CallMeter(std::string method, prometheus::Family<prometheus::Histogram>& durations,
                     prometheus::Family<prometheus::Counter>& errors,
                     prometheus::Family<prometheus::Counter>& forwardings, Refusals& refusals)
    : method_(std::move(method)),
      duration_(&durations.Add({{"method", method_}}, LatencyBuckets())),
      errors_(&errors),
      forwardings_(&forwardings.Add({{"method", method_}})),
      refusals_(&refusals) {
  // Prometheus sees no rise in a series that first appears at 1.
  for (const absl::StatusCode code :
       {absl::StatusCode::kInvalidArgument, absl::StatusCode::kNotFound,
        absl::StatusCode::kFailedPrecondition, absl::StatusCode::kResourceExhausted}) {
    ErrorsWith(code);
  }
}

void CallMeter::ObserveDuration(int64_t ns) const { duration_->Observe(InSeconds(ns)); }

void CallMeter::ObserveOutcome(const absl::Status& status, std::string_view peer,
                               std::string_view caller) const {
  if (status.ok()) return;
  ErrorsWith(status.code()).Increment();
  const v1::Error error = ToError(status);
  refusals_->Count(error);
  const bool warn = ConcernsOperator(status.code()) && refusals_->IsNews(error);
  Log(warn ? LogLevel::kWarning : LogLevel::kDebug, "call failed",
      {{"method", method_},
       {"peer", peer},
       {"caller", caller},
       {"code", error.code()},
       {"reason", error.reason()},
       {"error", std::string(status.message())}});
}

prometheus::Counter& CallMeter::ErrorsWith(absl::StatusCode code) const {
  return errors_->Add({{"method", method_}, {"code", absl::StatusCodeToString(code)}});
}

Telemetry::Telemetry()
    : call_durations_(Histograms(registry_, "posewire_rpc_duration_seconds",
                                 "Time from a request's arrival to its first reply.")),
      call_errors_(
          Counters(registry_, "posewire_rpc_errors_total", "Calls that failed, by status code.")),
      forwardings_(Counters(registry_, "posewire_forwarded_calls_total",
                            "Calls that were relayed to the replica that has their session.")),
      phases_(Histograms(registry_, "posewire_step_phase_duration_seconds",
                         "Time that a step spends waiting, updating, posing and encoding.")),
      queue_(Phase("queue")),
      update_(Phase("update")),
      pose_(Phase("pose")),
      encode_(Phase("encode")),
      missed_ticks_(Counters(registry_, "posewire_clock_missed_ticks_total",
                             "Ticks that the server's clock gave up because it was too late.")
                        .Add({})),
      faults_(Counters(registry_, "posewire_session_faults_total",
                       "Recordings and clocks that stopped because of a failure.")
                  .Add({})) {}

CallMeter Telemetry::MeterFor(const std::string& method) {
  return {method, call_durations_, call_errors_, forwardings_, refusals_};
}

void Telemetry::AddGauge(std::string name, std::string help, std::function<double()> read) {
  gauges_.push_back({std::move(name), std::move(help), std::move(read)});
}

std::vector<prometheus::MetricFamily> Telemetry::Collect() const {
  std::vector<prometheus::MetricFamily> families = registry_.Collect();
  for (const PolledGauge& gauge : gauges_) {
    prometheus::ClientMetric reading;
    reading.gauge.value = gauge.read();
    families.push_back({gauge.name, gauge.help, prometheus::MetricType::Gauge, {reading}});
  }
  return families;
}

void Telemetry::ObserveStep(int64_t queue_ns, const StepTimings& timings) {
  queue_.Observe(InSeconds(queue_ns));
  update_.Observe(InSeconds(timings.update_ns));
  pose_.Observe(InSeconds(timings.pose_ns));
  encode_.Observe(InSeconds(timings.encode_ns));
}

void Telemetry::OnSessionEvent(const std::string& session, const std::string& what) {
  Log(LogLevel::kInfo, what, {{"session", session}});
}

void Telemetry::OnSessionFault(const std::string& session, const std::string& what,
                               const absl::Status& cause) {
  faults_.Increment();
  Log(LogLevel::kError, what, {{"session", session}, {"error", std::string(cause.message())}});
}

void Telemetry::OnClockTick(int64_t late_ns, const StepTimings& timings) {
  ObserveStep(late_ns, timings);
}

void Telemetry::OnTicksMissed(int64_t count) {
  missed_ticks_.Increment(static_cast<double>(count));
}

prometheus::Histogram& Telemetry::Phase(const std::string& phase) {
  return phases_.Add({{"phase", phase}}, LatencyBuckets());
}

}  // namespace posewire
