// A server's metrics, as Prometheus reads them.
#pragma once

#include <string>

#include "tests/support_server/server_process.h"

namespace posewire::test {

std::string Scrape(const std::string& address);
inline std::string Scrape(const ServerProcess& server) { return Scrape(server.metrics_address()); }

// -1 if the page has no such series.
double Sample(const std::string& page, const std::string& series);

}  // namespace posewire::test
