// The HTTP endpoint that Prometheus scrapes.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace prometheus {
class Collectable;
class Exposer;
}  // namespace prometheus

namespace posewire {

class Engine;
class Telemetry;

// Serves /metrics until it is destroyed. Gauges are read from the engine at each scrape.
class MetricsPage {
 public:
  // `address` is a numeric HOST:PORT. The other two must outlive the page.
  static absl::StatusOr<std::unique_ptr<MetricsPage>> Start(const std::string& address,
                                                            const Telemetry& telemetry,
                                                            Engine& engine);
  MetricsPage();
  ~MetricsPage();

  int port() const;

 private:
  // A numeric host, without brackets.
  std::string host_;
  std::shared_ptr<prometheus::Collectable> source_;
  std::unique_ptr<prometheus::Exposer> exposer_;
};

}  // namespace posewire
