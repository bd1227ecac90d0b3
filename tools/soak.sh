# shellcheck shell=bash
# Looks for what only shows over time.

# soak [MINUTES]: runs copies of the programs, so that a build meanwhile changes nothing.
soak() {
  build soak
  cp build/tests/bin/soak build/bin/posewire-server "${scratch:?}"
  say "Soaking a server for ${1:-15} minutes"
  "$scratch/soak" "${1:-15}" "$scratch/posewire-server"
}
