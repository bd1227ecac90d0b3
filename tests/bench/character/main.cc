// Measures a whole character for a game, the graph of the demo's tour, with its warping and IK.
//
// usage: character-benchmark [--quick]

#include <cmath>
#include <cstdio>
#include <numbers>

#include "client/bench/crowd.h"
#include "client/demo/demo.h"
#include "client/load/script.h"
#include "client/scenario/file/scenario_file.h"
#include "core/base/messages.h"
#include "core/compiler/graph/compile.h"
#include "tests/bench/support/harness.h"
#include "tests/support_engine/scratch.h"

namespace posewire::bench {
namespace {

// Each character goes round a routine of this many ticks, from a start of its own. It walks and
// strafes on uneven ground, brakes, vaults onto a ledge, and stands with the sword in both hands.
constexpr uint64_t kRoutineTicks = 600;
constexpr uint64_t kBrakingTick = 300;
constexpr uint64_t kStandingTick = 330;
constexpr uint64_t kVaultTick = 360;
constexpr uint64_t kGripTick = 450;

class Players {
 public:
  Players(const GraphHandle& graph, int count, bool poses)
      : session_(Checked(MessageSession::Create(graph, {}))), count_(count), poses_(poses) {
    for (uint64_t tick = 0; tick < kRoutineTicks; ++tick) TimeStep();
  }

  double TimeStep() {
    request_.Clear();
    request_.set_dt(kTickSeconds);
    for (int id = 1; id <= count_; ++id) AddCommands(id);
    if (poses_) request_.add_queries()->mutable_packed_poses();
    const auto own_graph = [&](const std::string&) -> absl::StatusOr<GraphHandle> {
      return session_->graph();
    };
    const double seconds =
        WallSeconds([&] { Check(session_->Step(request_, own_graph, &reply_)); });
    Check(load::CheckOutcome(reply_));
    return seconds;
  }

 private:
  v1::Command& AddCommand(int id) {
    v1::Command& command = *request_.add_commands();
    command.set_character(id);
    return command;
  }

  void AddCommands(int id) {
    if (session_->tick() == 0) AddCommand(id).mutable_spawn()->set_apply_root_motion(true);
    const uint64_t tick = (session_->tick() + id * kRoutineTicks / count_) % kRoutineTicks;
    const auto wave = [&](double ticks) {
      return std::sin(2 * std::numbers::pi * static_cast<double>(tick) / ticks);
    };
    const bool braking = tick >= kBrakingTick && tick < kStandingTick;
    v1::SetParameters& set = *AddCommand(id).mutable_set();
    const auto put = [&set](const char* name, double number) {
      v1::ParameterValue& value = *set.add_parameters();
      value.set_name(name);
      value.set_number(number);
    };
    put("speed", tick < kStandingTick ? 1.3 + 0.3 * wave(130) : 0);
    put("direction", 60 * wave(200));
    put("to_stop", braking ? 0.02 * static_cast<double>(kStandingTick - tick) : -1);
    put("ground_left", 0.1 * wave(50));
    put("ground_right", 0.1 * wave(70));
    put("two_handed", tick >= kGripTick ? 1 : 0);
    if (tick != kVaultTick) return;
    Write(Vec3{}, AddCommand(id).mutable_move()->mutable_position());
    v1::SetWarpTarget& ledge = *AddCommand(id).mutable_set_warp_target();
    ledge.set_name("ledge");
    Write(Vec3{0, 0, 1.5}, ledge.mutable_position());
    AddCommand(id).mutable_play_montage()->set_name("vault");
  }

  std::unique_ptr<MessageSession> session_;
  int count_;
  bool poses_;
  v1::StepRequest request_;
  v1::StepResponse reply_;
};

void Run(const Setting& setting) {
  const ScratchDirectory folder;
  std::filesystem::create_directory(folder.path() / "tour");
  for (const DemoFile& file : DemoFiles())
    test::WriteFile(folder.path() / file.name, file.contents);
  for (const DemoFile& file : TourFiles()) {
    test::WriteFile(folder.path() / "tour" / file.name, file.contents);
  }
  const ScenarioFile tour = ReadScenario(folder.path() / "tour" / "tour.yaml");
  const GraphFile& hero = tour.graphs.at(0);
  const v1::Rig rig = Checked(ImportAssets(hero.assets, ImportOptionsOf(tour, hero))).rig;
  const GraphHandle graph =
      Checked(CompileGraph(hero.graph, *Checked(Rig::Load(rig, "rig")), "graph"));

  std::printf("%zu nodes; ns a character\ncharacters     update  with poses    layered\n",
              graph->nodes.size());
  for (const int count : {10, setting.Sized(1000)}) {
    Players updated(graph, count, /*poses=*/false);
    Players posed(graph, count, /*poses=*/true);
    const std::unique_ptr<Crowd> layered =
        Checked(Crowd::Start(rig, Checked(MakeWorkload(rig, WorkloadKind::kLayered)), count));
    const std::vector<Round> rounds =
        Interleave({[&] { return updated.TimeStep(); }, [&] { return posed.TimeStep(); },
                    [&] { return WallSeconds([&] { Check(layered->Step()); }); }},
                   setting.rounds());
    std::printf("%10d %10.0f %11.0f %10.0f\n", count, 1e9 * MedianOf(rounds, 0) / count,
                1e9 * MedianOf(rounds, 1) / count, 1e9 * MedianOf(rounds, 2) / count);
  }
}

}  // namespace
}  // namespace posewire::bench

int main(int argc, char** argv) {
  return posewire::bench::BenchmarkMain(argc, argv, posewire::bench::Run);
}
