# The demo swordsman's graph. `posewire demo` writes it beside hero.glb and duel.yaml.
#
# Poses flow down this page:
#
#   body (state machine) -> layers (aim, sword arm) -> reaction (flinch) -> empowered (big sword)
#
# A step applies commands, advances montages, computes the variables, updates the nodes, and then
# delivers events and root motion.

# What the game sets. The values are the defaults.
parameters:
  - {name: speed, float: 0, smoothing: {half_life: 0.08}} # Metres a second.
  - {name: jump, trigger: {}} # True for one step.
  - {name: aim_yaw, float: 0} # Degrees to the left.
  - {name: aim_pitch, float: 0} # Degrees up.
  - {name: power, float: 0, smoothing: {max_speed: 4}} # From 0 to 1.

# Computed in order. They see this step's parameters and montages.
variables:
  - {name: attacking, expression: "montage_playing('attack')"}
  - {name: staggered, expression: "montage_playing('flinch')"}
  # A variable that names itself reads its last value: he sets off at 0.2 m/s and stops at 0.1.
  - {name: moving, expression: "speed > (moving ? 0.1 : 0.2)"}
  - {name: leaping, expression: "jump && !attacking && !staggered"}

# What the graph adds to the clips of hero.glb.
clips:
  # The root's travel comes out of the pose and is reported at each step. The markers keep the two
  # gaits on the same foot while they blend.
  - name: walk
    root_motion: {bone: root}
    markers: [{name: left, time: 0}, {name: right, time: 0.5}]
    notifies: [{name: footstep, time: 0.02}, {name: footstep, time: 0.52}]
  - name: run
    root_motion: {bone: root}
    markers: [{name: left, time: 0}, {name: right, time: 0.35}]
    notifies: [{name: footstep, time: 0.014}, {name: footstep, time: 0.364}]
  - name: jump
    notifies: [{name: take_off, time: 0.3}, {name: land, time: 0.85}]
  # A notify with a duration is a window. Its begin always gets an end, even if the swing is cut short.
  - name: attack
    notifies: [{name: damage, time: 0.3, duration: 0.2}]
  # The flinch as a difference from its first frame, so that it can ride on any pose.
  - {name: recoil, source: flinch, additive: {}}

# Clips that the game plays by command, each in a slot node.
montages:
  - {name: attack, slot: action, clip: attack, blend_in: 0.08, blend_out: 0.25}
  - {name: flinch, slot: reaction, clip: recoil, blend_in: 0.03, blend_out: 0.1}

nodes:
  - id: body
    state_machine:
      states:
        - name: grounded
          output: grounded_pose
          nodes:
            # A machine within a machine.
            - id: locomotion
              state_machine:
                states:
                  - name: standing
                    output: idle
                    nodes:
                      - {id: idle, clip: {name: idle}}
                  - name: travelling
                    output: gait
                    nodes:
                      # Each clip stands at its own speed, so the feet cover the ground asked for.
                      # Below a walk, the walk slows down.
                      - id: gait
                        blend_space:
                          x: speed
                          rate: "min(speed / 1.4, 1)"
                          samples: [{clip: walk, x: 1.4}, {clip: run, x: 4}]
                transitions:
                  - {from: standing, to: travelling, when: moving, duration: 0.2}
                  - {from: travelling, to: standing, when: "!moving", duration: 0.25}
            # Saved inside this state and used outside it too. It is updated and evaluated once.
            - {id: save_locomotion, save_cached_pose: {name: locomotion, input: locomotion}}
            - {id: grounded_pose, use_cached_pose: {name: locomotion}}
        - name: airborne
          output: leap
          nodes:
            - {id: leap, clip: {name: jump, loop: false}}
      transitions:
        - {from: grounded, to: airborne, when: leaping, duration: 0.12}
        - {from: airborne, to: grounded, when: "state_time() > 1", duration: 0.2}

  # The sword held out, and turned toward the aim by four still poses.
  - {id: guard, clip: {name: aim}}
  - id: aimed
    aim_offset:
      source: guard
      yaw: aim_yaw
      pitch: aim_pitch
      samples:
        - {clip: aim}
        - {clip: aim_up, pitch: 45}
        - {clip: aim_down, pitch: -45}
        - {clip: aim_left, yaw: 60}
        - {clip: aim_right, yaw: -60}

  # The attack fades in from, and back to, whatever the arms were doing on the ground.
  - {id: arms_at_ease, use_cached_pose: {name: locomotion}}
  - {id: action, slot: {source: arms_at_ease}}

  # Each mask lies over the result so far, and costs nothing while it is off.
  - id: layers
    multi_blend_per_bone:
      source: body
      # The torso keeps its own facing while the hips swing under it.
      rotation_blend: mesh_space
      masks:
        # Mask 0, the aim: half on the spine and full from the chest up, but not the free arm. The
        # game fades it with set_mask_weight, and a fade in waits for a swing to end.
        - input: aimed
          weight: 0
          can_blend_in: "!attacking"
          branches:
            - {bone: spine, weight_increase: 0.5}
            - {bone: shoulder_l, weight_increase: -1}
        # Mask 1, the attack: the upper body swings while the legs carry on. Its rule switches it
        # off whenever its slot is idle.
        - input: action
          branches: [{bone: spine, weight_increase: 0.5}]
          rules:
            - first: {node: action, check: slot_not_playing}

  - {id: reaction, slot: {source: layers}}

  # A power-up swells the sword arm toward the blade. No bone moves, and hitboxes grow with it.
  - id: empowered
    gradual_scale_joints:
      input: reaction
      chain_start: upper_arm_r
      alpha: power
      curve:
        keys:
          - {time: 0, value: 1, interpolation: cubic}
          - {time: 1, value: 1.5}

output: empowered

# In each bone's own space. `posewire hitboxes hero.glb` proposes a set like this one.
hitboxes:
  - {name: head, bone: head, tags: [head], sphere: {center: [0, 0.1, 0.01], radius: 0.125}}
  - {name: chest, bone: chest, tags: [torso], box: {center: [0, 0.12, 0.01], half_extents: [0.18, 0.14, 0.125]}}
  - {name: belly, bone: spine, tags: [torso], capsule: {a: [-0.035, 0.07, 0], b: [0.035, 0.07, 0], radius: 0.125}}
  - {name: hips, bone: hips, tags: [torso], capsule: {a: [-0.05, -0.02, 0], b: [0.05, -0.02, 0], radius: 0.125}}
  - {name: upper_arm_l, bone: upper_arm_l, tags: [limb], capsule: {a: [0, 0, 0], b: [0, -0.26, 0], radius: 0.07}}
  - {name: upper_arm_r, bone: upper_arm_r, tags: [limb], capsule: {a: [0, 0, 0], b: [0, -0.26, 0], radius: 0.07}}
  - {name: forearm_l, bone: forearm_l, tags: [limb], capsule: {a: [0, 0, 0], b: [0, -0.32, 0], radius: 0.05}}
  - {name: forearm_r, bone: forearm_r, tags: [limb], capsule: {a: [0, 0, 0], b: [0, -0.32, 0], radius: 0.05}}
  - {name: thigh_l, bone: thigh_l, tags: [limb], capsule: {a: [0, -0.06, 0], b: [0, -0.37, 0], radius: 0.09}}
  - {name: thigh_r, bone: thigh_r, tags: [limb], capsule: {a: [0, -0.06, 0], b: [0, -0.37, 0], radius: 0.09}}
  - {name: shin_l, bone: shin_l, tags: [limb], capsule: {a: [0, 0, 0], b: [0, -0.38, 0], radius: 0.065}}
  - {name: shin_r, bone: shin_r, tags: [limb], capsule: {a: [0, 0, 0], b: [0, -0.38, 0], radius: 0.065}}
  - {name: foot_l, bone: foot_l, tags: [limb], capsule: {a: [0, -0.035, -0.02], b: [0, -0.04, 0.16], radius: 0.045}}
  - {name: foot_r, bone: foot_r, tags: [limb], capsule: {a: [0, -0.035, -0.02], b: [0, -0.04, 0.16], radius: 0.045}}

# The cutting edge, from the guard to the point, for melee sweeps.
sockets:
  - {name: blade, bone: sword, position: [0, 0.09, 0], tip: [0, 0.85, 0], radius: 0.02}

# A distant character need not animate these.
lods:
  - {name: far, drop: [plume_1, toe_l, toe_r]}
