# shellcheck shell=bash
# Runs real servers on free loopback ports until the script ends.

stop_process() {
  kill "$1" 2>/dev/null || return 0
  wait "$1"
}

# has_logged PID LOG PATTERN: ends the script, showing the log, if the process has died instead.
has_logged() {
  grep -qE "$3" "$2" && return 0
  kill -0 "$1" 2>/dev/null || fail "a server stopped as it started:"$'\n'"$(cat "$2")"
  return 1
}

# start_process PATTERN COMMAND...: sets `ready_line` to the first line of its log that matches.
start_process() {
  local pattern=$1 log
  shift
  log=$(mktemp -p "${scratch:?}")
  "$@" >"$log" 2>&1 </dev/null &
  at_exit stop_process $!
  wait_for "$1 to start" has_logged $! "$log" "$pattern"
  ready_line=$(grep -m 1 -E "$pattern" "$log")
}

# ready_address KEY: the address that `ready_line` gives for the key, in JSON or as key=value.
ready_address() { sed -E "s/.*[\" ]$1[\":= ]+([0-9.]+:[0-9]+).*/\\1/" <<<"$ready_line"; }

# serve COMMAND...: starts a posewire-server, and sets `server` and `metrics` to its addresses.
serve() {
  start_process '"serving"' "$@" --listen 127.0.0.1:0 --metrics-listen 127.0.0.1:0 --log-format json
  server=$(ready_address address)
  metrics=$(ready_address metrics_address)
  say "Posewire is serving on $server, with metrics at http://$metrics/metrics"
}

# Serves from the build, with the graph `demo` loaded as it is in the container image.
serve_built() {
  serve posewire-server --data-dir "$scratch/data" --preload "${build_dir:?}/share/posewire/preload"
}

get() { curl --silent --show-error --fail --noproxy '*' --max-time 10 "$@"; }

# Plays the demo through a server, and shows what the server measured meanwhile.
demo() {
  build_programs
  serve_built
  posewire demo --server "$server" "$@"
  echo
  say "The server's own latencies, from /metrics"
  get "http://$metrics/metrics" | awk -f tools/latencies.awk
  echo
  say "Now watch it, drive it and shoot at it in your browser:"
  echo "    $build_dir/bin/posewire view $build_dir/share/posewire/demo/duel.yaml"
}
