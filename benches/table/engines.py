"""The `auto` engine beside `interp`, on small and large tables with small and large limits."""

import numpy as np
import pandas as pd
from lithos_run import evolve

SEARCHES = {
    "classic": "--instructions classic",
    "program": "--model program",
    "formula": "--model formula",
}
LIMITS = {"small": "--max-size 20 --max-time 50", "large": "--max-size 100 --max-time 500"}


def main(seed: int) -> None:
    print("search   limits   rows    auto  interp  (CPU seconds)")
    random = np.random.default_rng(seed)
    for rows, generations in [(8, 100), (100, 40), (10_000, 2)]:
        # No rule gives this target, so no search ends early.
        table = pd.DataFrame(random.integers(-50, 50, (rows, 4)), columns=["a", "b", "c", "y"])
        for search, flags in SEARCHES.items():
            for size, limits in LIMITS.items():
                common = f"{flags} {limits} --generations {generations}"
                auto, interp = (
                    evolve(table, seed, f"{common} --engine {engine}").seconds for engine in ["auto", "interp"]
                )
                print(f"{search:8} {size:6} {rows:6} {auto:7.2f} {interp:7.2f}  {auto / interp:.2f}", flush=True)
