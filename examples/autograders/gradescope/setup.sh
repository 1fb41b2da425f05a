#!/usr/bin/env bash
# Gradescope runs this once, while it builds the autograder. It fails if the course cannot be set.
set -euo pipefail
cd "$(dirname "$0")"
chmod +x argusc
./argusc exercises course.toml --check
