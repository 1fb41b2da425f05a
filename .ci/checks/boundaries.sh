#!/usr/bin/env bash
# Someone who wants only to evolve programs for tables builds no web server, parser generator or disassembler.
set -euo pipefail
tree=$(cargo tree --locked --package lithos-tasks --package lithos-evolve --edges normal,build --prefix none)
grep -q '^lithos-machine ' <<<"$tree"
if grep -E '^(axum|tokio|lalrpop|capstone|clap) ' <<<"$tree"; then
    echo "Lithos's libraries must not depend on these" >&2
    exit 1
fi
