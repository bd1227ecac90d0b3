// Measures a match's streamed steps on a server with default settings, while another process floods
// that server with calls that it cancels. It takes about 37 s.
//
// usage: flood-benchmark [--quick]

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "tests/support_server/child_process.h"
#include "tests/support_server/match.h"
#include "tests/support_server/server_process.h"

namespace posewire::test {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kTickRate = 128;

// Each step's round trip in milliseconds, in rising order.
std::vector<double> Play(Client& client, int steps) {
  const v1::StepRequest request = Yaml(
      "{session: match, dt: 0.0078125, commands: {character: 1, set: {speed: 0.5}}, queries: "
      "[{packed_poses: {}}, {raycast: {origin: [0, 1.5, -5], direction: [0, 0, 1]}}]}");
  v1::StepResponse reply;
  std::vector<double> times;
  for (Clock::time_point due = Clock::now(); steps > 0; --steps) {
    std::this_thread::sleep_until(due += std::chrono::nanoseconds(1'000'000'000 / kTickRate));
    const Clock::time_point sent = Clock::now();
    Must(client.Step(request, &reply));
    times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - sent).count());
  }
  std::ranges::sort(times);
  return times;
}

double Percentile(const std::vector<double>& times, size_t percent) {
  return times[times.size() * percent / 100];
}

void Run(bool quick) {
  const ScratchDirectory scratch;
  std::printf("neighbour   p50 ms   p99 ms  most ms  p99 / quiet  reconnections\n");
  double quiet = 0;
  for (const auto& [noise, seconds] :
       std::vector<std::pair<std::string, int>>{{"quiet", 8}, {"flood", 18}, {"resets", 9}}) {
    // A new server has forgotten the last flood.
    const std::unique_ptr<ServerProcess> server = Must(ServerProcess::Start());
    int breaks = 0;
    const std::unique_ptr<Client> client =
        NewRemoteClient(server->address(), {.on_recovery = [&](const Recovery&) { ++breaks; }});
    UploadWalker(*client);
    Match::Create(*client, "match").Step(Walkers(1, 10));
    Match::Create(*client, "noisy").Step(Walkers(1, 2000));

    std::unique_ptr<ChildProcess> neighbour;
    if (noise != "quiet") {
      const std::string port = server->address().substr(server->address().rfind(':') + 1);
      neighbour = std::make_unique<ChildProcess>(
          std::vector<std::string>{NOISY_CLIENT_PROGRAM, port, noise}, std::vector<std::string>(),
          scratch.path() / "log");
    }
    const std::vector<double> times = Play(*client, quick ? kTickRate / 4 : seconds * kTickRate);
    if (neighbour && neighbour->HasEnded()) throw std::runtime_error(neighbour->Log());
    if (!neighbour) quiet = Percentile(times, 99);
    std::printf("%-9s %8.2f %8.2f %8.2f %12.1f %14d\n", noise.c_str(), Percentile(times, 50),
                Percentile(times, 99), times.back(), Percentile(times, 99) / quiet, breaks);
  }
}

}  // namespace
}  // namespace posewire::test

int main(int argc, char** argv) try {
  const bool quick = argc == 2 && std::string(argv[1]) == "--quick";
  if (argc > 1 && !quick) throw std::runtime_error("the arguments are [--quick]");
  posewire::test::Run(quick);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
  return 1;
}
