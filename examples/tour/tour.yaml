# A tour of character.yaml:
#
#   posewire demo my-demo && posewire view my-demo/tour/tour.yaml
#
# A game would move its capsule and measure it at every tick. To keep this file short, root motion
# moves the characters here instead, and the braking and the turn are set in a few coarse steps.
assets: [../hero.glb, moves.glb]
graph: character.yaml
graphs:
  - {name: platform, graph: {nodes: {id: still, clip: {name: rest_pose}}, output: still}}
  - {name: duellist, graph: ../hero.yaml}
dt: 0.05

steps:
  # Character 1 is the hero, and 2 a giant who waits on the ledge that he will climb.
  - seconds: 1
    commands:
      - {character: 1, spawn: {apply_root_motion: true, seed: 7}}
      - {character: 2, spawn: {scale: 1.3}}
      - {character: 2, move: {position: [0.5, 1.3, 6], rotation: [0, 1, 0, 0]}}
      - {character: 2, set: {ground_left: 1.3, ground_right: 1.3}}

  # He sets off, strafes to both sides, and stops just as his distance runs out.
  - {seconds: 1.5, commands: {character: 1, set: {speed: 1.2}}}
  - {seconds: 1, commands: {character: 1, set: {direction: 60, speed: 1}}}
  - {seconds: 0.75, commands: {character: 1, set: {direction: -50, speed: 1.5}}}
  - {commands: {character: 1, set: {direction: 0, to_stop: 0.6}}}
  - {commands: {character: 1, set: {to_stop: 0.53}}}
  - {commands: {character: 1, set: {to_stop: 0.46}}}
  - {commands: {character: 1, set: {to_stop: 0.39}}}
  - {commands: {character: 1, set: {to_stop: 0.32}}}
  - {commands: {character: 1, set: {to_stop: 0.25}}}
  - {commands: {character: 1, set: {to_stop: 0.18}}}
  - {commands: {character: 1, set: {to_stop: 0.12}}}
  - {commands: {character: 1, set: {to_stop: 0.07}}}
  - {commands: {character: 1, set: {to_stop: 0.03}}}
  - {seconds: 0.75, commands: {character: 1, set: {to_stop: 0, speed: 0}}}

  # One foot is on a step, and the other in a dip.
  - seconds: 1
    commands: {character: 1, set: {to_stop: -1, ground_left: 0.15, ground_right: -0.1, slope: [0, 1, -0.2]}}
    queries: {pose: {character: 1, bones: [left_foot, right_foot], space: world}}

  # The vault ends on the ledge, although that is higher and farther than the clip's.
  - seconds: 1.2
    commands:
      - {character: 1, set: {ground_left: 1.3, ground_right: 1.3, slope: [0, 1, 0]}}
      - {character: 1, set_warp_target: {name: ledge, position: [0, 1.3, 4.4], rotation: [0, 0, 0, 1]}}
      - {character: 1, play_montage: {name: vault}}
    queries: {pose: {character: 1, bones: root, space: world}}

  # A shot meets his shield, in the window of a parry.
  - {seconds: 0.5}
  - seconds: 0.2
    commands: [{character: 1, set: {blocking: true}}, {character: 1, play_montage: {name: block}}]
    queries: {raycast: {origin: [0, 2.7, 5.5], direction: [0, 0, -1], ignore: {characters: 2}}}
  - {seconds: 0.5}
  # Once it is lowered, the same shot meets his chest. While he dodges, it meets nothing.
  - seconds: 0.5
    commands: {character: 1, set: {blocking: false}}
    queries: {raycast: {origin: [0, 2.7, 5.5], direction: [0, 0, -1], ignore: {characters: 2}}}
  - seconds: 0.15
    commands: {character: 1, play_montage: {name: dodge, start_time: 0.05}}
    queries: {overlap: {center: [0, 2.3, 4.4], radius: 1, ignore: {characters: 2}}}
  - {seconds: 0.6}

  # He changes his stance, and takes the sword in both hands. The giant turns a little.
  - commands: [{character: 1, set: {two_handed: true}}, {character: 2, set: {to_turn: 80}}]
  - {commands: {character: 2, set: {to_turn: 70}}}
  - {commands: {character: 2, set: {to_turn: 60}}}
  - seconds: 1.5
    commands: {character: 2, set: {to_turn: 0}}
    queries:
      - pose: {character: 1, bones: left_hand}
      - sockets: {character: 1, names: hilt}

  # One command lines him up with the giant. A platform that they rode on would be named in the sweep.
  - seconds: 0.45
    commands:
      - {character: 3, spawn: {graph: platform}}
      - {character: 3, move: {position: [0, -5, 0]}}
      - {character: 1, set: {two_handed: false}}
      - {character: 1, set_warp_target: {name: victim, relative_to: 2, position: [0, 0, 0.9], rotation: [0, 1, 0, 0]}}
      - {character: 1, play_montage: {name: execution}}
    queries: {melee_sweep: {character: 1, socket: blade, window: damage, from_tick: 236, rewind_ticks: 2, platform: 3}}
  # The blow holds still for a moment, and the giant reels back in another graph.
  - {seconds: 0.15, commands: {character: 1, set_montage_rate: {name: execution, rate: 0}}}
  - seconds: 3.5
    commands:
      - {character: 1, set_montage_rate: {name: execution, rate: 1}}
      - {character: 2, swap_graph: {graph: duellist, blend_time: 0.3}}
      - {character: 2, play_montage: {name: flinch}}
