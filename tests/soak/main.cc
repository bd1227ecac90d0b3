// Keeps a real server busy with sessions that come and go, and checks that it makes no error, that
// every hash is a replay's, and that what it holds stays flat. docs/development.md has the method.
//
// usage: soak MINUTES [SERVER-PROGRAM]

#include <algorithm>
#include <cmath>
#include <csignal>
#include <ctime>
#include <future>
#include <iostream>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "client/demo/demo.h"
#include "client/load/demo_asset.h"
#include "tests/soak/audience.h"
#include "tests/soak/bout.h"
#include "tests/soak/vitals.h"
#include "tests/support_server/match.h"
#include "tests/support_server/metrics.h"

namespace posewire::soak {
namespace {

using Seconds = std::chrono::duration<double>;
using Faults = std::vector<std::string>;

// Each plays one bout after another.
constexpr auto kTroupes = std::to_array<Cast>({{10, 20}, {10, 20}, {10, 30}, {300, 5}});
constexpr Seconds kLongestBout{12};
// A shorter run is mostly warm-up.
constexpr Seconds kShortestToJudge{300};
constexpr int kReadings = 200;

void Furnish(Venue& venue) {
  v1::CreateRigRequest request;
  *request.mutable_rig() = test::Must(load::ImportDemoCharacter()).rig;
  venue.rig = test::Must(NewRemoteClient(venue.address)->UploadRig(request, nullptr)).id();
  for (const DemoFile& file : DemoFiles()) {
    if (file.name == kDemoGraphName) test::ParseRequestYaml(file.contents, &venue.graph);
  }
}

// Stops early at the first failure.
std::vector<Vitals> PlayFor(Seconds length, Venue& venue, const ServerProcess& server) {
  std::atomic<uint64_t> bouts = 0;
  std::atomic<bool> over = false;
  std::vector<std::future<void>> troupes;
  troupes.reserve(kTroupes.size());
  const absl::Cleanup stop = [&] { over = true; };
  for (const Cast& cast : kTroupes) {
    troupes.push_back(std::async(std::launch::async, [&] {
      const absl::Cleanup stop_the_others = [&] { over = true; };
      while (!over) PlayBout(venue, bouts++, cast);
    }));
  }
  std::vector<Vitals> readings;
  while (readings.size() < kReadings && !over) {
    std::this_thread::sleep_for(length / kReadings);
    readings.push_back(ReadVitals(server));
  }
  over = true;
  for (std::future<void>& troupe : troupes) troupe.get();
  return readings;
}

void PrintTally(const Tally& tally, const std::string& metrics, Seconds length) {
  std::cout << absl::StrFormat(
      "%d sessions, %d of them left to expire; %d graphs; %d watches\n"
      "%d steps and %d ticks of the server's clock, all replayed; %d events; %d hits\n"
      "The server took %.0f%% of a core, and this program %.0f%%\n",
      tally.sessions.load(), tally.abandoned.load(), tally.graphs.load(), tally.watches.load(),
      tally.steps.load(), tally.clock_ticks.load(), tally.events.load(), tally.hits.load(),
      100 * test::Sample(metrics, "process_cpu_seconds_total") / length.count(),
      100 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC / length.count());
}

Faults Soak(Seconds length, const std::string& program) {
  const auto server = test::Must(ServerProcess::Start({"--session-expiry", "5"}, {}, program));
  Venue venue{.address = server->address(), .bout_length = std::min(length / 2, kLongestBout)};
  Furnish(venue);
  std::string before;
  test::Eventually(
      [&] { return test::Sample(before = test::Scrape(*server), "posewire_open_calls") == 0; });

  const std::vector<Vitals> readings = PlayFor(length, venue, *server);
  PrintTally(venue.tally, test::Scrape(*server), length);
  Faults faults = ReportGrowth(readings);
  if (length < kShortestToJudge) faults.clear();

  Faults leftovers;
  test::Eventually([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    return (leftovers = Leftovers(before, test::Scrape(*server))).empty();
  });
  for (const Faults& more : {leftovers, Complaints(*server)}) {
    faults.insert(faults.end(), more.begin(), more.end());
  }
  server->Signal(SIGTERM);
  if (server->Wait() != 0) faults.emplace_back("the server did not stop cleanly");
  return faults;
}

int Run(const std::vector<std::string>& arguments) {
  if (arguments.size() == 3 && arguments[0] == kVanisherFlag) {
    WatchUntilKilled(arguments[1], arguments[2]);
    return 0;
  }
  double minutes = 0;
  if (arguments.empty() || arguments.size() > 2 || !absl::SimpleAtod(arguments[0], &minutes) ||
      !std::isnormal(minutes) || minutes < 0) {
    std::cerr << "usage: soak MINUTES [SERVER-PROGRAM]\n";
    return 2;
  }
  const Seconds length(60 * minutes);
  const Faults faults = Soak(length, arguments.size() == 2 ? arguments[1] : "");
  for (const std::string& fault : faults) std::cerr << "error: " << fault << '\n';
  if (!faults.empty()) return 1;
  std::cout << (length < kShortestToJudge ? "Passed, but too short to judge growth\n" : "Passed\n");
  return 0;
}

}  // namespace
}  // namespace posewire::soak

int main(int argc, char** argv) try {
  return posewire::soak::Run({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
