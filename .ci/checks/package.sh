#!/usr/bin/env bash
# The packaged crates must install, and the commands must work from an empty folder.
set -euo pipefail
export CARGO_TARGET_DIR=$(realpath "${CARGO_TARGET_DIR:-target}")
RUSTDOCFLAGS="-D warnings" cargo doc --workspace --lib --no-deps --locked
rm -rf "$CARGO_TARGET_DIR/package"
cargo package --workspace --exclude argus-web --exclude argus-lithos-python --locked --no-verify --allow-dirty

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
for crate in "$CARGO_TARGET_DIR"/package/*.crate; do tar -xzmf "$crate"; done
mv argus-lithos-[0-9]* commands
for folder in argus-* lithos-*; do echo "${folder%-*} = { path = '$PWD/$folder' }"; done | sed '1i [patch.crates-io]' >patches.toml
# A debug build shares its dependencies with the tests.
cargo install --debug --locked --path commands --root . --config patches.toml
rm -r commands argus-* lithos-*

echo 'procedure main { bark; forward; turn; forward; }' >walk.argus
bin/argusc verify walk.argus --exercise corner
bin/argusc build walk.argus -o walk
./walk --json | grep '"at":\[1,1\]'
bin/lithos evolve --dir run --generations 3 --population 10 --quiet
bin/lithos report run
