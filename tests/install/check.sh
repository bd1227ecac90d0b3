#!/usr/bin/env bash
# usage: tests/install/check.sh PREFIX [--thorough]
# Uses an installation as a new user would: the demo, the viewer, the server and the C++ example.
# --thorough adds each header, the SDK's manual and the other examples.

export prefix=$1 share=$1/share/posewire server
cd "$(dirname "$0")/../.." || exit
source tools/common.sh
source tools/servers.sh
source tests/examples/checks.sh
PATH=$prefix/bin:$PATH
cd "$scratch"

check_files() {
  local file
  for file in bin/posewire{,-server} share/doc/posewire/{LICENSE,copyright,docs/sdk.md} \
    share/doc/posewire/third-party/{libcli11-dev,nlohmann-json3-dev,viewer}; do
    [[ -s $prefix/$file ]] || fail "$file is not installed"
  done
}

check_links() {
  local page target links=0
  while IFS=: read -r page target; do
    [[ -e ${page%/*}/${target#](} ]] || fail "$page links to ${target#](}, which is not installed"
    links=$((links + 1))
  done < <(grep -rHoP --include '*.md' '\]\((?!\w+:)[^)#]+' "$prefix/share")
  ((links > 0)) || fail "the manual has no links"
}

# Each must compile alone and without a warning, and so needs no header that stayed behind.
check_headers() {
  local header
  for header in "$prefix"/include/posewire/*.h; do
    g++ -std=c++20 -M -I "$prefix/include" -x c++ "$header" >includes
    if grep -E '/(grpc|grpcpp|hwy)/' includes; then fail "$header needs another package"; fi
    g++ -std=c++20 -Wall -Wextra -Werror -fsyntax-only -isystem "$prefix/include" -x c++ - \
      <<<"#include \"$header\""
  done
}

# The blocks of docs/sdk.md together are a project.
check_sdk_manual() {
  local language
  mkdir manual
  for language in cmake cpp sh; do
    sed -n "/^\`\`\`$language\$/,/^\`\`\`\$/{//!p}" "$prefix/share/doc/posewire/docs/sdk.md" \
      >"manual/block.$language"
  done
  cat - manual/block.cmake >manual/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(my_game LANGUAGES CXX)
add_executable(my_game block.cpp)
target_compile_options(my_game PRIVATE -Wall -Wextra -Werror)
END
  cmake -S manual -B manual/build "-DCMAKE_PREFIX_PATH=$prefix" >/dev/null
  cmake --build manual/build >/dev/null
  (cd manual && bash -eu block.sh >/dev/null && build/my_game) >bones
  expect bones 'head is 1\.5[0-9]* m up'
}

# Each part of the SDK must link and run without the libraries that only the others need.
check_sdk_parts() {
  mkdir parts-source
  cat >parts-source/game.cc <<'END'
#include <posewire/client.h>
int main(int, char** argv) { return posewire::CLIENT->ListGraphs({}).ok() ? 0 : 1; }
END
  cat >parts-source/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(parts LANGUAGES CXX)
find_package(posewire 1.0 REQUIRED)
# Every library on the link line then shows in ldd.
add_link_options(-Wl,--no-as-needed)
foreach(part embedded remote)
  add_executable(${part} game.cc)
  target_link_libraries(${part} PRIVATE posewire::${part})
endforeach()
target_compile_definitions(embedded PRIVATE "CLIENT=NewInProcessClient()")
target_compile_definitions(remote PRIVATE "CLIENT=NewRemoteClient(argv[1])")
END
  cmake -S parts-source -B parts "-DCMAKE_PREFIX_PATH=$prefix" >/dev/null
  cmake --build parts >/dev/null
  parts/embedded
  parts/remote "$server"
  ldd parts/embedded >embedded-libraries
  ldd parts/remote >remote-libraries
  if grep -iE 'grpc|sqlite|hiredis' embedded-libraries; then fail "an embedded game links too much"; fi
  if grep -iE 'hwy|sqlite|hiredis' remote-libraries; then fail "a remote game links too much"; fi
}

# Through CMake, and through pkg-config as a shared and as a static library.
check_c_library() {
  local flags program
  local -x PKG_CONFIG_PATH
  PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name posewire-runtime.pc)")
  posewire bundle "$share"/demo/hero.{glb,yaml} --out hero.pwb >/dev/null
  cmake -S "$share/examples/c" -B c-example "-DCMAKE_PREFIX_PATH=$prefix" >/dev/null
  cmake --build c-example >/dev/null
  # shellcheck disable=SC2162 # pkg-config puts a backslash before a space in a path.
  read -a flags <<<"$(pkg-config --cflags --libs posewire-runtime)"
  cc -std=c99 -Wall -Wextra -Wpedantic -Werror "$share/examples/c/main.c" "${flags[@]}" -o c-shared
  # shellcheck disable=SC2162 # As above.
  read -a flags <<<"$(pkg-config --cflags --libs --static posewire-runtime)"
  cc -static "$share/examples/c/main.c" "${flags[@]}" -o c-static
  for program in c-example/replica_example ./c-shared ./c-static; do
    LD_LIBRARY_PATH=$PKG_CONFIG_PATH/.. "$program" hero.pwb >hits
    expect hits 'server: hit the head at .*'
    expect hits "client: $(sed -n 's/^server: //p' hits)"
  done
  objdump -p "$PKG_CONFIG_PATH/../libposewire_runtime.so" | grep NEEDED >needed
  if grep -vE 'lib(stdc\+\+|gcc_s|m|c)\.so|ld-linux' needed; then fail "the C library needs too much"; fi
}

check_demo() {
  posewire demo >in-process
  posewire demo --server "$server" >remote
  posewire run "$share/demo/duel.yaml" >scenario
  expect in-process 'A duel, played in this process\.'
  expect remote 'A duel, played over gRPC .*'
  expect scenario '.*footstep.*'
}

viewer_shows_a_pose() {
  get --header 'Content-Type: application/json' --data '{}' "$1/api/frame" >frame
  grep -q '"bone_count"' frame
}

check_viewer() {
  local page
  start_process 'http://127' posewire view "$share"/demo/hero.{glb,yaml}
  page=$(grep -oE 'http://[0-9.:]+/[0-9a-f]+' <<<"$ready_line")
  get "$page/" >index.html
  expect index.html '.*viewer\.js.*'
  get "$page/viewer.js" >script
  grep -q WebGLRenderer script || fail "the viewer's script lacks three.js"
  wait_for "the viewer's first pose" viewer_shows_a_pose "$page"
}

check_files
check_links
serve posewire-server --data-dir data --preload "$share/preload"
check_demo
say "The demo runs"
check_viewer
say "The viewer runs"
follow_readme C++
check_game "$folder/game/game_server"
say "The C++ example builds, and plays the same match embedded and remote"
check_sdk_parts
say "A remote game links no engine or database, and an embedded one no gRPC"
check_c_library
say "The C example runs, and its library needs only the C and C++ runtimes"
if [[ ${2:-} == --thorough ]]; then
  check_headers
  check_sdk_manual
  say "Each header compiles alone, and the program of the SDK's manual runs"
  check_client Python
  say "The Python example runs"
fi
