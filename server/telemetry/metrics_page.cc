#include "server/telemetry/metrics_page.h"

#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include <chrono>
#include <exception>
#include <fstream>
#include <future>
#include <tuple>
#include <utility>
#include <vector>

#include "core/base/status.h"
#include "engine/engine.h"
#include "prometheus/exposer.h"
#include "prometheus/metric_family.h"
#include "server/telemetry/log.h"
#include "server/telemetry/telemetry.h"

namespace posewire {
namespace {

using prometheus::ClientMetric;
using prometheus::MetricFamily;

ClientMetric Reading(size_t value, std::vector<ClientMetric::Label> labels = {}) {
  ClientMetric metric;
  metric.gauge.value = static_cast<double>(value);
  metric.label = std::move(labels);
  return metric;
}

ClientMetric Seconds(std::chrono::duration<double> time) {
  ClientMetric metric;
  metric.gauge.value = time.count();
  return metric;
}

MetricFamily Gauge(const char* name, const char* help, std::vector<ClientMetric> readings) {
  return {name, help, prometheus::MetricType::Gauge, std::move(readings)};
}

size_t ResidentBytes() {
  size_t virtual_pages = 0;
  size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> virtual_pages >> resident_pages;
  return resident_pages * sysconf(_SC_PAGESIZE);
}

MetricFamily Counter(const char* name, const char* help, double value) {
  ClientMetric metric;
  metric.counter.value = value;
  return {name, help, prometheus::MetricType::Counter, {metric}};
}

// Connects, and hangs up.
void Knock(const std::string& host, const std::string& port) {
  const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* place = nullptr;
  if (getaddrinfo(host.c_str(), port.c_str(), &hints, &place) != 0) return;
  if (const int line = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
      line >= 0) {
    std::ignore = connect(line, place->ai_addr, place->ai_addrlen);
    close(line);
  }
  freeaddrinfo(place);
}

class Scrape final : public prometheus::Collectable {
 public:
  Scrape(const Telemetry& telemetry, Engine& engine) : telemetry_(telemetry), engine_(engine) {}

  std::vector<MetricFamily> Collect() const override {
    const Engine::Usage usage = engine_.Measure();
    const v1::ServerInfo server = Engine::GetServerInfo();
    std::vector<MetricFamily> families = telemetry_.Collect();
    families.insert(
        families.end(),
        {Gauge("posewire_sessions", "Live sessions.", {Reading(usage.sessions)}),
         Gauge("posewire_characters", "Characters in all sessions.", {Reading(usage.characters)}),
         Gauge("posewire_watchers", "Open watches.", {Reading(usage.watchers)}),
         Gauge("posewire_rigs", "Rigs in the library.", {Reading(usage.library.rigs)}),
         Gauge("posewire_graphs", "Graphs in the library.", {Reading(usage.library.graphs)}),
         Gauge("posewire_memory_bytes", "Memory held, by what holds it.",
               {Reading(usage.library.rig_bytes, {{"kind", "rigs"}}),
                Reading(usage.library.graph_bytes, {{"kind", "graphs"}}),
                Reading(usage.session_bytes, {{"kind", "sessions"}})}),
         Gauge("posewire_checkpoint_age_seconds",
               "The longest that any session's change has waited to be stored.",
               {Seconds(usage.checkpoint_age)}),
         Gauge("posewire_worker_threads", "Threads that run calls.",
               {Reading(engine_.workers().thread_count())}),
         Gauge("posewire_waiting_calls", "Calls and ticks that wait for a thread or a session.",
               {Reading(engine_.workers().waiting_count())}),
         Gauge("posewire_build_info", "Always 1; the labels describe the server.",
               {Reading(1, {{"simd", server.simd()}, {"version", server.version()}})}),
         Gauge("process_resident_memory_bytes", "Resident memory.", {Reading(ResidentBytes())}),
         Counter("posewire_log_entries_dropped_total", "Log entries that were not read in time.",
                 static_cast<double>(DroppedLogEntries())),
         Counter("process_cpu_seconds_total", "User and system processor time.",
                 server.cpu_seconds())});
    return families;
  }

 private:
  const Telemetry& telemetry_;
  Engine& engine_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<MetricsPage>> MetricsPage::Start(const std::string& address,
                                                                const Telemetry& telemetry,
                                                                Engine& engine) {
  auto page = std::make_unique<MetricsPage>();
  try {
    page->exposer_ = std::make_unique<prometheus::Exposer>(address);
  } catch (const std::exception& failure) {
    return Failure(Reason::kCannotListen, "",
                   "cannot listen on " + address + ": " + failure.what());
  }
  const size_t bracket = address.starts_with('[') ? 1 : 0;
  page->host_ = address.substr(bracket, address.rfind(':') - (2 * bracket));
  page->source_ = std::make_shared<Scrape>(telemetry, engine);
  page->exposer_->RegisterCollectable(page->source_);
  return page;
}

MetricsPage::MetricsPage() = default;

MetricsPage::~MetricsPage() {
  if (exposer_ == nullptr) return;
  // The HTTP server notices that it is to stop only at a connection, or after up to 2 s, which a
  // restart would add to every match's pause. Without a thread to spare, it has to be waited out.
  const std::string own_port = std::to_string(port());
  const auto stopped =
      std::async(std::launch::async | std::launch::deferred, [this] { exposer_.reset(); });
  while (stopped.wait_for(std::chrono::milliseconds(10)) == std::future_status::timeout) {
    Knock(host_, own_port);
  }
}

int MetricsPage::port() const { return exposer_->GetListeningPorts().front(); }

}  // namespace posewire
