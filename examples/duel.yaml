# A short duel for the demo swordsman:
#
#   posewire demo duel && posewire run duel/duel.yaml
#
# Character 1 walks, runs, is shot, jumps, and cuts down at character 2. A step lasts 0.05 s. Its
# commands go with the first repeat, and its queries with the last.
assets: [hero.glb]
graph: hero.yaml

steps:
  # Ticks 1-10. Both stand. Root motion will move the first; the second waits up the road, facing him.
  - dt: 0.05
    repeat: 10
    commands:
      - {character: 1, spawn: {apply_root_motion: true}}
      - {character: 2, spawn: {}}
      - {character: 2, move: {position: [0, 0, 7.25], rotation: [0, 1, 0, 0], teleport: true}}
    queries:
      - pose: {character: 1, bones: [head, hand_r]}

  # Ticks 11-40. He walks, and his footsteps come as events. The other raises his sword.
  - dt: 0.05
    repeat: 30
    commands:
      - {character: 1, set: {speed: 1.4}}
      - {character: 2, set_mask_weight: {node: layers, mask: 0, weight: 1, blend_time: 0.3}}
      - {character: 2, set: {aim_pitch: 10}}

  # Ticks 41-60. He runs. A player with 200 ms of lag shoots across the road at his head, where it
  # was at tick 56. At the present tick that ray misses; rewound, it hits.
  - dt: 0.05
    repeat: 20
    commands:
      - {character: 1, set: {speed: 4}}
    queries:
      - raycast: {origin: [10, 1.62, 5], direction: [-1, 0, 0]}
      - raycast: {origin: [10, 1.62, 5], direction: [-1, 0, 0], tick: 56}

  # Ticks 61-76. He flinches in mid-stride, and pulls up.
  - dt: 0.05
    repeat: 16
    commands:
      - {character: 1, play_montage: {name: flinch}}
      - {character: 1, set: {speed: 0}}

  # Ticks 77-102. He jumps, while a power-up swells his sword.
  - dt: 0.05
    repeat: 26
    commands:
      - {character: 1, set: {jump: true, power: 1}}

  # Ticks 103-114. He swings. The sweep follows the blade inside each tick, while the window is open.
  - dt: 0.05
    repeat: 12
    commands:
      - {character: 1, play_montage: {name: attack}}
    queries:
      - melee_sweep: {character: 1, socket: blade, window: damage, from_tick: 102}

  # Ticks 115-128. The cut lands.
  - dt: 0.05
    repeat: 14
    commands:
      - {character: 2, play_montage: {name: flinch}}
    queries:
      - pose: {character: 1, space: world, bones: [root, head]}
