#!/usr/bin/env bash
# A run must not depend on how many MPI ranks share it, nor on losing one.
set -euo pipefail
.ci/install openmpi-bin libopenmpi-dev libclang-dev pkg-config procps
cargo clippy --locked --features mpi --all-targets -- -D warnings
cargo build --locked --features mpi --bin lithos

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "${CARGO_TARGET_DIR:-target}/debug/lithos" examples/tables/multiplexer.csv "$work"
cd "$work"

# Containers run as root, and may have fewer cores than ranks. All the ranks are local.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
mpirun=(mpirun --oversubscribe --bind-to none --mca btl self,vader --mca mpi_yield_when_idle 1 --timeout 300)
ranks() { "${mpirun[@]}" -n "$1" ./lithos evolve --quiet "${@:2}" >/dev/null; }
alone() { ./lithos evolve --quiet "$@" >/dev/null; }
same() { for file in data log.tsv champions.jsonl; do cmp "$1/$file" "$2/$file"; done; }
rows() { if [ -e "$1/log.tsv" ]; then wc -l <"$1/log.tsv"; else echo 0; fi; }

go=(--seed 1 --board 7 --population 20 --max-time 300 --init random --autosave-frequency 5)
identical() {
    alone --dir "$1-alone" --generations 20 "${@:2}"
    ranks 1 --dir "$1-1" --generations 20 "${@:2}"
    ranks 3 --dir "$1-3" --generations 20 --threads 2 --check-engine 0.1 "${@:2}"
    same "$1-alone" "$1-1"
    same "$1-alone" "$1-3"
    echo "$1: no MPI, 1 rank and 3 ranks are identical"
}
identical round-robin "${go[@]}"
identical sampled "${go[@]}" --opponents 3 --past-champions 2 --selection lexicase
identical table --seed 1 --task table --cases multiplexer.csv --holdout 0.2 --population 100

ranks 3 --dir seeds --seeds 1..2 --generations 20 "${go[@]:2}"
same round-robin-alone seeds/seed-1
ranks 3 --dir timed --time-limit 2s "${go[@]}"
status=0
ranks 3 --dir timed --seed 2 2>/dev/null || status=$?
[ $status = 2 ]
echo "many seeds, a time limit and a refusal all end in good order"

"${mpirun[@]}" -n 2 sh -c 'exec ./lithos evolve --quiet --dir own-$OMPI_COMM_WORLD_RANK --seed $OMPI_COMM_WORLD_RANK "$@"' \
    sh --generations 20 "${go[@]:2}" >/dev/null
same round-robin-alone own-1
echo "ranks with a seed and a folder each make separate runs"

for rank in 0 2; do
    "${mpirun[@]}" -n 3 ./lithos evolve --quiet --dir "lost-$rank" "${go[@]}" >/dev/null 2>&1 &
    job=$!
    until [ "$(rows "lost-$rank")" -gt 12 ]; do
        kill -0 $job
        sleep 0.05
    done
    for process in $(pgrep -P $job); do
        if grep -qzx "OMPI_COMM_WORLD_RANK=$rank" "/proc/$process/environ"; then kill -KILL "$process"; break; fi
    done
    if wait $job; then echo "the job outlived rank $rank" && exit 1; fi
    ./lithos export --dir "lost-$rank" --best >/dev/null

    end=$(($(rows "lost-$rank") + 10))
    ranks 2 --dir "lost-$rank" --generations $end
    alone --dir "whole-$rank" --generations $end "${go[@]}"
    same "whole-$rank" "lost-$rank"
    echo "rank $rank of 3 killed, and the run resumed on 2: identical after $end generations"
done
