#!/usr/bin/env bash
# Lints the browser scripts and their tests, and checks their JSDoc types.
set -euo pipefail
command -v npm >/dev/null || .ci/install nodejs npm
npm ci --no-audit --no-fund
npm run lint
