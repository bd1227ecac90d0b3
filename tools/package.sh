# shellcheck shell=bash
# Makes the .deb, and shows that Posewire works once it is installed.

need_example_packages() { need_packages python3-grpcio python3-protobuf; }

package() {
  need_packages dpkg-dev file
  build_programs
  (cd build && cpack)
}

# clone_checkout FOLDER: clones a repository of the checkout as it stands, committed or not.
clone_checkout() {
  local origin=${scratch:?}/origin.git
  local git=(git --git-dir "$origin" --work-tree . -c user.name=dev -c user.email=dev@localhost)
  git init --quiet --bare --initial-branch main "$origin"
  "${git[@]}" add --all
  "${git[@]}" commit --quiet --no-verify --no-gpg-sign --message "The checkout"
  git clone --quiet "file://$origin" "$1"
}

# Prints the file that names this machine's sources of Debian packages.
apt_sources() {
  local sources=/etc/apt/sources.list.d/debian.sources
  if [[ -f $sources ]]; then echo $sources; else echo /etc/apt/sources.list; fi
}

# check_on_clean_system DEB: installs it with apt in a minimal Debian 12 that lasts for the check.
check_on_clean_system() {
  local install='apt-get install -qq -y --no-install-recommends >/dev/null' recommended
  recommended=$(dpkg-deb --field "$1" Recommends | tr -d ,)
  need_packages mmdebstrap
  # shellcheck disable=SC2016 # mmdebstrap gives each hook the system's root as $1.
  as_root mmdebstrap --quiet --variant=apt --format=null \
    --customize-hook="upload $1 /posewire.deb" \
    --chrooted-customize-hook="$install /posewire.deb" \
    --chrooted-customize-hook='posewire demo >/dev/null && posewire-server --version' \
    --chrooted-customize-hook="$install cmake curl g++ make $recommended" \
    --customize-hook='mkdir "$1/checks" && cp -r tools tests "$1/checks"' \
    --chrooted-customize-hook='/checks/tests/install/check.sh /usr' \
    bookworm /dev/null "$(apt_sources)"
}

# install_check [--clean-system]
install_check() {
  local clone=$scratch/clone deb=$scratch/posewire.deb
  [[ ${1:---clean-system} == --clean-system ]] || fail "no option $1: there is --clean-system"
  need_packages git make
  need_example_packages
  say "Building and installing a clone"
  clone_checkout "$clone"
  "$clone/dev" package
  cmake --install "$clone/build" --prefix "$scratch/installed" >/dev/null
  mv "$clone"/build/posewire_*.deb "$deb"
  rm -rf "$clone"
  mv "$scratch/installed" "$scratch/moved here"

  say "Checking the installation, moved elsewhere and with the clone gone"
  tests/install/check.sh "$scratch/moved here" --thorough

  say "Checking the .deb, of $(($(stat -c %s "$deb") / 1000)) kB"
  if (($# > 0)); then
    check_on_clean_system "$deb"
  else
    apt-get install --simulate -qq "$deb" >/dev/null
    dpkg-deb --extract "$deb" "$scratch/unpacked"
    tests/install/check.sh "$scratch/unpacked/usr"
  fi
  say "Both installations work"
}
