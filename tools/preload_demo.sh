#!/usr/bin/env bash
# usage: tools/preload_demo.sh FOLDER
# Writes the demo character, under the name `demo`, for `posewire-server --preload FOLDER`.

set -euo pipefail
files=$(mktemp -d)
trap 'rm -r "$files"' EXIT

build/bin/posewire demo "$files" --write-only >/dev/null
build/bin/posewire upload "$files"/hero.{glb,yaml} --name demo --preload-dir "$1" >/dev/null
