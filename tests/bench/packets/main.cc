// Measures the size of pose packets for 16 busy characters at 60 Hz, and the time to write and
// apply them.
//
// usage: packet-benchmark [--quick] [ASSET]

#include <array>
#include <cmath>
#include <cstdio>
#include <numbers>

#include "absl/strings/str_format.h"
#include "client/demo/demo.h"
#include "client/load/demo_asset.h"
#include "client/load/script.h"
#include "client/text/parse.h"
#include "core/compiler/graph/compile.h"
#include "core/messages/session/message_session.h"
#include "core/runtime/packet/replica.h"
#include "tests/bench/support/harness.h"

namespace posewire::bench {
namespace {

constexpr int kCharacters = 16;
constexpr double kRate = 60;

using StepFor = std::function<v1::StepRequest(uint64_t tick)>;

// One client, and how it is served.
struct Feed {
  const char* name;
  int baseline_age;  // In ticks; 0 for none.
  int period;        // Ticks from one packet to the next.
  bool events;
};

constexpr std::array<Feed, 5> kFeeds = {{{"baseline 1 tick old", 1, 1, false},
                                         {"baseline 6 ticks old", 6, 1, false},
                                         {"no baseline", 0, 1, false},
                                         {"20 Hz, every tick since 3", 3, 3, false},
                                         {"the same, with events", 3, 3, true}}};

void Measure(const char* name, const v1::Rig& rig, const v1::Graph& source, const StepFor& step_for,
             const Feed& feed, int ticks) {
  const GraphHandle graph = Checked(CompileGraph(source, *Checked(Rig::Load(rig, "rig")), "graph"));
  const std::unique_ptr<MessageSession> session = Checked(MessageSession::Create(graph, {}));
  const auto own_graph = [&](const std::string&) -> absl::StatusOr<GraphHandle> { return graph; };
  Replica replica(kSecond);
  replica.AddGraph(graph);
  Queries queries;
  v1::PosePacketQuery& query = *queries.Add()->mutable_pose_packet();
  query.set_everyone(true);
  query.set_every_tick(feed.period > 1);
  query.set_events(feed.events);

  v1::StepResponse reply;
  QueryResults results;
  double bytes = 0;
  double writing = 0;
  double applying = 0;
  const int warm = static_cast<int>(kRate);
  for (int tick = 1; tick <= warm + ticks; ++tick) {
    Check(session->Step(step_for(tick), own_graph, &reply));
    if (tick % feed.period != 0) continue;
    if (feed.baseline_age > 0 && tick > feed.baseline_age) {
      query.set_baseline_tick(tick - feed.baseline_age);
    }
    const double wrote = WallSeconds([&] { Check(session->Query(queries, &results)); });
    const std::string& packet = results[0].pose_packet().data();
    const double applied = WallSeconds([&] {
      const Result<Replica::Applied> result = replica.Apply(packet);
      if (!result.ok() || !result->complete) throw std::runtime_error("a packet was not applied");
    });
    if (tick <= warm) continue;
    bytes += static_cast<double>(packet.size());
    writing += wrote;
    applying += applied;
  }
  const double records = static_cast<double>(ticks) * kCharacters;
  std::printf("%-9s %-26s %7.1f %9.0f %9.0f\n", name, feed.name, bytes / records,
              1e9 * writing / records, 1e9 * applying / records);
}

// The demo's swordsmen, who never hold still: each changes its speed, heading and aim at every
// tick, attacks every 2 s, flinches every 3 s and jumps every 5 s.
v1::StepRequest FightersStep(uint64_t tick) {
  std::string commands;
  for (int id = 1; id <= kCharacters; ++id) {
    const auto add = [&](const std::string& command) {
      absl::StrAppendFormat(&commands, "{character: %d, %s},", id, command);
    };
    const uint64_t own_tick = tick + static_cast<uint64_t>(300 * Scatter(id, 0));
    const auto wave = [&](int which, double period) {
      return std::sin(2 * std::numbers::pi *
                      (Scatter(id, which) + static_cast<double>(tick) / kRate / period));
    };
    if (tick == 1) {
      add("spawn: {apply_root_motion: true}");
      add(absl::StrFormat("move: {position: [%f, 0, %f]}", 40 * Scatter(id, 1) - 20,
                          40 * Scatter(id, 2) - 20));
      add("set_mask_weight: {node: layers, weight: 1}");
    }
    const double half_heading = std::numbers::pi * Scatter(id, 3) + wave(4, 6);
    add(absl::StrFormat("move: {rotation: [0, %.9f, 0, %.9f]}", std::sin(half_heading),
                        std::cos(half_heading)));
    add(absl::StrFormat("set: {speed: %.9f, aim_yaw: %.9f, aim_pitch: %.9f, jump: %s}",
                        2.2 + 2.2 * wave(5, 4), 50 * wave(6, 3), 30 * wave(7, 5),
                        own_tick % 300 == 0 ? "true" : "false"));
    if (own_tick % 120 == 30) add("play_montage: {name: attack}");
    if (own_tick % 180 == 100) add("play_montage: {name: flinch}");
  }
  auto step = Checked(text::Parse<v1::StepRequest>("commands: [" + commands + "]"));
  step.set_dt(1 / kRate);
  return step;
}

void Run(const Setting& setting) {
  const int ticks = setting.Sized(600);
  std::printf("For each character and tick:           bytes  write ns  apply ns\n");

  const load::Script script = Checked(load::Script::Match(setting.asset, kCharacters, kRate));
  const auto match_step = [&](uint64_t tick) {
    if (tick == 1) return script.Opening();
    v1::StepRequest step = script.Tick();
    script.Vary(tick, step);
    step.clear_queries();
    return step;
  };
  for (const Feed& feed : kFeeds) {
    Measure("match", script.rig(), script.graph(), match_step, feed, ticks);
  }

  const v1::Rig hero = Checked(load::ImportDemoCharacter()).rig;
  const std::vector<DemoFile> files = DemoFiles();
  const auto graph = Checked(
      text::Parse<v1::Graph>(std::ranges::find(files, kDemoGraphName, &DemoFile::name)->contents));
  std::vector<v1::StepRequest> steps;
  const auto fighters_step = [&](uint64_t tick) {
    while (steps.size() < tick) steps.push_back(FightersStep(steps.size() + 1));
    return steps[tick - 1];
  };
  for (const Feed& feed : kFeeds) Measure("fighters", hero, graph, fighters_step, feed, ticks);
}

}  // namespace
}  // namespace posewire::bench

int main(int argc, char** argv) {
  return posewire::bench::BenchmarkMain(argc, argv, posewire::bench::Run);
}
