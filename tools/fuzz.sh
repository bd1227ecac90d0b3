# shellcheck shell=bash
# Runs the targets of tests/fuzz under libFuzzer, ASan and UBSan.

fuzz_targets() {
  grep -l '^posewire_fuzz_target' tests/fuzz/*/CMakeLists.txt | cut -d/ -f3
}

# fuzz_one SECONDS TARGET: prints one line, and the log's end too if there is a finding.
fuzz_one() {
  local seconds=$1 target=$2 regression
  local program=build-fuzz/tests/bin/tests_fuzz_$target folder=build-fuzz/fuzz/$target
  mkdir -p "$folder/corpus"
  "$program" --write-seeds "$folder/corpus" || return
  for regression in "tests/fuzz/$target"/regressions/*; do
    [[ -f $regression ]] || continue
    "$program" --from-text "$regression" >"$folder/corpus/${regression##*/}" || return
  done
  # Short stacks for allocations make it faster; a finding that is run again has whole ones.
  if TMPDIR=${scratch:?} ASAN_OPTIONS=malloc_context_size=2 UBSAN_OPTIONS=print_stacktrace=1 \
    "$program" "$folder/corpus" \
    "-max_total_time=$seconds" -max_len=200000 -timeout=60 -rss_limit_mb=4096 \
    "-artifact_prefix=$folder/" >"$folder/log" 2>&1; then
    awk -v target="$target" \
      '$2 == "DONE" { printf "%-10s %9d runs, %6d edges\n", target, substr($1, 2), $4 }' "$folder/log"
  else
    grep -v '^#[0-9]' "$folder/log" | tail -n 80 >&2
    printf '%-10s FAILED: see %s\n' "$target" "$folder/log"
    return 1
  fi
}

# fuzz [SECONDS] [TARGET...]
fuzz() {
  local seconds=60 targets target running=0 failures=0
  if [[ ${1:-} =~ ^[1-9][0-9]*$ ]]; then
    seconds=$1
    shift
  fi
  targets=("$@")
  (($# > 0)) || mapfile -t targets < <(fuzz_targets)
  for target in "${targets[@]}"; do
    grep -qxF -- "$target" <(fuzz_targets) ||
      fail "no fuzz target \"$target\"; there are: $(fuzz_targets | xargs)"
  done
  configure_fuzz_build
  build_in build-fuzz "${targets[@]/#/tests_fuzz_}"

  say "Fuzzing for $seconds s each: ${targets[*]}"
  for target in "${targets[@]}"; do
    fuzz_one "$seconds" "$target" &
    if ((++running == $(cores))); then
      wait -n || failures=$((failures + 1))
      running=$((running - 1))
    fi
  done
  while ((running-- > 0)); do wait -n || failures=$((failures + 1)); done
  ((failures == 0)) || fail "$failures of the targets found a fault"
}
