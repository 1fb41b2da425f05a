#!/usr/bin/env bash
# The packaged crates must install, and the commands must work from an empty folder.
set -euo pipefail
export CARGO_TARGET_DIR=$(realpath "${CARGO_TARGET_DIR:-target}")
RUSTDOCFLAGS="-D warnings" cargo doc --workspace --lib --no-deps --locked
cargo package --workspace --locked --no-verify --allow-dirty

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
for crate in "$CARGO_TARGET_DIR"/package/*.crate; do tar -xzmf "$crate"; done
# A debug build shares its dependencies with the tests.
cargo install --debug --locked --path argus-lithos-* --root . \
    --config "patch.crates-io.argus-runtime.path='$(realpath argus-runtime-*)'"
rm -r argus-*

echo 'procedure main { bark; forward; turn; forward; }' >walk.argus
bin/argusc verify walk.argus --exercise corner
bin/argusc build walk.argus -o walk
./walk --json | grep '"at":\[1,1\]'
bin/lithos evolve --dir run --generations 3 --population 10 --quiet
bin/lithos report run
