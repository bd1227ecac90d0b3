# A scenario that uses every field, command, query and short form of its release.
assets: [walker.gltf]
import:
  unit: 1
  up_axis: y
  clips: [{name: take}, {name: shrug, source: take, start: 2, end: 2.5}]
graph: graph.yaml
graphs:
  - name: lying
    assets: walker.gltf
    import: {unit: 0.5, up_axis: z}
    graph: &plain {nodes: {id: rest, clip: {name: idle}}, output: rest}
  - {name: leaning, import: {up_axis: x}, graph: {<<: *plain}}
options: {history: 2, rollback: true, max_events: 1000}
dt: 1/10
steps:
  - commands:
      - {character: 1, spawn: {local_human_player: true}}
      - {character: 2, spawn: {graph: main}}
      - {character: 2, move: {position: [0.5, 0, 0.75], rotation: [0, 1, 0, 0], teleport: true}}
      - {character: 3, spawn: {apply_root_motion: true}}
      - {character: 3, move: {position: [5, 0, 0]}}
      - {character: 3, set: {speed: 2, armed: false, gaze: [0, 2, 9]}}
      - {character: 4, spawn: {graph: lying}}
      - {character: 1, play_montage: {name: swing, rate: 1.25, section: out}}
      - {character: 1, set_mask_weight: {node: layers, mask: 0, weight: 1, blend_time: 0.5}}
  - repeat: 4
    query_every_step: true
    queries:
      melee_sweep: {character: 1, socket: blade, window: damage, ignore: {tags: weak}}
  - seconds: 0.3
    commands:
      - {character: 1, set_next_section: {montage: swing, section: wait, next: back}}
      - {character: 2, take_pose_snapshot: {name: last}}
      - {character: 2, set: {stance: 2}}
      - {character: 3, set: {jump: true}}
      - {character: 3, play_montage: {name: swing}}
      - {character: 4, swap_graph: {graph: leaning}}
    queries:
      - pose: {character: 1, space: local, bones: [hand, tail], tick: 2.5}
      - pose: {character: 3, space: world, lod: far}
      - pose: {character: 4, space: model, bones: head}
      - packed_poses: {characters: [1, 9], space: world, bones: head, encoding: floats, tick: 3}
      - packed_poses: {characters: 2, lod: far, encoding: quantized}
      - packed_poses: {characters: 3, bones: hand, encoding: rigid_floats}
      - packed_poses: {characters: 3, bones: hand, encoding: matrices}
      - curves: {character: 1, names: grip, tick: 3}
      - sockets: {character: 1, names: blade, space: world, tick: 4}
      - hitboxes: {characters: [1, 2], ignore: {characters: 1}, tick: 5}
      - raycast: {origin: [0, 1.3, -5], direction: [0, 0, 2], max_distance: 9, ignore: {tags: limb}, tick: 6.5}
      - sphere_sweep:
          {origin: [0, 1.3, -5], direction: [0, 0, 1], radius: 0.5, max_distance: 9, ignore: {characters: 1}, tick: 6}
      - overlap: {center: [0, 1.5, 0], radius: 1, ignore: {characters: 3}, tick: 7}
      - melee_sweep: {character: 1, socket: blade, from_tick: 2, to_tick: 6, rewind_ticks: 0.5}
      - pose: {character: 1, tick: 99}
  - rollback_to: 6
    dt: 0.25
    commands:
      - {character: 1, jump_to_section: {montage: swing, section: back}}
      - {character: 2, play_montage: {name: bow}}
      - {character: 3, set_lod: {name: far}}
      - {character: 4, despawn: {}}
  - dt: 0.25
    repeat: 2
    commands: {character: 2, stop_montage: {name: bow, blend_out: 0.3}}
    queries: {pose: {character: 2, bones: head}}
