// Measures a server's CPU time for each tick of 200 busy characters at 60 Hz: with no watcher, and
// with 200 identical ones. The server has one core, and its clients another.
//
// usage: watcher-benchmark [--quick] [ASSET]

#include <sched.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <latch>
#include <thread>
#include <tuple>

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

// Holds the calling thread, and the threads and processes that it starts, to one of `allowed`.
void UseCore(const cpu_set_t& allowed, int rank) {
  cpu_set_t one;
  CPU_ZERO(&one);
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &allowed) && rank-- == 0) CPU_SET(core, &one);
  }
  // Without that core, they all share the first.
  std::ignore = sched_setaffinity(0, sizeof(one), &one);
}

std::unique_ptr<ServerProcess> StartServerApart() {
  static const cpu_set_t kAllowed = [] {
    cpu_set_t cores{};
    std::ignore = sched_getaffinity(0, sizeof(cores), &cores);
    return cores;
  }();
  UseCore(kAllowed, 0);
  std::unique_ptr<ServerProcess> server = Checked(ServerProcess::Start());
  UseCore(kAllowed, 1);
  return server;
}

struct Audience {
  bool packets;
  int rate;
  bool share_connection;
};

struct Cost {
  double cpu_ms = 0;    // For each tick.
  double messages = 0;  // For each watcher and tick.
};

Cost Measure(const load::Script& script, int watchers, const Audience& audience, int ticks) {
  const std::unique_ptr<ServerProcess> server = StartServerApart();
  const std::unique_ptr<Client> game = NewRemoteClient(server->address());
  CreateMatch(*game, script);
  v1::StepResponse reply;
  v1::StepRequest step = script.Opening();
  step.set_session(kSession);
  Check(game->Step(step, &reply));

  v1::WatchRequest watch;
  watch.set_session(kSession);
  watch.set_rate(audience.rate < kRate ? audience.rate : 0);
  if (audience.packets) watch.mutable_packets()->set_everyone(true);
  const std::shared_ptr<Client> shared = NewRemoteClient(server->address());
  std::atomic<int> messages = 0;
  std::latch watching(watchers);
  std::vector<std::jthread> readers(watchers);
  for (std::jthread& reader : readers) {
    reader = std::jthread([&] {
      const std::shared_ptr<Client> client =
          audience.share_connection ? shared : NewRemoteClient(server->address());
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
  std::printf("watchers on    Hz  connections  CPU ms a tick  times none  messages a tick\n");
  const Cost none = Measure(script, 0, {}, ticks);
  std::printf("none %39.2f\n", none.cpu_ms);
  for (const Audience& audience : {Audience{true, kRate, true}, Audience{true, kRate, false},
                                   Audience{true, 20, false}, Audience{false, kRate, false}}) {
    const Cost cost = Measure(script, count, audience, ticks);
    std::printf("%-13s %3d %12d %14.2f %11.1f %16.2f\n", audience.packets ? "packets" : "poses",
                audience.rate, audience.share_connection ? 1 : count, cost.cpu_ms,
                cost.cpu_ms / none.cpu_ms, cost.messages);
  }
}

}  // namespace
}  // namespace posewire::bench

int main(int argc, char** argv) {
  return posewire::bench::BenchmarkMain(argc, argv, posewire::bench::Run);
}
