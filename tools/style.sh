# shellcheck shell=bash
# Formats and lints C++, Protocol Buffers, shell, Python, TypeScript and JavaScript.

# select_files PATTERN [PATH...]: sets `files` to the project's files, under the paths if any are
# given, whose names match the regular expression. Fails if there are none.
select_files() {
  local pattern=$1
  shift
  mapfile -t files < <(find "${@:-.}" -type d \
    \( -name .git -o -name build -o -name 'build-*' -o -name node_modules -o -name generated \) \
    -prune -o -type f -print | sed 's|^\./||' | grep -E "$pattern" | sort)
  ((${#files[@]} > 0))
}

cpp_files='\.(cc|h)$'
proto_files='\.proto$'
python_files='\.py$'
script_files='\.(ts|js|mjs)$'
web_files='\.(ts|js|mjs|css|html)$'
shell_files='\.sh$|^dev$|^\.ci/run$'

require_paths() {
  local path
  for path in "$@"; do
    [[ -e $path ]] || fail "no such path in the project: $path"
  done
}

format() {
  require_paths "$@"
  if select_files "$cpp_files" "$@"; then
    need_packages clang-format-19
    clang-format-19 -i "${files[@]}"
  fi
  if select_files "$python_files" "$@"; then
    need_packages black
    black --quiet --line-length 100 "${files[@]}"
  fi
  if select_files "$web_files" "$@"; then
    need_node_modules
    prettier --config package.json --log-level warn --write "${files[@]}"
  fi
  if select_files '\.cs$' "$@"; then format_csharp; fi
}

# Runs a linter, and remembers its failure so that the others still run.
linter() {
  say "$1"
  "$@" || failed_linters+=("$1")
}

# Brings the compile commands and protoc's headers up to date.
generate_headers() {
  local headers
  need_build_packages
  configure build
  build_in build build.ninja >/dev/null
  mapfile -t headers < <(ninja -C build -t targets all | grep -o '^generated/.*\.pb\.h')
  build_in build "${headers[@]}"
}

# The Python example imports code that is generated from the protos.
check_python_types() {
  local stubs=${scratch:?}/stubs
  need_packages mypy-protobuf protobuf-compiler
  mkdir "$stubs"
  protoc -I proto proto/posewire/v1/*.proto "--mypy_out=quiet:$stubs" "--mypy_grpc_out=quiet:$stubs"
  MYPYPATH=$stubs mypy --no-error-summary --cache-dir "$POSEWIRE_CACHE/mypy" "$@"
}

# The store's parts make one script, in this order.
check_lua() {
  cat server/store/redis_{common,library,sessions,main}.lua |
    luacheck - --quiet --no-color --std lua51 --max-line-length 100 --read-globals redis cjson ARGV
}

lint() {
  local failed_linters=()
  require_paths "$@"
  if select_files "$shell_files" "$@"; then
    need_packages shellcheck
    linter shellcheck --external-sources "${files[@]}"
  fi
  if select_files "$python_files" "$@"; then
    need_packages black flake8 mypy
    linter black --quiet --diff --check --line-length 100 "${files[@]}"
    linter flake8 --max-line-length 100 --extend-ignore E203 "${files[@]}"
    linter check_python_types "${files[@]}"
  fi
  if select_files '\.lua$' "$@"; then
    need_packages lua-check
    linter check_lua
  fi
  if select_files "$web_files" "$@"; then
    need_node_modules
    linter prettier --config package.json --log-level warn --check "${files[@]}"
  fi
  if select_files "$script_files" "$@"; then
    node client/js/generate-node.mjs
    linter eslint --max-warnings 0 "${files[@]}"
  fi
  if select_files '^client/viewer/page/.*\.ts$' "$@"; then
    linter tsc --noEmit --project client/viewer/page
  fi
  if select_files '^(client/js|examples/(arena|node))/.*\.(ts|mjs)$' "$@"; then
    linter tsc --noEmit --project client/js
    linter tsc --project examples/arena
    linter tsc --project examples/node
  fi
  if select_files '\.cs$' "$@"; then linter format_csharp --verify-no-changes; fi
  if select_files "$proto_files" "$@"; then
    need_buf
    linter buf lint
    linter check_breaking_protos
  fi
  if select_files "$cpp_files" "$@"; then
    need_packages clang-19 clang-format-19 clang-tidy-19 python3
    linter clang-format-19 --dry-run --Werror "${files[@]}"
    generate_headers
    # The peer benchmarks compile only against their libraries' headers.
    if ! grep -q '^POSEWIRE_OZZ_DIR:PATH=.' build/CMakeCache.txt; then
      mapfile -t files < <(printf '%s\n' "${files[@]}" | grep -v '^tests/bench/peer/[^/]*$')
    fi
    if ! grep -q '^POSEWIRE_ACL_DIR:PATH=.' build/CMakeCache.txt; then
      mapfile -t files < <(printf '%s\n' "${files[@]}" | grep -v '^tests/bench/peer/acl/')
    fi
    linter tools/tidy.py --jobs "$(cores)" --cache "$POSEWIRE_CACHE/tidy" "${files[@]}"
  fi
  ((${#failed_linters[@]} == 0)) || fail "findings from: ${failed_linters[*]}"
  say "No findings"
}
