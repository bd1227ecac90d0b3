# shellcheck shell=bash
# The tools that check TypeScript and JavaScript, and the viewer's browser tests.

# Installs package-lock.json's packages in node_modules/, unless they are there.
need_node_modules() {
  PATH=$PWD/node_modules/.bin:$PATH
  cmp -s package-lock.json node_modules/.installed-lock && return 0
  need_packages nodejs npm
  say "Installing the packages of package-lock.json with npm"
  npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
  cp package-lock.json node_modules/.installed-lock
}

# browser [PATTERN]
browser() {
  build_programs
  need_node_modules
  have chromium || have chromium-browser || have google-chrome || need_packages chromium
  have firefox || need_packages firefox-esr
  need_services
  node --test-reporter=spec tests/client/viewer/browser/run.mjs "$@"
}
