# shellcheck shell=bash
# Runs the examples as examples/README.md says to, and checks what they print. The caller exports
# the variables that the README names, and has started the server.

# expect FILE PATTERN...: fails, showing the file, unless each pattern matches a whole line of it.
expect() {
  local file=$1 pattern
  shift
  for pattern in "$@"; do
    grep -qxE "$pattern" "$file" || fail "no line matches \"$pattern\" in:"$'\n'"$(cat "$file")"
  done
}

# refused PATTERN COMMAND...: the command must end with status 1, and print a line that matches.
refused() {
  local pattern=$1 status=0
  shift
  "$@" &>"${scratch:?}/refusal" || status=$?
  expect "$scratch/refusal" "$pattern"
  ((status == 1)) || fail "$* ended with status $status"
}

# The one that has the system's or the environment's packages, whatever is first on the PATH.
python3() { "${PYTHON:-/usr/bin/python3}" "$@"; }
export -f python3

# follow_readme HEADING: runs the section's commands in a new folder, which `folder` then names.
# What they print is in its file `output`.
follow_readme() {
  folder=$(mktemp -d -p "$scratch")
  awk -v heading="## $1" '/^## / { wanted = $0 == heading }
                          /^```/ { inside = !inside; next }
                          wanted && inside' "${share:?}/examples/README.md" >"$folder/commands"
  (cd "$folder" && bash -euo pipefail commands) &>"$folder/output" ||
    fail "the README's commands for $1 failed:"$'\n'"$(cat "$folder/output")"
}

expect_no_sessions() {
  posewire sessions list --server "${server:?}" --json >"$scratch/sessions"
  if grep -q '"name"' "$scratch/sessions"; then fail "the example left its session behind"; fi
}

# check_game PROGRAM
check_game() {
  "$1" >"$scratch/embedded"
  expect "$scratch/embedded" \
    'the sniper aims at z = (2\.[89]|3\.0), but the knight has run on to z = 3\.[4-6]' \
    "tick 30: the sniper's shot hits the knight's head, and leaves 40 health" \
    'the knight is stopped at z = 6\.0, and swings' \
    "tick [0-9]+: the knight's cut hits the guard's [a-z_]+, and leaves (40|75) health" \
    'the match ends with the hash [0-9a-f]{16}'
  (($(grep -c ' hits ' "$scratch/embedded") == 2)) || fail "a blow was counted twice"
  "$1" "$server" | diff "$scratch/embedded" - || fail "the server played another match"
  expect_no_sessions
}

# check_client HEADING
check_client() {
  follow_readme "$1"
  expect "$folder/output" 'tick [0-9]+: a footstep' \
    'at tick 24 the head was at -?0\.[0-9]+, 1\.[45][0-9], (2\.9|3\.0)[0-9]' \
    'a shot at that place now misses' 'rewound, it hits the head at 9\.9 m' \
    ENCODING_{FLOATS,RIGID_FLOATS,MATRICES,QUANTIZED}': [1-9][0-9]{2} bones match'
  expect_no_sessions
}
