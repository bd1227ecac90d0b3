# shellcheck shell=bash
# What every script starts with, from the project's root: strict mode, messages, a scratch folder,
# and an exit that stops whatever the script started.

set -euo pipefail

# Downloaded tools and lint results, shared by all checkouts.
export POSEWIRE_CACHE="${POSEWIRE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/posewire}"
PATH="$PWD/build/bin:$PATH"
export build_dir=build
# Set while the libraries are those of environment.yml.
export conda_prefix=

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

cores() { nproc 2>/dev/null || getconf _NPROCESSORS_ONLN; }

# wait_for WHAT COMMAND...: tries the command until it succeeds, for about a minute.
wait_for() {
  local what=$1 deadline=$((SECONDS + 60))
  shift
  until "$@"; do
    ((SECONDS < deadline)) || fail "gave up waiting for $what"
    sleep 0.1
  done
}

# at_exit COMMAND...: runs the command when the script ends, before those registered earlier.
at_exit() { exit_commands="$(printf '%q ' "$@") || true; $exit_commands"; }

exit_commands=
trap 'eval "$exit_commands"' EXIT
trap 'exit 130' INT
trap 'exit 143' TERM

scratch=$(mktemp -d)
at_exit rm -rf "$scratch"
