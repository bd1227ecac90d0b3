#!/usr/bin/env bash
# usage: .ci/reference.sh FOLDER
# Runs FOLDER/check, which holds the built command line to results computed elsewhere: in process,
# through a server, and its assets on each instruction set of this CPU. Then its other checkers.

cd "$(dirname "$0")/.." || exit
source tools/common.sh
source tools/install.sh
source tools/servers.sh

folder=$1
status=0

check() {
  say "check $*"
  "$folder/check" "$@" || status=1
}

need_packages jq python3
check
check "$folder/fbx"
for checker in check-reports check-retargeting; do
  say $checker
  "$folder/$checker" || status=1
done
serve_built
check --server "$server"
simd_names=$(posewire version --json | jq -er '.simd[]')
for simd in $simd_names; do
  check --simd "$simd" "$folder/assets"
done
exit $status
