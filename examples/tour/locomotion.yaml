# Locomotion that follows a capsule which the game moves. It names bones by their roles and takes its
# clips as arguments, so it serves any humanoid. character.yaml includes it.

# The game measures these on its capsule.
parameters:
  - {name: speed, float: 0} # Metres a second.
  - {name: direction, angle: 0} # Of its travel, in degrees to the left of its facing.
  - {name: to_stop, float: -1} # Metres until it has braked to a halt; -1 while it is not braking.
  - {name: to_turn, float: 0} # Degrees left of a turn on the spot, which is a quarter turn.

variables:
  - {name: braking, expression: "to_stop >= 0"}
  - {name: driving, expression: "speed > 0 && !braking"}
  - {name: backward, expression: "abs(direction) > (backward ? 80 : 100)"}
  # Metres since it set off.
  - {name: travelled, expression: "driving ? travelled + speed * dt() : 0"}

subgraphs:
  # A clip that follows the capsule's progress, and is turned to its direction.
  - name: matched
    arguments: {clip: , curve: , value: }
    nodes:
      - {id: play, clip: {name: $clip, match: {curve: $curve, value: $value}}}
      - id: turned
        orientation_warping: {input: play, direction: direction, pelvis: hips, spine: [spine, chest], max_angle: 100}
    output: turned

  # A cycle that covers the ground in any direction and at any speed. The rate takes up part of the
  # difference from the cycle's own pace, and the length of the steps takes up the rest.
  - name: cycle
    arguments: {clip: , pace: , start_time: , sign: 1}
    nodes:
      - id: play
        clip: {name: $clip, start_time: $start_time, rate: "$sign * clamp(sqrt(speed / $pace), 0.5, 1.6)"}
      - id: turned
        orientation_warping: {input: play, direction: direction, pelvis: hips, spine: [spine, chest], max_angle: 100}
      - id: strides
        stride_warping: {input: turned, speed: speed, pelvis: hips, feet: [left_foot, right_foot]}
    output: strides

  # An argument without a value is required. The two start times are where each start clip leaves
  # off in its cycle.
  - name: locomotion
    arguments:
      idle: # The name of a saved pose.
      walk:
      walk_back:
      back_sign: 1 # -1 plays `walk_back` in reverse.
      start:
      start_back:
      stop:
      turn_left:
      turn_right:
      pace: 1.4
      back_pace: 1.4
      walk_start_time: 0
      back_start_time: 0
      blend: 0.15
    nodes:
      - id: machine
        state_machine:
          states:
            - {name: standing, output: stand, nodes: {id: stand, use_cached_pose: {name: $idle}}}
            - name: starting
              output: start
              nodes: {id: start, subgraph: {name: matched, arguments: {clip: $start, curve: distance, value: travelled}}}
            - name: backing_off
              output: back_off
              nodes: {id: back_off, subgraph: {name: matched, arguments: {clip: $start_back, curve: distance, value: travelled}}}
            - name: walking
              output: walk
              nodes: {id: walk, subgraph: {name: cycle, arguments: {clip: $walk, pace: $pace, start_time: $walk_start_time}}}
            - name: backing
              output: back
              nodes:
                id: back
                subgraph:
                  name: cycle
                  arguments: {clip: $walk_back, pace: $back_pace, start_time: $back_start_time, sign: $back_sign}
            - name: stopping
              output: stop
              nodes: {id: stop, subgraph: {name: matched, arguments: {clip: $stop, curve: distance_left, value: to_stop}}}
            - name: turning
              output: turn
              nodes:
                - {id: left, clip: {name: $turn_left, match: {curve: heading_left, value: to_turn}}}
                - {id: right, clip: {name: $turn_right, match: {curve: heading_left, value: to_turn}}}
                - {id: turn, select: {by: "to_turn < 0", inputs: [left, right]}}
          # A pivot is a stop that goes straight into a start the other way.
          transitions:
            - {from: [standing, stopping, turning], to: starting, when: "driving && !backward", duration: $blend}
            - {from: [standing, stopping, turning], to: backing_off, when: driving, duration: $blend}
            - {from: [starting, walking], to: stopping, when: braking, duration: $blend}
            - {from: [backing_off, backing], to: standing, when: "!driving && speed < 0.3", duration: 0.25}
            - {from: starting, to: walking, when: "time_remaining() < 0.3", duration: $blend}
            - {from: backing_off, to: backing, when: "time_remaining() < 0.3", duration: $blend}
            - {from: walking, to: backing, when: backward, duration: 0.25}
            - {from: backing, to: walking, when: "!backward", duration: 0.25}
            - {from: [starting, walking], to: standing, when: "speed == 0", duration: 0.25}
            - {from: standing, to: turning, when: "to_turn != 0", duration: 0.05}
            - {from: stopping, to: standing, when: "speed == 0 && time_remaining() < 0.2", duration: 0.2}
            - {from: turning, to: standing, when: "to_turn == 0", duration: 0.2}
    output: machine
