# shellcheck shell=bash
# Builds on the current libraries of environment.yml, in place of the system's.

conda_tool() { type -P micromamba || type -P mamba || type -P conda; }

# Whether to. Debian 12 has its own libraries, which are the default there.
wants_conda() {
  case ${POSEWIRE_LIBRARIES:-} in
    conda) return 0 ;;
    system) return 1 ;;
    '') ! on_debian_12 && conda_tool >/dev/null ;;
    *) fail "POSEWIRE_LIBRARIES must be conda or system" ;;
  esac
}

# create_environment FOLDER: does nothing once it is whole. Checkouts share it, so they take turns.
create_environment() (
  mkdir -p "$POSEWIRE_CACHE"
  exec 9>"$1.lock"
  flock 9
  [[ ! -f $1/.complete ]] || return 0
  tool=$(conda_tool) || fail "put micromamba, mamba or conda on the PATH"
  say "Installing environment.yml with ${tool##*/} into $1"
  rm -rf "$1"
  "$tool" env create --quiet --yes --prefix "$1" --file environment.yml
  touch "$1/.complete"
)

# Puts the environment's compiler, libraries and programs first, for the rest of the script.
use_conda() {
  # Named by what it holds, so that an edit to the list gives a new one.
  conda_prefix=$POSEWIRE_CACHE/conda-$(grep -v '^#' environment.yml | sha256sum | cut -c 1-12)
  create_environment "$conda_prefix"
  export PATH=$conda_prefix/bin:$PATH
  export CC=$conda_prefix/bin/gcc CXX=$conda_prefix/bin/g++ PYTHON=$conda_prefix/bin/python3
}

# The tests and the demo on those libraries, built as quickly as can be. Options go to ctest.
conda_check() {
  export POSEWIRE_LIBRARIES=conda
  build_dir=build-conda
  need_build_packages
  configure $build_dir -DPOSEWIRE_QUICK_BUILD=ON
  run_tests "$@"
  demo
}
