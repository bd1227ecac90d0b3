# A whole character for a game: locomotion, stairs, a vault, a shield, a dodge and two stances.
# `posewire demo FOLDER` writes it to FOLDER/tour, and tour.yaml plays it.
#
#   idles -> body (locomotion) -> layers (shield arm) -> action (montages) -> grip -> feet
include: locomotion.yaml

parameters:
  - {name: blocking, bool: false}
  - {name: two_handed, bool: false}
  # The game traces down from each foot. Heights are in the world.
  - {name: ground_left, float: 0, smoothing: {max_speed: 4}}
  - {name: ground_right, float: 0, smoothing: {max_speed: 4}}
  - {name: slope, vector: [0, 1, 0], smoothing: {half_life: 0.05}}

variables:
  # Each moves at 5 a second toward 1 or 0.
  - {name: gripping, expression: "clamp(gripping + (two_handed && !montage_playing('vault') ? 5 : -5) * dt(), 0, 1)"}
  - {name: grounded, expression: "clamp(grounded + (montage_playing('vault') ? -5 : 5) * dt(), 0, 1)"}

clips:
  # While a contact curve is on, that foot is locked to the ground.
  - name: walk
    root_motion: {bone: root}
    curves:
      - {name: left_contact, keys: [{time: 0, value: 0}, {time: 0.1, value: 1}, {time: 0.45, value: 1}, {time: 0.5, value: 0}]}
      - {name: right_contact, keys: [{time: 0.5, value: 0}, {time: 0.6, value: 1}, {time: 0.95, value: 1}, {time: 1, value: 0}]}
  # `curves` measures the distance and the heading that locomotion.yaml matches.
  - {name: start, root_motion: {bone: root, curves: true}}
  - {name: start_back, root_motion: {bone: root, curves: true}}
  - {name: stop, root_motion: {bone: root, curves: true}}
  - {name: turn_left, root_motion: {bone: root, curves: true}}
  - {name: turn_right, mirror: turn_left}
  # It was made for a ledge of 1 m. The window bends it to end on whichever the game names.
  - name: vault
    root_motion: {bone: root, vertical: true}
    notifies: [{name: climb, time: 0.3, duration: 0.6, warp: ledge}]
  # It has no travel of its own. The window slides him to his victim.
  - name: attack
    root_motion: {bone: root}
    notifies:
      - {name: approach, time: 0, duration: 0.3, warp: victim}
      - {name: damage, time: 0.3, duration: 0.2}
  - {name: block, notifies: [{name: parry, time: 0.05, duration: 0.25}]}
  - {name: duck, notifies: [{name: dodge, time: 0.1, duration: 0.4}]}

# While the condition holds, every node and montage that names one clip plays the other.
clip_sets:
  - name: two_handed
    when: two_handed
    blend_time: 0.25
    clips:
      - {replace: idle, with: on_guard}
      - {replace: look_around, with: on_guard}
      - {replace: stretch, with: on_guard}

montages:
  - {name: vault, slot: action, clip: vault, blend_in: 0.15, blend_out: 0.3, easing: ease_in_out, full_root_motion: true}
  - {name: dodge, slot: action, clip: duck, blend_in: 0.12, blend_out: 0.2, inertial: true}
  # One montage of two clips.
  - name: execution
    slot: action
    blend_in: 0.1
    blend_out: 0.3
    full_root_motion: true
    sections: [{name: strike, clip: attack}, {name: gloat, clip: stretch}]
  - {name: block, slot: shield_arm, clip: block, hold: true, blend_out: 0.15, when: blocking}

nodes:
  # Each character goes through these in an order of its own.
  - id: idles
    random:
      duration: 0.3
      choices: [{clip: idle, weight: 4}, {clip: look_around}, {clip: stretch}]
  - {id: save_idles, save_cached_pose: {name: idles, input: idles}}
  - id: body
    subgraph:
      name: locomotion
      arguments:
        idle: idles
        walk: walk
        walk_back: walk
        back_sign: -1
        start: start
        start_back: start_back
        stop: stop
        turn_left: turn_left
        turn_right: turn_right

  - {id: shield_arm, slot: {source: body}}
  - id: layers
    multi_blend_per_bone:
      source: body
      masks:
        - input: shield_arm
          branches: [{bone: left_upper_arm}]
          rules: [{first: {node: shield_arm, check: slot_not_playing}}]
          rules_blend_time: 0.12
  - {id: action, slot: {source: layers}}

  # The free hand takes the hilt wherever this very pose has it.
  - id: grip
    two_bone_ik: {input: action, end_bone: left_hand, target_socket: hilt, match_rotation: true, alpha: gripping}
  - id: feet
    foot_placement:
      input: grip
      pelvis: hips
      space: world
      alpha: grounded
      feet:
        - {bone: left_foot, height: ground_left, normal: slope, lock: "curve('left_contact') > 0.4"}
        - {bone: right_foot, height: ground_right, normal: slope, lock: "curve('right_contact') > 0.4"}
output: feet

hitboxes:
  - {name: shield, bone: left_lower_arm, when: blocking, sphere: {center: [0, -0.15, 0], radius: 0.28}}
  - {name: head, bone: head, when: "!in_window('dodge')", sphere: {center: [0, 0.1, 0.01], radius: 0.125}}
  - {name: chest, bone: chest, when: "!in_window('dodge')", box: {center: [0, 0.12, 0.01], half_extents: [0.18, 0.14, 0.125]}}

sockets:
  - {name: hilt, bone: right_hand, position: [0.04, 0, -0.08]}
  - {name: blade, bone: sword, position: [0, 0.09, 0], tip: [0, 0.85, 0], radius: 0.02}
