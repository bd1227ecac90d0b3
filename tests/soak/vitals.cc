#include "tests/soak/vitals.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <span>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "tests/support_server/metrics.h"

namespace posewire::soak {
namespace {

namespace fs = std::filesystem;

struct Vital {
  const char* name;
  // The share by which it may rise. Sessions come and go, so none is constant.
  double slack;
};

constexpr std::array<Vital, std::tuple_size_v<Vitals>> kVitals = {{{"Resident memory, MB", 0.1},
                                                                   {"Threads", 0.2},
                                                                   {"Open descriptors", 0.2},
                                                                   {"Data directory, MB", 0.2}}};

double CountEntries(const fs::path& directory) {
  return static_cast<double>(
      std::distance(fs::directory_iterator(directory), fs::directory_iterator()));
}

double MegabytesUnder(const fs::path& directory) {
  uintmax_t bytes = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(directory)) {
    std::error_code not_a_file;
    if (const uintmax_t size = entry.file_size(not_a_file); !not_a_file) bytes += size;
  }
  return static_cast<double>(bytes) / 1e6;
}

double MedianOf(std::span<const Vitals> readings, size_t vital) {
  std::vector<double> values;
  for (const Vitals& reading : readings) values.push_back(reading[vital]);
  std::ranges::sort(values);
  return values[values.size() / 2];
}

bool CountsAFailure(const std::string& metric) {
  const std::string name = metric.substr(0, metric.find_first_of("{ "));
  const bool of_failures = name.ends_with("_errors_total") || name.ends_with("_failures_total") ||
                           name.ends_with("_faults_total") || name.ends_with("_refusals_total");
  // That is how a watcher leaves.
  const bool left = absl::StrContains(metric, R"({code="CANCELLED",method="Watch"})");
  return of_failures && !left && !metric.ends_with(" 0");
}

}  // namespace

Vitals ReadVitals(const ServerProcess& server) {
  const fs::path process = absl::StrCat("/proc/", server.pid());
  double virtual_pages = 0;
  double resident_pages = 0;
  std::ifstream(process / "statm") >> virtual_pages >> resident_pages;
  return {resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6,
          CountEntries(process / "task"), CountEntries(process / "fd"),
          MegabytesUnder(server.data_dir())};
}

std::vector<std::string> ReportGrowth(const std::vector<Vitals>& readings) {
  constexpr size_t kParts = 5;
  const size_t part_size = readings.size() / kParts;
  std::vector<std::string> growth;
  std::cout << "Medians of each fifth of the run:\n";
  for (size_t vital = 0; vital < kVitals.size(); ++vital) {
    std::cout << absl::StrFormat("  %-20s", kVitals[vital].name);
    std::array<double, kParts> medians{};
    for (size_t part = 0; part < kParts; ++part) {
      medians[part] = MedianOf(std::span(readings).subspan(part * part_size, part_size), vital);
      std::cout << absl::StrFormat(" %7.1f", medians[part]);
    }
    std::cout << '\n';
    if (medians.back() > medians[1] * (1 + kVitals[vital].slack)) {
      growth.push_back(absl::StrCat("not flat: ", kVitals[vital].name));
    }
  }
  return growth;
}

std::vector<std::string> Leftovers(const std::string& before, const std::string& after) {
  std::vector<std::string> leftovers;
  for (const char* gauge :
       {"posewire_sessions", "posewire_watchers", "posewire_graphs", "posewire_open_calls",
        "posewire_waiting_calls", "posewire_buffered_bytes", "posewire_reserved_memory_bytes"}) {
    const double was = test::Sample(before, gauge);
    const double is = test::Sample(after, gauge);
    if (is < 0 || is != was)
      leftovers.push_back(absl::StrCat(gauge, " was ", was, ", and is ", is));
  }
  return leftovers;
}

std::vector<std::string> Complaints(const ServerProcess& server) {
  std::vector<std::string> log = absl::StrSplit(server.Log(), '\n', absl::SkipEmpty());
  std::erase_if(
      log, [](const std::string& entry) { return absl::StrContains(entry, R"("level":"info")"); });
  std::vector<std::string> metrics = absl::StrSplit(test::Scrape(server), '\n');
  std::erase_if(metrics, std::not_fn(CountsAFailure));
  log.insert(log.end(), metrics.begin(), metrics.end());
  return log;
}

}  // namespace posewire::soak
