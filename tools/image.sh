# shellcheck shell=bash
# Builds the container image and proves it. Each engine's `*_start` builds and runs the image and
# waits for its health check. It sets `metrics`, `image_bytes`, and `in_container` to the words that
# run a command inside.

quietly() { "$@" >/dev/null; }

docker_is_healthy() { [[ $(docker inspect -f '{{.State.Health.Status}}' "$1") == healthy ]]; }

docker_start() {
  local container
  docker build --tag posewire .
  container=$(docker run --detach --rm --publish 127.0.0.1::9464 posewire)
  at_exit quietly docker stop "$container"
  wait_for "the container's health check" docker_is_healthy "$container"
  metrics=$(docker port "$container" 9464)
  image_bytes=$(docker image inspect -f '{{.Size}}' posewire)
  in_container=(docker exec "$container")
}

# Makes a Debian 12 image from this machine's own package sources and its micromamba, so that no
# registry of images is needed.
buildah_make_base() {
  local container sources
  sources=$(apt_sources)
  have micromamba || fail "put micromamba on the PATH"
  need_packages mmdebstrap
  say "Making the base image $1 from $sources"
  mmdebstrap --quiet --variant=minbase --include=ca-certificates bookworm "${scratch:?}/base.tar" "$sources"
  container=$(buildah from scratch)
  buildah add --quiet "$container" "$scratch/base.tar"
  buildah copy --quiet "$container" "$(command -v micromamba)" /usr/bin/micromamba
  buildah config --env PATH=/usr/sbin:/usr/bin:/sbin:/bin "$container"
  buildah commit --quiet --rm "$container" "$1"
}

buildah_build() {
  local base=localhost/posewire-micromamba authorities=/etc/ssl/certs/ca-certificates.crt
  buildah inspect --type image $base &>/dev/null || buildah_make_base $base
  # npm and micromamba get their packages from where this machine does.
  buildah bud --layers --pull-never --format docker --build-arg BASE=$base \
    --build-arg "NPM_CONFIG_REGISTRY=$(npm config get registry)" \
    --volume $authorities:$authorities:ro --build-arg NODE_EXTRA_CA_CERTS=$authorities \
    --tag posewire .
}

# image_setting FILTER: prints a part of the image's configuration, as picked by jq.
image_setting() { buildah inspect --type image posewire | jq -r ".Docker.config | $1"; }

# buildah runs only the command that it is given, on this machine's network.
buildah_start() {
  local container entrypoint health_check
  export BUILDAH_ISOLATION=${BUILDAH_ISOLATION:-chroot}
  need_packages buildah ca-certificates jq nodejs npm
  buildah_build
  container=$(buildah from --pull-never posewire)
  at_exit quietly buildah rm "$container"
  image_bytes=$(du -sb "$(buildah mount "$container")" | cut -f 1)
  mapfile -t entrypoint < <(image_setting '.Entrypoint[]')
  mapfile -t health_check < <(image_setting '.Healthcheck.Test[1:][]')
  serve buildah run "$container" -- "${entrypoint[@]}" --health-listen 127.0.0.1:0
  in_container=(buildah run --env "POSEWIRE_SERVER=${server:?}"
    --env "POSEWIRE_HEALTH_LISTEN=$(ready_address health_address)" "$container" --)
  "${in_container[@]}" "${health_check[@]}"
}

# image [docker|buildah]
image() {
  local engine=${1:-}
  if [[ -z $engine ]]; then
    if docker info &>/dev/null; then engine=docker; else engine=buildah; fi
  fi
  [[ $engine =~ ^(docker|buildah)$ ]] || fail "no engine $engine: use docker or buildah"
  if [[ $engine == buildah ]] && ((EUID != 0)); then
    say "Running buildah as root"
    as_root ./dev image buildah
    return
  fi
  need_packages curl
  "${engine}_start"
  say "The container is healthy; stepping a session of the graph that it came with"
  "${in_container[@]}" posewire sessions create proof --graph demo
  "${in_container[@]}" posewire sessions step proof --command '{character: 1, spawn: {}}'
  check_metrics "$metrics"
  say "The image posewire works, and holds $((image_bytes / 1000000)) MB"
}
