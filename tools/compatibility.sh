# shellcheck shell=bash
# Records a release's public surface, and holds the protos to every release's. The rest of the
# records are checked by the tests. See docs/compatibility.md.

releases=tests/compatibility/releases

need_compatibility_packages() { need_packages python3-grpcio python3-protobuf python3-yaml; }

check_breaking_protos() {
  local image status=0
  for image in "$releases"/*/api.binpb; do
    buf breaking --against "$image" || status=1
  done
  return $status
}

# freeze [--again]: writes the records of the project's version, and of no other.
freeze() {
  local version folder latest
  version=$(sed -n 's/^project(posewire VERSION \([0-9.]*\) .*/\1/p' CMakeLists.txt)
  folder=$releases/$version
  if [[ ! -d $folder ]]; then
    latest=$(printf '%s\n' "$releases"/* | sort --version-sort | tail -n 1)
    cp -r "$latest" "$folder"
  elif [[ ${1:-} != --again ]]; then
    fail "$version is recorded. If it is not yet released, record it anew with: ./dev freeze --again"
  fi
  need_buf
  need_compatibility_packages
  build posewire posewire-server
  buf build --as-file-descriptor-set --exclude-source-info --output "$folder/api.binpb"
  PYTHONPATH=tests/support_python /usr/bin/python3 -B tests/compatibility/record.py "$folder"
  say "Recorded $folder"
}
