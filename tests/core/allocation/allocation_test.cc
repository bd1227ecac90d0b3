// A warm step allocates nothing, whatever the graph does in it.
#include <cstdlib>
#include <new>

#include "tests/support/stage.h"

namespace {

size_t allocations = 0;

void* Allocate(size_t size, size_t alignment) {
  ++allocations;
  void* memory = std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

}  // namespace

// The other forms of both operators call these.
void* operator new(size_t size) { return Allocate(size, alignof(std::max_align_t)); }
void* operator new(size_t size, std::align_val_t alignment) {
  return Allocate(size, static_cast<size_t>(alignment));
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}

namespace posewire::test {
namespace {

constexpr char kGraph[] = R"(
parameters: [{name: speed, float: 0, smoothing: {half_life: 0.1}}, {name: go, bool: false},
             {name: goal, vector: [0.4, 1.4, 0.2]}]
clips:
  - {name: walk, root_motion: {bone: root}, notifies: [{name: a footstep with a long name, time: 0.5}]}
  - {name: strafe, root_motion: {bone: root}}
  - {name: wave, notifies: [{name: swing, time: 0.1, duration: 0.3}]}
  - {name: tilt, source: lean, additive: {}}
montages: [{name: hit, slot: slot, clip: wave, blend_in: 0.1, blend_out: 0.1}]
nodes:
  - id: machine
    state_machine:
      states:
        - {name: idle, output: idle, nodes: [{id: idle, clip: {name: twist}}]}
        - name: moving
          output: gait
          nodes:
            - id: gait
              blend_space: {x: speed, samples: [{clip: walk, x: 0}, {clip: strafe, x: 1}]}
      transitions:
        - {from: idle, to: moving, when: go, duration: 0.2, inertial: true}
        - {from: moving, to: idle, when: "!go", duration: 0.2}
  - {id: slot, slot: {source: machine}}
  - {id: upper, clip: {name: twist}}
  - id: layers
    multi_blend_per_bone:
      source: slot
      rotation_blend: mesh_space
      masks: [{input: upper, weight: 0.5, branches: [{bone: head}]}]
  - {id: tilt, clip: {name: tilt}}
  - {id: sum, additive: {source: layers, layer: tilt, weight: 0.1}}
  - {id: reach, two_bone_ik: {input: sum, end_bone: foot, target: goal}}
output: reach
hitboxes: [{name: the whole of the body, bone: hips, tags: [torso], sphere: {radius: 1}}]
sockets: [{name: blade, bone: hand, tip: [1, 0, 0], radius: 0.1}]
)";

constexpr char kQueries[] = R"(queries: [
  {packed_poses: {}}, {packed_poses: {encoding: quantized}}, {pose: {character: 1}},
  {sockets: {character: 1}}, {hitboxes: {characters: [2]}},
  {raycast: {origin: [-9, 1, 0], direction: [1, 0, 0]}},
  {overlap: {center: [0, 1, 0], radius: 3}},
  {melee_sweep: {character: 1, socket: blade}},
  {pose_packet: {everyone: true, events: true}}, {character_state: {character: 1}}])";

// Two seconds of play by five characters, which can be repeated.
std::vector<v1::StepRequest> Round() {
  std::vector<v1::StepRequest> steps;
  for (int tick = 0; tick < 60; ++tick) {
    std::string commands;
    for (int id = 1; id <= 5; ++id) {
      commands += Fill(
          "{character: $0, set: {speed: 0.$0, go: $1, goal: [0.2, 0.3, 0.$0]}},"
          "{character: $0, move: {position: [0.$0, 0, 0]}},",
          {std::to_string(id), tick < 20 + id ? "true" : "false"});
      if (tick == id)
        commands += Fill("{character: $0, play_montage: {name: hit}},", {std::to_string(id)});
    }
    v1::StepRequest& step = steps.emplace_back(
        FromYaml<v1::StepRequest>("{commands: [" + commands + "], " + kQueries + "}"));
    step.set_dt(1.0 / 30);
  }
  return steps;
}

// Unlike Stage::Step(), this allocates nothing of its own.
void MustStep(Stage& stage, const v1::StepRequest& step, v1::StepResponse& reply) {
  const auto no_graph = [](const std::string&) { return absl::NotFoundError(""); };
  if (!stage.session().Step(step, no_graph, &reply).ok()) std::abort();
}

TEST(Allocation, AWarmStepMakesNone) {
  Stage stage(kGraph);
  stage.Step(0.1,
             "{character: 1, spawn: {}}, {character: 2, spawn: {}}, {character: 3, spawn: {}},"
             "{character: 4, spawn: {}}, {character: 5, spawn: {}}");
  std::vector<v1::StepRequest> steps = Round();
  v1::StepResponse reply;
  size_t events = 0;
  const auto allocations_in_round = [&] {
    const size_t before = allocations;
    for (v1::StepRequest& step : steps) {
      step.mutable_queries(5)->mutable_raycast()->set_tick(stage.session().tick() + 0.5);
      MustStep(stage, step, reply);
      events += reply.events_size();
    }
    return allocations - before;
  };
  EXPECT_GT(allocations_in_round(), 0);
  // Every frame of history must once have held the fullest tick.
  for (int round = 0; round < 40; ++round) allocations_in_round();

  events = 0;
  EXPECT_EQ(allocations_in_round(), 0);
  EXPECT_GT(events, 30);
  for (const v1::QueryResult& result : reply.results()) EXPECT_FALSE(result.has_error());
  EXPECT_EQ(reply.results(5).raycast().hits_size(), 5);
}

// History keeps recipes in pages of 128 characters.
TEST(Allocation, ACrowdThatHoversAboutAPagesEdgeMakesThemOnlyToSpawn) {
  Stage stage("{nodes: [{id: walk, clip: {name: walk}}], output: walk}");
  std::string spawns;
  for (int id = 1; id <= 128; ++id) spawns += "{character: " + std::to_string(id) + ", spawn: {}},";
  stage.Step(0.25, spawns);
  const auto idle = FromYaml<v1::StepRequest>("{dt: 0.25}");
  v1::StepResponse reply;
  const auto allocations_after = [&](const std::string& command) {
    stage.Step(0.25, command);
    const size_t before = allocations;
    for (int tick = 0; tick < 12; ++tick) MustStep(stage, idle, reply);
    return allocations - before;
  };
  EXPECT_GT(allocations_after("{character: 129, spawn: {}}"), 0);
  EXPECT_EQ(allocations_after("{character: 129, despawn: {}}"), 0);
  EXPECT_EQ(allocations_after("{character: 129, spawn: {}}"), 0);
}

}  // namespace
}  // namespace posewire::test
