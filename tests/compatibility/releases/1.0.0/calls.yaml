# The calls that calls.jsonl was recorded from, in order, on a new server. Requests are in
# protobuf's JSON form, and a stream's are a list. Beside its request, a call may have:
#
#   sends      `rig` or `graph` from walker.gltf and graph.yaml, or the last `snapshot` that was saved
#   token      which one it sends; default: admin
#   varies     fields of its replies that depend on a clock
#   meanwhile  for Watch: calls to make while it is open, after each of which a message is read
#
# An `incarnation` of 1, and a `page_token` of "*", stand for the last that the server has given.
calls:
  - GetServerInfo: {}
  - CreateWatchToken: {session: match, lifetime: 60}
  - {GetServerInfo: {}, token: none}
  - {GetServerInfo: {}, token: unknown}
  - {DeleteRig: {rig: walker}, token: writer}
  - {CreateSession: {graph: walker}, token: read-only}

  # The library.
  - {CreateRig: {name: walker}, sends: rig}
  - {UploadRig: {name: same, temporary: true}, sends: rig}
  - CreateRig:
      name: stick
      temporary: true
      rig:
        bones: [{name: base, rotation: {y: 1, w: 1}, scale: {x: 1, y: 2, z: 1}}]
        clips:
          - name: blink
            duration: 1
            curves: [{name: lid, keys: {times: [0, 1], values: [0, 1]}}]
  - GetRig: {rig: stick, want_source: true}
  - ListRigs: {page_size: 1}
  - ListRigs: {page_token: "*"}
  - NameRig: {name: other, rig: walker}
  - NameRig: {name: same, remove: true}
  - NameRig: {name: other}
  - GetRig: {rig: same}
  - {CreateGraph: {name: walker, rig: walker}, sends: graph}
  - {UploadGraph: {name: same, rig: walker, temporary: true}, sends: graph}
  - CreateGraph:
      name: plain
      rig: walker
      temporary: true
      graph: {nodes: [{id: rest, clip: {name: idle}}, {id: spare, clip: {name: walk}}], output: rest}
  - CreateGraph: {rig: walker, graph: {nodes: [{id: rest, clip: {name: absent}}], output: rest}}
  - UploadGraph: [{rig: walker, chunk: {total_size: 9, data: AAAA}}]
  - UploadRig: [{chunk: {total_size: 3, data: ////}}]
  - GetGraph: {graph: plain, want_source: true}
  - ListGraphs: {page_size: 1}
  - ListGraphs: {page_token: "*"}
  - NameGraph: {name: other, graph: walker}
  - NameGraph: {name: same, remove: true}
  - GetGraph: {graph: same}
  - DeleteRig: {rig: walker}

  # A match, with every command and query.
  - CreateSession:
      name: match
      graph: walker
      options: {history: 2, rollback: true, max_events: 1000}
      recording: whole
      request_id: first
  - CreateSession: {name: match, graph: walker}
  - CreateSession: {name: long, graph: walker, options: {max_events: 4000000000}}
  - Step:
      session: match
      sequence: 1
      dt: 0.1
      want_hash: true
      commands:
        - {character: 1, spawn: {local_human_player: true}}
        - {character: 2, spawn: {graph: other}}
        - {character: 2, move: {position: {x: 0.5, z: 0.75}, rotation: {y: 1}, teleport: true}}
        - {character: 3, spawn: {apply_root_motion: true}}
        - {character: 3, move: {position: {x: 5}}}
        - character: 3
          set:
            parameters:
              - {name: speed, number: 2}
              - {name: armed, boolean: false}
              - {name: gaze, vector: {y: 2, z: 9}}
        - {character: 4, spawn: {}}
        - {character: 1, play_montage: {name: swing, rate: 1.25, section: out}}
        - {character: 1, set_mask_weight: {node: layers, mask: 1, weight: 0.875, blend_time: 0.5}}
        - {character: 1, spawn: {}}
        - {character: 9, despawn: {}}
        - {character: 3, play_montage: {name: swing}}
        - {character: 2, jump_to_section: {montage: swing, section: back}}
  - StepStream:
      - {session: match, sequence: 2, dt: 0.2}
      - {session: match, sequence: 2, dt: 0.2}
      - session: match
        dt: 0.2
        commands:
          - {character: 1, set_next_section: {montage: swing, section: wait, next: back}}
          - {character: 2, take_pose_snapshot: {name: last}}
          - {character: 2, set: {parameters: [{name: stance, number: 2}]}}
          - {character: 3, set_lod: {name: near}}
          - {character: 4, swap_graph: {graph: plain}}
        queries: [{melee_sweep: {character: 1, socket: blade, window: damage}}]
      - {session: match, sequence: 9}
      - {session: match, dt: 1}
  - Query:
      session: match
      min_sequence: 3
      queries:
        - pose: {character: 1, space: SPACE_LOCAL, bones: [hand, tail], tick: 2.5}
        - pose: {character: 3, space: SPACE_WORLD, lod: far}
        - packed_poses: {characters: [1, 4, 9], bones: [head], tick: 3}
        - packed_poses: {characters: [1], space: SPACE_LOCAL, bones: [tail], encoding: ENCODING_FLOATS}
        - packed_poses: {characters: [2], lod: near, encoding: ENCODING_QUANTIZED}
        - packed_poses: {characters: [3], bones: [hand], encoding: ENCODING_RIGID_FLOATS}
        - packed_poses: {characters: [3], bones: [hand], encoding: ENCODING_MATRICES}
        - curves: {character: 1, names: [grip], tick: 2}
        - sockets: {character: 1, names: [blade], space: SPACE_WORLD, tick: 2}
        - hitboxes: {characters: [1, 2], ignore: {characters: [1]}, tick: 2}
        - raycast: {origin: {y: 1.3, z: -5}, direction: {z: 2}, max_distance: 9, ignore: {tags: [limb]}, tick: 2.5}
        - sphere_sweep:
            {origin: {y: 1.3, z: -5}, direction: {z: 1}, radius: 0.5, max_distance: 9, ignore: {characters: [1]}, tick: 2}
        - overlap: {center: {y: 1.5}, radius: 1, ignore: {characters: [3]}, tick: 2}
        - melee_sweep:
            {character: 1, socket: blade, from_tick: 2, to_tick: 3, rewind_ticks: 0.5, ignore: {characters: [4]}}
        - pose: {character: 1, tick: 99}
        - sockets: {character: 4, names: [blade]}
  - Inspect: {session: match, character: 1, want_costs: true, min_sequence: 3}
  - GetSession: {session: match, min_sequence: 3}
  - GetSession: {session: match, min_sequence: 4}
  - GetSession: {session: absent}
  - Step: {session: match, sequence: 1}
  - Step: {session: match, dt: -1}
  - Step: {session: match, rollback_to: 99}
  - Step: {session: match, commands: [{character: 1, set_lod: {name: absent}}]}
  - QueueCommands: {session: match}

  # Snapshots and recordings.
  - SaveSnapshot: {session: match, min_sequence: 3}
  - {RestoreSnapshot: {session: copy, replace: true, tick_rate: 0, request_id: second}, sends: snapshot}
  - RestoreSnapshot: [{session: junk, chunk: {total_size: 18, data: AAAAAAAAAAAAAAAAAAAAAAAA}}]
  - StartRecording: {session: match}
  - StartRecording: {session: copy, recording: whole}
  - StartRecording: {session: copy, recording: part, min_sequence: 3, request_id: third}
  - ListSessions: {page_size: 1}
  - ListSessions: {page_token: "*"}
  - ListRecordings: {page_size: 1}
  - ListRecordings: {page_token: "*"}
  - StopRecording: {session: match, min_sequence: 3, request_id: fourth}
  - StopRecording: {session: match}
  - DownloadRecording: {recording: whole}
  - DeleteRecording: {recording: whole}
  - DownloadRecording: {recording: whole}

  # Watching.
  - Watch: {session: match, characters: [3], lod: far, rate: 10, min_sequence: 3}
  - SaveSnapshot: {session: match}
  - Watch: {session: copy, characters: [1, 4], bones: [spine, head], space: SPACE_MODEL, encoding: ENCODING_FLOATS}
    meanwhile:
      - Step:
          session: copy
          dt: 0.1
          commands: [{character: 1, stop_montage: {name: swing, blend_out: 0.3}}, {character: 4, despawn: {}}]
      - Step:
          session: copy
          dt: 1.5
          rollback_to: 3
          want_hash: true
          commands: [{character: 1, jump_to_section: {montage: swing, section: back}}]
      - {RestoreSnapshot: {session: copy, replace: true}, sends: snapshot}
      - DeleteSession: {session: copy}

  # A step with too many events, which also outruns the history.
  - CreateSession: {name: rush, graph: walker, options: {max_events: 1}}
  - Step: {session: rush, dt: 10, commands: [{character: 1, spawn: {}}]}
  - Step: {session: rush, dt: 10, commands: [{character: 1, play_montage: {name: bow}}]}
  - Step: {session: rush, dt: 0.1, commands: [{character: 1, stop_montage: {name: bow, blend_out: 1}}]}
  - Inspect: {session: rush, character: 1}
  - GetSession: {session: rush}

  # A writer that attaches, and resumes after a handover.
  - CreateSession: {name: duel, graph: plain}
  - Step: {session: duel, rollback_to: 0}
  - StepStream:
      - {session: duel, epoch: 1, attach: {}}
      - {session: duel, epoch: 5, attach: {}}
      - {session: duel, epoch: 5, sequence: 1, dt: 0.1, commands: [{character: 1, spawn: {graph: plain}}]}
  - CheckpointSession: {session: duel}
  - Step: {session: duel, epoch: 5, sequence: 2, dt: 0.1}
  - ReleaseSession: {session: duel, epoch: 6}
  - StepStream:
      - {session: duel, epoch: 8, attach: {incarnation: 1, first_epoch: 5, replays_after: 1, force: true}}
      - {session: duel, epoch: 8, sequence: 3, dt: 0.1, want_hash: true}
      - {session: duel, epoch: 5, sequence: 4}
  - CheckpointSession: {session: duel, detach_epoch: 8}

  # The server's clock.
  - {CreateSession: {name: lobby, graph: plain, tick_rate: 1}, varies: &clocked [tick, oldest_tick, sequence, seconds, hash]}
  - {SetClock: {session: lobby, tick_rate: 2, min_sequence: 1}, varies: *clocked}
  - Step: {session: lobby}
  - {QueueCommands: {session: lobby, commands: [{character: 1, spawn: {}}], request_id: fifth}, varies: [tick]}

  - DeleteGraph: {graph: plain}
  - DeleteRig: {rig: stick}
