# shellcheck shell=bash
# The npm package in client/js, its tests and benchmark, and the arena example.

# Leaves the package in build/js, where the checkout's own scripts import it by name.
build_js() {
  need_packages cmake ninja-build libhwy-dev libxxhash-dev clang-19 lld-19 wasi-libc \
    libc++-19-dev-wasm32 libc++abi-19-dev-wasm32 libclang-rt-19-dev-wasm32
  need_node_modules
  # `./dev determinism` shares this folder.
  configure build-wasm --toolchain cmake/Wasm.cmake -DPOSEWIRE_RUNTIME_ONLY=ON \
    "-DPOSEWIRE_SCENARIO_LOG=$PWD/build/tests/long_scenario.log"
  build_in build-wasm client_js_wasm
  rm -rf build/js
  node client/js/generate-node.mjs
  tsc --project client/js
  node client/js/build.mjs build-wasm/bin/runtime.wasm
  ln -sfn ../build/js node_modules/posewire
}

# The empty tsconfig keeps esbuild from the package's sources, which the example's own points to.
bundle_arena() {
  mkdir -p build/arena
  cp examples/arena/index.html build/share/posewire/demo/hero.glb build/arena
  posewire bundle build/share/posewire/demo/hero.{glb,yaml} --out build/arena/hero.pwb
  local esbuild=(esbuild --bundle --format=esm '--tsconfig-raw={}' --log-level=warning)
  "${esbuild[@]}" examples/arena/page.ts --outdir=build/arena
  "${esbuild[@]}" examples/arena/{main,server}.ts --platform=node --packages=external \
    --outdir=build/arena --out-extension:.js=.mjs
}

# arena [PORT]
arena() {
  build_programs
  build_js
  bundle_arena
  node build/arena/main.mjs "$@"
}

# js [OPTION...]: the options go to `node --test`.
js() {
  need_services
  build installable long_scenario_log
  build_js
  bundle_arena
  have chromium || have chromium-browser || have google-chrome || need_packages chromium
  have firefox || need_packages firefox-esr
  local knight=$PWD/../shared/assets/Knight.glb
  [[ ! -f $knight ]] || export POSEWIRE_TEST_MODEL=${POSEWIRE_TEST_MODEL:-$knight}
  node --test --test-reporter=spec --test-concurrency=1 "$@" tests/js/{,node/}*.test.mjs
}

# bench_js [ASSET]
bench_js() {
  build_programs
  build_js
  node tests/js/bench/layered.mjs "$@"
}
