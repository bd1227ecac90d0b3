// Measures a server's CPU time for each tick of 200 busy characters at 60 Hz: with no watcher, and
// with 200 identical ones, each on its own connection.
//
// usage: watcher-benchmark [--quick] [ASSET]

#include <atomic>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <latch>
#include <thread>

#include "client/load/script.h"
#include "posewire/client.h"
#include "tests/bench/support/harness.h"
#include "tests/support_server/server_process.h"

namespace posewire::bench {
namespace {

constexpr int kRate = 60;
constexpr char kSession[] = "match";

// Of all its threads, in the kernel too.
double CpuSeconds(const ServerProcess& server) {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(server.pid(), &clock) != 0 || clock_gettime(clock, &time) != 0) {
    throw std::runtime_error("the server's CPU clock cannot be read");
  }
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

void CreateMatch(Client& client, const load::Script& script) {
  v1::CreateRigRequest rig;
  *rig.mutable_rig() = script.rig();
  v1::CreateGraphRequest graph;
  *graph.mutable_graph() = script.graph();
  graph.set_rig(Checked(client.UploadRig(rig)).id());
  v1::CreateSessionRequest session;
  session.set_name(kSession);
  session.set_graph(Checked(client.UploadGraph(graph)).id());
  Checked(client.CreateSession(session));
}

struct Cost {
  double cpu_ms = 0;    // For each tick.
  double messages = 0;  // For each watcher and tick.
};

Cost Measure(const load::Script& script, int watchers, const v1::WatchRequest& watch, int ticks) {
  const std::unique_ptr<ServerProcess> server = Checked(ServerProcess::Start());
  const std::unique_ptr<Client> game = NewRemoteClient(server->address());
  CreateMatch(*game, script);
  v1::StepResponse reply;
  v1::StepRequest step = script.Opening();
  step.set_session(kSession);
  Check(game->Step(step, &reply));

  std::atomic<int> messages = 0;
  std::latch watching(watchers);
  std::vector<std::jthread> readers(watchers);
  for (std::jthread& reader : readers) {
    reader = std::jthread([&] {
      const std::unique_ptr<Client> client = NewRemoteClient(server->address());
      const std::unique_ptr<WatchStream> stream = client->Watch(watch);
      v1::WatchResponse update;
      bool more = stream->Next(&update).value_or(false);
      watching.count_down();
      for (; more; ++messages) more = stream->Next(&update).value_or(false);
    });
  }
  watching.wait();

  step = script.Tick();
  step.set_session(kSession);
  auto due = std::chrono::steady_clock::now();
  const double start = CpuSeconds(*server);
  for (int tick = 2; tick < ticks + 2; ++tick) {
    script.Vary(tick, step);
    v1::StepRequest commands = step;
    commands.clear_queries();
    Check(game->Step(commands, &reply));
    std::this_thread::sleep_until(due += std::chrono::nanoseconds(1'000'000'000 / kRate));
  }
  const Cost cost = {1e3 * (CpuSeconds(*server) - start) / ticks,
                     static_cast<double>(messages) / std::max(watchers, 1) / ticks};
  v1::DeleteSessionRequest end;
  end.set_session(kSession);
  Check(game->DeleteSession(end));
  return cost;
}

void Run(const Setting& setting) {
  const int count = setting.Sized(200);
  const int ticks = setting.Sized(300);
  const load::Script script = Checked(load::Script::Match(setting.asset, count, kRate));
  std::printf("watchers                 CPU ms a tick   times none   messages a tick\n");
  const Cost none = Measure(script, 0, {}, ticks);
  std::printf("%-24s %13.2f\n", "none", none.cpu_ms);
  for (const bool packets : {true, false}) {
    for (const int rate : {kRate, 20}) {
      v1::WatchRequest watch;
      watch.set_session(kSession);
      watch.set_rate(rate < kRate ? rate : 0);
      if (packets) watch.mutable_packets()->set_everyone(true);
      const Cost cost = Measure(script, count, watch, ticks);
      std::printf("%3d on %-7s at %2d Hz %14.2f %12.1f %17.2f\n", count,
                  packets ? "packets" : "poses", rate, cost.cpu_ms, cost.cpu_ms / none.cpu_ms,
                  cost.messages);
    }
  }
}

}  // namespace
}  // namespace posewire::bench

int main(int argc, char** argv) {
  return posewire::bench::BenchmarkMain(argc, argv, posewire::bench::Run);
}
