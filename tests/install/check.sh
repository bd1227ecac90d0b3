#!/usr/bin/env bash
# usage: tests/install/check.sh PREFIX [Python|Node]...
# Uses an installation as a new user would: the demo, the viewer, the server and the C++ example, and
# then the other examples that are named.

export prefix=$1 share=$1/share/posewire server
shift
cd "$(dirname "$0")/../.." || exit
source tools/common.sh
source tools/servers.sh
source tests/examples/checks.sh
PATH=$prefix/bin:$PATH
cd "$scratch"

check_files() {
  local file
  for file in bin/posewire{,-server} share/doc/posewire/{LICENSE,copyright,docs/sdk.md} \
    share/doc/posewire/third-party/{libcli11-dev,libtinygltf-dev,viewer}; do
    [[ -s $prefix/$file ]] || fail "$file is not installed"
  done
}

# Each must compile alone and without a warning, and so needs no header that stayed behind.
check_headers() {
  local header
  for header in "$prefix"/include/posewire/*.h; do
    g++ -std=c++20 -M -I "$prefix/include" -x c++ "$header" >includes
    if grep -E '/(grpc|grpcpp|hwy)/' includes; then fail "$header needs another package"; fi
    g++ -std=c++20 -Wall -Wextra -Werror -fsyntax-only -isystem "$prefix/include" -x c++ - \
      <<<"#include \"$header\""
  done
}

check_demo() {
  posewire demo >in-process
  posewire demo --server "$server" >remote
  posewire run "$share/demo/duel.yaml" >scenario
  expect in-process 'A duel, played in this process\.'
  expect remote 'A duel, played over gRPC .*'
  expect scenario '.*footstep.*'
}

check_viewer() {
  local page
  start_process 'http://127' posewire view "$share"/demo/hero.{glb,yaml}
  page=$(grep -oE 'http://[0-9.:]+' <<<"$ready_line")
  get "$page/" >page
  expect page '.*viewer\.js.*'
  get "$page/viewer.js" >script
  grep -q WebGLRenderer script || fail "the viewer's script lacks three.js"
}

check_files
check_headers
serve posewire-server --data-dir data --preload "$share/preload"
check_demo
say "The demo runs"
check_viewer
say "The viewer runs"
follow_readme C++
check_game "$folder/game/game_server"
say "The C++ example builds, and plays the same match embedded and remote"
for language in "$@"; do
  check_client "$language"
  say "The $language example runs"
done
