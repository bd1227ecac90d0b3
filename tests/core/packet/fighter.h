// A small graph with events, windows and an inertial transition.
#pragma once

namespace posewire::test {

inline constexpr char kFighter[] = R"(
parameters: [{name: speed, float: 0}, {name: go, bool: false}]
clips: [{name: wave, notifies: [{name: swing, time: 0.1, duration: 0.3}]},
        {name: walk, notifies: [{name: step, time: 0.5}]}]
montages: [{name: hit, slot: slot, clip: wave}]
nodes:
  - id: machine
    state_machine:
      states:
        - {name: idle, output: idle, nodes: [{id: idle, clip: {name: twist}}]}
        - {name: moving, output: walk, nodes: [{id: walk, clip: {name: walk, rate: 1 + speed}}]}
      transitions:
        - {from: idle, to: moving, when: go, duration: 1, inertial: true}
        - {from: moving, to: idle, when: "!go", duration: 1, inertial: true}
  - {id: slot, slot: {source: machine}}
output: slot
sockets: [{name: blade, bone: hand, tip: [1, 0, 0]}]
)";

}  // namespace posewire::test
