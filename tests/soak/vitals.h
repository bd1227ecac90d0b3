// What the soaked server holds, and what it says has gone wrong.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "tests/support_server/server_process.h"

namespace posewire::soak {

// Resident megabytes, threads, open descriptors, and the data directory's megabytes.
using Vitals = std::array<double, 4>;

Vitals ReadVitals(const ServerProcess& server);

// Prints the medians of each fifth of the readings. Gives a line for each kind that is clearly
// higher in the last fifth than in the second; the first is the warm-up.
std::vector<std::string> ReportGrowth(const std::vector<Vitals>& readings);

// A line for each gauge that differs between two pages of metrics, of those that count what calls
// and sessions hold.
std::vector<std::string> Leftovers(const std::string& before, const std::string& after);

// A line for each warning or error in its log, and for each failure in its metrics.
std::vector<std::string> Complaints(const ServerProcess& server);

}  // namespace posewire::soak
