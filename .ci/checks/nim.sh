#!/usr/bin/env bash
# A task from outside the crate gets the whole command line, and resumes its runs of every format.
set -euo pipefail
cargo build --locked --example nim --bin lithos

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "${CARGO_TARGET_DIR:-target}"/debug/{lithos,examples/nim} "$work"
cp -r tests/lithos/fixtures/format-1/nim "$work/released"
cp tests/lithos/fixtures/format-1/nim.expected "$work"
cd "$work"

./nim --help | grep -e --generations >/dev/null
./nim --dir whole --generations 100 --seed 4 --quiet | tee ending
grep -E '^takes( +1 +2 +3 +[123]){5}$' ending
./nim --dir parts --generations 40 --seed 4 --quiet >/dev/null
./nim evolve --dir parts --generations 100 --quiet >/dev/null
for file in data log.tsv champions.jsonl; do cmp whole/$file parts/$file; done

./nim simplify whole >small.lithos
./lithos run small.lithos --input=7 --json | grep '"top":3,' >/dev/null
for program in nim lithos; do ./$program report whole -o - | grep takes >/dev/null; done

echo "[Max Moves] 1000" >released/params
./nim --dir released --generations 9 --quiet >/dev/null
(cat released/log.tsv && ./nim export --dir released | sed 's/ \[.*//') | cmp - nim.expected
echo "Nim evolves, resumes, simplifies and reports"
