#!/usr/bin/env bash
# Works the page of `argusc serve` in headless Chromium. Set CHROMIUM to use a browser of your own.
set -euo pipefail
if [ -z "${CHROMIUM:-}" ]; then
    .ci/install chromium fonts-dejavu-core
    CHROMIUM=$(command -v chromium)
fi
command -v npm >/dev/null || .ci/install nodejs npm
npm ci --no-audit --no-fund
cargo build --locked --bin argusc
CHROMIUM=$CHROMIUM ARGUSC=${CARGO_TARGET_DIR:-target}/debug/argusc npm test
