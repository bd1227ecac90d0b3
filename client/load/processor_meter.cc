#include "client/load/processor_meter.h"

#include <ctime>
#include <utility>

namespace posewire::load {

ProcessorMeter::Reading ProcessorMeter::Read() {
  totals_.time = Clock::now();
  totals_.client_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  const absl::StatusOr<v1::ServerInfo> info = server_.GetServerInfo();
  if (!info.ok()) return totals_;
  const auto [last, first_answer] =
      seconds_by_instance_.try_emplace(info->instance(), info->cpu_seconds());
  if (!first_answer) {
    totals_.server_seconds +=
        info->cpu_seconds() - std::exchange(last->second, info->cpu_seconds());
    ++totals_.server_answers;
  }
  return totals_;
}

}  // namespace posewire::load
