"""Exact problems beside DEAP: rows scored in each CPU second, and time to a solution."""

import math
import statistics

import pandas as pd
from deap_search import search
from lithos_run import Run, evolve

SEEDS = 5
SECONDS = 3


def problems() -> dict[str, pd.DataFrame]:
    tables = {name: pd.read_csv(f"examples/tables/{name}.csv") for name in ["parity", "multiplexer", "polynomial"]}
    grid = [(a, b, a * a + a * b - b) for a in range(-16, 16) for b in range(-16, 16)]
    return tables | {"surface": pd.DataFrame(grid, columns=["a", "b", "y"])}


def report(problem: str, side: str, runs: list[Run]) -> float:
    """Prints one side's row, and gives its rate."""
    rate = sum(run.rows_scored for run in runs) / sum(run.seconds for run in runs)
    median = statistics.median(run.seconds if run.solved else math.inf for run in runs)
    time = f"{median:.2f} s" if median < math.inf else f"over {SECONDS} s"
    solved = sum(run.solved for run in runs)
    print(
        f"{problem:12} {side:7} solved {solved} of {len(runs)}, median {time}, {rate / 1e6:.2f} million rows a second"
    )
    return rate


def main(seed: int) -> None:
    seeds = range(seed, seed + SEEDS)
    for name, table in problems().items():
        ours = report(name, "lithos", [evolve(table, seed, f"--time-limit {SECONDS}s") for seed in seeds])
        theirs = report(name, "DEAP", [search(table.to_numpy().tolist(), seed, SECONDS) for seed in seeds])
        print(f"{name:12} {ours / theirs:.0f}x DEAP's rate", flush=True)
