# shellcheck shell=bash
# Installs what is missing, and says so first.

on_debian_12() { grep -qs '^VERSION_CODENAME=bookworm$' /etc/os-release; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif have sudo; then
    sudo "$@"
  else
    fail "there is no sudo here; run this as root: $*"
  fi
}

is_installed() {
  # Node.js often comes from elsewhere, with an npm that Debian's package would conflict with.
  if [[ $1 == nodejs || $1 == npm ]] && have npm; then return 0; fi
  [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]
}

# Installs Debian 12 packages. On any other system it names them and goes on.
need_packages() {
  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ! on_debian_12; then
    say "This is not Debian 12, so nothing is installed for you. You need the equivalents of:"
    echo "${missing[*]}" | fold -s -w 96 | sed 's/^/    /' >&2
    return 0
  fi
  say "Installing with apt-get: ${missing[*]}"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

need_build_packages() {
  local packages
  if wants_conda; then
    [[ -n ${conda_prefix?} ]] || use_conda
    return
  fi
  on_debian_12 || say "With micromamba, mamba or conda on the PATH, the libraries would be installed"
  read -ra packages <<<"$(grep -v '^#' tools/packages.txt | tr '\n' ' ')"
  need_packages "${packages[@]}"
}

# unpack_packages FOLDER ARCHITECTURE PACKAGE...: puts Debian packages' files in a folder instead of
# installing them, so that the system gains no service and no foreign architecture.
unpack_packages() {
  local folder=$1 architecture=$2 work archive
  shift 2
  [[ ! -d $folder ]] || return 0
  on_debian_12 || fail "this needs Debian 12's packages for $architecture: $*"
  say "Unpacking into $folder: $*"
  work=$(mktemp -d -p "${scratch:?}")
  mkdir -p "$work/lists/partial" "$work/files" "$(dirname "$folder")"
  local apt=(apt-get -qq -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update
  (cd "$work" && "${apt[@]}" download "$@")
  for archive in "$work"/*.deb; do dpkg-deb -x "$archive" "$work/files"; done
  mv "$work/files" "$folder"
}

need_buf() {
  local version=1.66.0
  local folder=$POSEWIRE_CACHE/buf-$version
  PATH=$PATH:$folder/node_modules/.bin
  have buf && return 0
  have npm || need_packages npm
  say "Installing buf $version with npm into $folder"
  npm install --silent --no-audit --no-fund --prefix "$folder" "@bufbuild/buf@$version"
}

need_grpcurl() {
  local version=1.9.3
  local folder=$POSEWIRE_CACHE/grpcurl-$version
  PATH=$PATH:$folder/bin
  have grpcurl && return 0
  have micromamba || fail "put grpcurl on the PATH, or micromamba to install it with"
  say "Installing grpcurl $version with micromamba into $folder"
  micromamba create -q -y -p "$folder" -c conda-forge "grpcurl=$version"
}

need_prometheus() {
  local folder=$POSEWIRE_CACHE/prometheus
  PATH=$PATH:$folder/usr/bin
  have prometheus && have promtool && return 0
  unpack_packages "$folder" "$(dpkg --print-architecture)" prometheus
}

# Redis and HAProxy, for the tests to start. Installing their packages would start them as services.
need_services() {
  local folder=$POSEWIRE_CACHE/services
  PATH=$PATH:/usr/sbin:$folder/usr/bin:$folder/usr/sbin
  have redis-server && have redis-cli && have haproxy && return 0
  if ! on_debian_12; then
    have redis-server || need_packages redis-server
    return 0
  fi
  need_packages libatomic1 libjemalloc2 liblzf1 libsystemd0 \
    liblua5.3-0 libopentracing-c-wrapper0 libpcre2-8-0
  unpack_packages "$folder" "$(dpkg --print-architecture)" redis-server redis-tools haproxy
}
