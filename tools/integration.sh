# shellcheck shell=bash
# Holds a running server to the outside tools that people use with it.

# check_documented_calls ADDRESS: runs the blocks of docs/api.md that call grpcurl, in order, as a
# reader would paste them.
check_documented_calls() {
  local server=$1 calls=${scratch:?}/calls.sh
  need_grpcurl
  awk '/^```sh$/ { block = ""; inside = 1; next }
       /^```$/ { if (inside && block ~ /grpcurl/) printf "%s", block; inside = 0 }
       inside { block = block $0 "\n" }' docs/api.md |
    sed -E "s/(127\.0\.0\.1|localhost):50051/$server/g" >"$calls"
  (cd "$(mktemp -d -p "$scratch")" && POSEWIRE_SERVER=$server bash -euvo pipefail "$calls") \
    >"$calls.out" 2>"$calls.log" || fail "in docs/api.md:"$'\n'"$(tail "$calls.log")"
  grep -q '"rotation"' "$calls.out" || fail "the commands in docs/api.md read no pose"
  say "The $(grep -c grpcurl "$calls") grpcurl commands of docs/api.md ran, and read a pose"
}

# query_prometheus ADDRESS QUERY: prints the query's value, and fails unless it is above 0.
query_prometheus() {
  get "http://$1/api/v1/query" --data-urlencode "query=($2) > 0" 2>/dev/null |
    grep -oE '"value":\[[^]]*' | cut -d '"' -f 4
}

# check_metrics ADDRESS: has promtool check a server's metrics, and Prometheus scrape them. The
# server must have taken a step.
check_metrics() {
  local metrics=$1 config=$scratch/prometheus.yml prometheus
  local median='histogram_quantile(0.5, sum by (le) (
    posewire_rpc_duration_seconds_bucket{job="posewire", method=~"Step.*"}))'
  need_prometheus
  get "http://$metrics/metrics" | promtool check metrics
  say "promtool has no complaint about /metrics"

  sed "s/127\.0\.0\.1:9464/$metrics/" deploy/prometheus/prometheus.yml >"$config"
  start_process 'Listening on' prometheus --config.file="$config" \
    --storage.tsdb.path="$scratch/tsdb" --web.listen-address=127.0.0.1:0
  prometheus=$(ready_address address)
  wait_for "Prometheus to scrape a step's latency" \
    query_prometheus "$prometheus" "$median" >"$scratch/median"
  say "Prometheus scraped it: the median step took $(awk '{ print $1 * 1e6 }' "$scratch/median") us"
}

integration() {
  build_programs
  serve_built
  check_documented_calls "$server"
  check_metrics "$metrics"
}
