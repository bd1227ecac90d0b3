// The long scenario's steps.

#include <stdexcept>

#include "absl/strings/str_cat.h"
#include "core/runtime/base/hash.h"
#include "tests/determinism/scenario/long_scenario.h"
#include "tests/support/random.h"
#include "tests/support/stage.h"

namespace posewire::test {
namespace {

constexpr int kSteps = 600;
constexpr int kCharacters = 19;

// Whole hundredths, so that the text is exact.
std::string Hundredths(Random& random, int low, int high) {
  return absl::StrCat(random.Int(low, high), "e-2");
}

std::string SomeCommand(Random& random) {
  const Strings numbers = {Hundredths(random, 0, 350),
                           Hundredths(random, -100, 100),
                           Hundredths(random, 0, 100),
                           std::to_string(random.Int(0, 2)),
                           kLongScenarioGraphIds[random.Int(0, 1)],
                           std::to_string(random.Int(-400, 400))};
  return Fill(
      random.Pick({"set: {speed: $0, side: $1}",
                   "set: {speed: $0, stance: $3}",
                   "set: {goal: [$1, $0, $2], down: false}",
                   "set: {jump: true, down: false}",
                   "set: {down: true}",
                   "move: {position: [$1, 0, $2], rotation: [0, $1, 0, 1]}",
                   "move: {position: [$2, 0, $1], teleport: true}",
                   "play_montage: {name: swing}",
                   "play_montage: {name: jolt}",
                   "stop_montage: {name: swing}",
                   "set_mask_weight: {node: layers, mask: 0, weight: $2, blend_time: 0.3}",
                   "set_lod: {name: far}",
                   "set_lod: {name: full}",
                   "take_pose_snapshot: {name: fallen}",
                   "swap_graph: {graph: '$4'}",
                   "swap_graph: {graph: '$4', blend_time: $2}",
                   "set: {bearing: $5}",
                   "set_warp_target: {name: mark, position: [$1, $2, $0], rotation: [0, $1, 0, 1]}",
                   "set_warp_target: {name: mark, position: [0, 0, $1], relative_to: 3}",
                   "play_montage: {name: lunge, start_time: 0.05}"}),
      numbers);
}

std::string CommandsAt(int step, Random& random) {
  std::string commands;
  const auto add = [&](int character, const std::string& command) {
    absl::StrAppend(&commands, "{character: ", character, ", ", command, "},");
  };
  for (int character = 1; step == 0 && character <= kCharacters; ++character) {
    add(character, character % 2 == 0 ? "spawn: {apply_root_motion: true}" : "spawn: {}");
  }
  const int chosen = random.Int(1, kCharacters);
  if (step % 50 == 49) {
    add(chosen, "despawn: {}");
    add(chosen, "spawn: {local_human_player: true, scale: 1.25, seed: 5}");
  } else if (step % 20 == 7) {
    add(chosen, "play_montage: {name: swing, rate: 0.8}");
    add(chosen, "set_next_section: {montage: swing, section: hold, next: end}");
    add(chosen, "jump_to_section: {montage: swing, section: hold}");
    add(chosen, "set_montage_rate: {name: swing, rate: 0.5}");
  }
  for (int i = 0; i < 3; ++i) {
    const int character = random.Int(1, kCharacters);
    add(character, SomeCommand(random));
  }
  return commands;
}

std::string QueriesAt(uint64_t tick, Random& random) {
  const Strings parts = {absl::StrCat(tick - 2, ".", random.Int(0, 3) * 25),
                         std::to_string(random.Int(1, kCharacters)), Hundredths(random, -50, 50),
                         random.Pick({"local", "model", "world"}),
                         random.Pick({"floats", "rigid_floats", "matrices", "quantized"})};
  return Fill(
      R"({packed_poses: {space: $3, encoding: $4}}, {pose: {character: $1, space: $3, tick: $0}},
      {curves: {character: $1, tick: $0}}, {sockets: {character: $1, space: world}},
      {hitboxes: {characters: $1, tick: $0}},
      {raycast: {origin: [$2, 1.5, -4], direction: [0, 0, 1], tick: $0}},
      {sphere_sweep: {origin: [-4, 1.4, $2], direction: [1, 0, 0], radius: 0.2, ignore: {tags: limb}}},
      {overlap: {center: [$2, 1, 0], radius: 0.5}}, {melee_sweep: {character: $1, socket: blade}},
      {melee_sweep: {character: $1, socket: blade, rewind_ticks: 1, platform: 4}})",
      parts);
}

// What a player's machine is sent: a pose packet with each batch of queries, and now and then the
// state of character 1, which character 2 is later given.
class ClientTraffic {
 public:
  void AddTo(int step, v1::StepRequest& request) const {
    const auto add_swap = [&](int character) -> v1::Command& {
      v1::Command& swap = *request.add_commands();
      swap.set_character(character);
      swap.mutable_swap_graph()->set_graph(kLongScenarioGraphIds[0]);
      return swap;
    };
    if (step % 60 == 30) {
      add_swap(1);
      request.add_queries()->mutable_character_state()->set_character(1);
    } else if (step % 60 == 40) {
      v1::Command set = add_swap(2);
      set.mutable_set_state()->set_data(state_);
      *request.add_commands() = set;
    }
    if (request.queries().empty()) return;
    v1::PosePacketQuery& packet = *request.add_queries()->mutable_pose_packet();
    packet.set_everyone(true);
    packet.set_baseline_tick(baseline_);
    packet.set_every_tick(true);
    packet.set_events(true);
  }

  void Note(const v1::StepResponse& reply) {
    for (const v1::QueryResult& result : reply.results()) {
      if (result.has_character_state()) state_ = result.character_state().data();
      if (result.has_pose_packet()) baseline_ = reply.tick();
    }
  }

 private:
  std::string state_;
  uint64_t baseline_ = 0;
};

}  // namespace

std::string PlayLongScenario(const std::function<v1::StepResponse(v1::StepRequest&)>& send) {
  Random random(5);
  uint64_t hash = 0;
  uint64_t tick = 0;
  ClientTraffic traffic;
  for (int step = 0; step < kSteps; ++step) {
    const bool rolls_back = step % 97 == 96;
    if (rolls_back) tick -= 3;
    const std::string commands = CommandsAt(step, random);
    ++tick;
    const std::string queries = step >= 2 && step % 3 == 0 ? QueriesAt(tick, random) : "";
    auto request = FromYaml<v1::StepRequest>(
        Fill("{want_hash: true, commands: [$0], queries: [$1]}", {commands, queries}));
    request.set_dt(random.Pick({1.0 / 60, 1.0 / 60, 1.0 / 30, 1.0 / 128, 0.0123}));
    if (rolls_back) request.set_rollback_to(tick - 1);
    traffic.AddTo(step, request);

    const v1::StepResponse reply = send(request);
    traffic.Note(reply);
    for (const v1::QueryResult& result : reply.results()) {
      if (result.has_error()) throw std::runtime_error(result.error().DebugString());
    }
    if (!reply.command_errors().empty())
      throw std::runtime_error(reply.command_errors(0).DebugString());
    hash = HashText(reply.SerializeAsString(), hash);
  }
  return absl::StrCat(absl::Hex(hash, absl::kZeroPad16));
}

}  // namespace posewire::test
