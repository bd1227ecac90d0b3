#include "tests/support_engine/walker.h"

#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "tests/support_engine/requests.h"

namespace posewire::test {
namespace {

constexpr char kWalkerRig[] = R"(
bones:
  - {name: root}
  - {name: spine, parent: 0, position: [0, 1, 0]}
  - {name: head, parent: 1, position: [0, 0.5, 0]}
  - {name: arm, parent: 1, position: [0.25, 0.25, 0]}
clips:
  - {name: idle, duration: 1}
  - name: walk
    duration: 1
    tracks: {bone: 0, property: position, keys: {times: [0, 1], values: [0, 0, 0, 0, 0, 2]}}
  - name: wave
    duration: 2
    tracks: {bone: 3, property: rotation, keys: {times: [0, 2], values: [0, 0, 0, 1, 0, 0, 0.6, 0.8]}}
)";

constexpr char kWalkerGraph[] = R"(
parameters: {name: speed, float: 0}
clips: {name: walk, notifies: [{name: step, time: 0.25}, {name: step, time: 0.75}]}
montages: {name: wave, slot: action, clip: wave, blend_in: 0.3, blend_out: 0.3}
hitboxes: {name: head, bone: head, sphere: {radius: 0.25}}
lods: {name: far, drop: arm}
nodes:
  - {id: idle, clip: {name: idle}}
  - {id: walk, clip: {name: walk, rate: RATE}}
  - {id: move, blend: {a: idle, b: walk, weight: speed}}
  - {id: action, slot: {source: move}}
output: action
)";

}  // namespace

v1::Rig WalkerRig(int padding) {
  v1::Rig rig = Yaml(kWalkerRig);
  if (padding == 0) return rig;
  v1::Clip& clip = *rig.add_clips();
  clip.set_name("padding");
  clip.set_duration(1000);
  clip.add_curves()->set_name("noise");
  v1::Keys& keys = *clip.mutable_curves(0)->mutable_keys();
  for (int key = 0; key < padding / 8; ++key) {
    keys.add_times(static_cast<float>(key) / 1024);
    keys.add_values(static_cast<float>(key % 7));
  }
  return rig;
}

v1::Graph WalkerGraph(const std::string& rate) {
  return Yaml(absl::StrReplaceAll(kWalkerGraph, {{"RATE", "\"" + rate + "\""}}));
}

std::string Walkers(int first, int last) {
  std::string commands;
  for (int id = first; id <= last; ++id) {
    absl::SubstituteAndAppend(&commands,
                              "{character: $0, spawn: {}}, {character: $0, set: {speed: 1}}, ", id);
  }
  return commands;
}

}  // namespace posewire::test
