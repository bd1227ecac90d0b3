// Measures a step streamed to posewire-server against the same step in this process, and against
// bare gRPC echoes of the same sizes.
//
// usage: wire-benchmark [--quick] [ASSET]

#include <algorithm>
#include <cstdio>

#include "absl/synchronization/mutex.h"
#include "client/load/scripted_session.h"
#include "tests/bench/support/harness.h"
#include "tests/bench/wire/echo.h"
#include "tests/support_server/server_process.h"

namespace posewire::bench {
namespace {

// A session whose history is full.
class WarmSession {
 public:
  WarmSession(const load::Script& script, std::unique_ptr<Client> client)
      : client_(std::move(client)), content_(script, *client_), session_(content_, *client_) {
    Check(session_.Open());
    for (int tick = 0; tick < 2 * script.rate(); ++tick) TimeStep();
  }

  double TimeStep() {
    session_.Prepare();
    return WallSeconds([this] { Check(session_.Step()); });
  }

  const load::ScriptedSession& session() const { return session_; }

 private:
  std::unique_ptr<Client> client_;
  load::Content content_;
  load::ScriptedSession session_;
};

struct Echoes {
  EchoServer blocking{EchoStyle::kBlocking};
  EchoServer callback{EchoStyle::kCallback};
};

void Compare(const char* name, const load::Script& script, const std::string& server,
             const Echoes& echoes, int round_count) {
  WarmSession streamed(script, NewRemoteClient(server));
  WarmSession local(script, NewInProcessClient());
  const size_t request_size = streamed.session().request().ByteSizeLong();
  const size_t reply_size = streamed.session().reply().ByteSizeLong();
  EchoStream blocking(echoes.blocking, request_size, reply_size);
  EchoStream callback(echoes.callback, request_size, reply_size);

  // The last trial is an echo that takes as long as a step. It shows what waking a caller costs
  // once it has slept that long, which a prompt echo is spared.
  double recent_step = local.TimeStep();
  const auto step_locally = [&] {
    const double seconds = local.TimeStep();
    recent_step += (seconds - recent_step) / 8;
    return seconds;
  };
  enum : uint8_t { kStreamed, kLocal, kBlocking, kCallback, kBusy };
  const std::vector<Round> rounds =
      Interleave({[&] { return streamed.TimeStep(); }, step_locally,
                  [&] { return WallSeconds([&] { blocking.RoundTrip(); }); },
                  [&] { return WallSeconds([&] { callback.RoundTrip(); }); },
                  [&] { return WallSeconds([&] { callback.RoundTrip(recent_step); }); }},
                 round_count);
  const size_t echo =
      MedianOf(rounds, kBlocking) < MedianOf(rounds, kCallback) ? kBlocking : kCallback;
  std::printf("%-6s %10d %8zu %8zu", name, script.characters(), request_size, reply_size);
  for (const size_t trial : {kStreamed, kLocal, kBlocking, kCallback, kBusy}) {
    std::printf(" %10.1f", 1e6 * MedianOf(rounds, trial));
  }
  std::printf(
      " %7.2f %14.2f\n", MedianOf(rounds, [&](const Round& r) { return r[kStreamed] / r[echo]; }),
      MedianOf(rounds, [&](const Round& r) { return r[kStreamed] / (r[kLocal] + r[echo]); }));
}

void Run(const Setting& setting) {
  const Echoes echoes;
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  const std::unique_ptr<ServerProcess> server = Checked(ServerProcess::Start());
  std::printf(
      "Sizes are in bytes and times in microseconds. The ratios take the faster echo.\n"
      "       characters  request    reply   streamed in process   blocking   callback"
      "  busy echo  / echo / (step + echo)\n");
  Compare("match", Checked(load::Script::Match(setting.asset, 10, 128)), server->address(), echoes,
          setting.rounds());
  Compare("crowd", Checked(load::Script::Crowd(setting.asset.rig, setting.Sized(1000), 60)),
          server->address(), echoes, setting.rounds());
}

}  // namespace
}  // namespace posewire::bench

int main(int argc, char** argv) {
  return posewire::bench::BenchmarkMain(argc, argv, posewire::bench::Run);
}
