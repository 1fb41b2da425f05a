#!/usr/bin/env bash
# Builds the static site, and works both it and the page of `argusc serve` in headless browsers.
# Set CHROMIUM and FIREFOX to use browsers of your own.
set -euo pipefail
[ -n "${CHROMIUM:-}" ] || .ci/install chromium fonts-dejavu-core
[ -n "${FIREFOX:-}" ] || .ci/install firefox-esr
chromium=${CHROMIUM:-$(command -v chromium)}
firefox=${FIREFOX:-$(command -v firefox-esr)}
unset CHROMIUM FIREFOX
command -v npm >/dev/null || .ci/install nodejs npm
npm ci --no-audit --no-fund
# Unlike `cargo build`, this shares what the tests have built.
cargo test --workspace --locked --no-run
target=${CARGO_TARGET_DIR:-target}
export ARGUSC=$target/debug/argusc

.ci/install clang llvm wasi-libc
(
    rustup target add wasm32-unknown-unknown 2>/dev/null || PATH=$(.ci/cross-toolchain):$PATH
    # This also shows that argus-core builds for wasm32-unknown-unknown.
    rm -rf "$target/site"
    web/build.sh "$target/site"
)

CHROMIUM=$chromium npm test
CHROMIUM=$chromium ARGUS_SITE=$target/site npm test
FIREFOX=$firefox ARGUS_SITE=$target/site npm run test:main-paths
