#!/usr/bin/env bash
# usage: tests/examples/run.sh BUILD_FOLDER cpp|python
# Runs one of the checkout's examples against a real server.

built=$1
cd "$(dirname "$0")/../.." || exit
source tools/common.sh
source tools/servers.sh
source tests/examples/checks.sh

PATH=$built/bin:$built/tests/bin:$PATH
export share=$PWD server
serve posewire-server --data-dir "$scratch/data" --preload "$built/share/posewire/preload"

case $2 in
  cpp)
    check_game game_server
    refused 'SERVER_UNREACHABLE: .*' game_server "unix:$scratch/nothing"
    ;;
  python)
    check_client Python
    posewire graphs delete demo --server "$server"
    refused 'NOT_FOUND: .*"demo".*' python3 "$folder/client.py" "$server"
    ;;
  *) fail "no example $2" ;;
esac
