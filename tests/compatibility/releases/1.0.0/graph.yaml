# A graph for walker.gltf that uses every field, enum value and function of its release.
parameters:
  - {name: speed, float: 0.5, smoothing: {half_life: 0.1, max_speed: 20}}
  - {name: armed, bool: true}
  - {name: stance, int: 0}
  - {name: gaze, vector: [1, 1.5, 2]}
  - {name: jump, trigger: {}}

variables:
  - {name: moving, expression: "speed > (moving ? 0.1 : 0.2)"}
  - name: arithmetic
    expression: >-
      min(speed, 1) + max(speed, 1) - clamp(speed, 0, 2) * abs(-speed) / 4 + 7 % 4 + sign(speed)
      + floor(speed) + ceil(speed) + round(speed) + lerp(1, 2, speed) + sqrt(speed) + pow(speed, 2)
      + exp(-speed) + log(1 + speed)
  - name: angles
    expression: >-
      sin(speed) + cos(speed) + tan(radians(speed)) + asin(0.5) + acos(0.5) + atan(speed)
      + degrees(atan2(gaze.x, gaze.z))
  - {name: vectors, expression: "length(gaze) + dot(normalize(gaze), [0, 1, 0]) + gaze.y"}
  - name: logic
    expression: "!armed || (stance == 1 && stance != 2 && +speed >= 0 && speed <= 9 && dt() < 1)"
  - name: playback
    expression: >-
      montage_playing('swing') + curve('grip') + in_state('body', 'grounded') + state_time('body')
      + time_remaining('gait')

clips:
  - name: walk
    root_motion: {bone: root}
    markers: [{name: left, time: 0}, {name: right, time: 0.5}]
    notifies: [{name: step, time: 0.25, min_weight: 0.1}, {name: step, time: 0.75}]
  - name: run
    root_motion: {bone: root, turn: false}
    markers: [{name: left, time: 0}, {name: right, time: 0.375}]
  - name: slash
    source: take
    end: 2
    notifies: {name: damage, time: 0.1, duration: 0.8}
    curves:
      name: grip
      keys:
        - {time: 0, value: 0, interpolation: cubic, leave_tangent: 2}
        - {time: 0.5, value: 1, interpolation: constant, arrive_tangent: 0.5}
        - {time: 1, value: 0.5, interpolation: linear}
        - {time: 2, value: 0}
  - {name: nod, source: take, start: 2, additive: {clip: take, time: 2}}

montages:
  - name: swing
    slot: action
    clip: slash
    blend_in: 0.1
    blend_out: 0.2
    rate: 1.5
    when: armed
    sections: [{name: out, time: 0}, {name: wait, time: 0.9, next: wait}, {name: back, time: 1}]
  - {name: bow, slot: reaction, clip: nod, blend_in: 0.1, hold: true}

hitboxes:
  - {name: head, bone: head, tags: [weak], sphere: {center: [0, 0.1, 0], radius: 0.125}}
  - {name: arm, bone: arm, tags: limb, capsule: {a: [0, 0, 0], b: [0.25, 0, 0], radius: 0.05}}
  - name: chest
    bone: spine
    tags: torso
    box: {center: [0, 0.1, 0], half_extents: [0.2, 0.3, 0.15], rotation: [0, 0.1, 0, 1]}

sockets:
  - {name: blade, bone: hand, position: [0.05, 0, 0], rotation: [0, 0, 1, 1], tip: [1, 0, 0], radius: 0.02}

lods:
  - {name: near, drop: tail_tip}
  - {name: far, drop: [tail, hand]}

nodes:
  - id: body
    state_machine:
      states:
        - name: grounded
          output: grounded_pose
          nodes:
            - id: gait
              blend_space:
                x: speed
                y: 0.25
                rate: 1.125
                sync_group: feet
                samples:
                  - {clip: idle, x: 0, y: 1}
                  - {clip: walk, x: 1.5}
                  - {clip: run, x: 4, y: 1, rate: 0.9}
            - {id: save_gait, save_cached_pose: {name: legs, input: gait}}
            - {id: grounded_pose, use_cached_pose: {name: legs}}
        - name: airborne
          output: leap
          nodes: {id: leap, clip: {name: run, loop: false, rate: "1 + stance", start_time: 0.125}}
        - name: frozen
          output: still
          nodes: {id: still, pose_snapshot: {name: last}}
      transitions:
        - {from: [grounded, frozen], to: airborne, when: jump, duration: 0.2, easing: ease_in, restart: true}
        - {from: airborne, to: grounded, when: "time_remaining() < 0.2", duration: 0.2, inertial: true}
        - {from: "*", to: frozen, when: "stance == 2", duration: 0.2, easing: ease_out, stop_montages: true}
        - {from: frozen, to: grounded, when: "stance < 2 && state_time() > 0.1", easing: linear}

  - {id: stroll, tick_when_irrelevant: true, clip: {name: walk, sync_group: feet}}
  - {id: legs, use_cached_pose: {name: legs}}
  - {id: ease, blend: {a: legs, b: stroll, weight: 0.25}}
  - {id: rest, clip: {name: idle}}
  - id: choice
    select: {by: stance, inputs: [ease, rest], duration: 0.3, easing: ease_in_out, restart: true}
  - {id: action, slot: {source: choice, group: arms}}

  - id: aimed
    aim_offset:
      source: rest
      yaw: "10 * speed"
      pitch: 5
      weight: 0.75
      samples: [{clip: take}, {clip: take, time: 0.5, yaw: 80}, {clip: take, time: 3, pitch: 30}]

  - id: layers
    multi_blend_per_bone:
      source: body
      rotation_blend: mesh_space
      masks:
        - input: aimed
          weight: 0.25
          can_blend_in: armed
          can_blend_out: true
          disable_for_non_local_human_players: true
          branches: [{bone: spine, weight_increase: 0.5}, {bone: head, weight_increase: -1}]
          rules:
            - first: {node: body, check: child_full_weight, child: 1}
              second: {node: body, check: child_relevant, child: 2}
            - first: {node: body, check: child_not_full_weight}
              second: {node: body, check: child_not_relevant}
        - input: action
          branches: {bone: arm}
          rules: {first: {node: action, check: slot_not_playing}}
  - id: wagged
    multi_blend_per_bone:
      source: layers
      rotation_blend: parent_bone_space
      masks: {input: choice, weight: "moving", branches: {bone: tail}}

  - {id: nodding, clip: {name: nod}}
  - {id: nodded, additive: {source: wagged, layer: nodding, weight: 0.5}}
  - {id: reaction, slot: {source: nodded}}

  - id: swollen
    gradual_scale_joints:
      input: reaction
      chain_start: tail
      curve: {keys: [{time: 0, value: 1.5}, {time: 1, value: 2}]}
      mask_x: true
      maximum_depth: 0
      continuous_scale: true
      alpha: 0.5
      max_lod: near
  - id: stretched
    gradual_scale_joints:
      {input: swollen, chain_start: forearm, curve: {keys: {time: 0, value: 1.25}}, mask_y: true, mask_z: true}
  - id: reached
    two_bone_ik:
      input: stretched
      end_bone: hand
      target: [0.4, 1.4, 0.3]
      pole: [0, "1 + speed", -1]
      space: model
      keep_end_rotation: true
      alpha: 0.125
      max_lod: near
  - id: looking
    look_at:
      {input: reached, bone: head, target: gaze, space: world, axis: [0, 0, 1], max_angle: 60, alpha: 0.75, max_lod: far}
  - id: nudged
    transform_bone:
      input: looking
      bone: tail
      translation: [0, 0.0625, 0]
      rotation: [arithmetic, angles, "vectors + logic + playback"]
      scale: 1.25
      space: local
      alpha: 0.5
      max_lod: full

output: nudged
