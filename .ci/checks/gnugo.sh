#!/usr/bin/env bash
# Holds our Go rules, GTP and SGF against GNU Go.
set -euo pipefail
.ci/install gnugo
PATH="$PATH:/usr/games" cargo test --locked --test lithos gnugo:: -- --ignored
