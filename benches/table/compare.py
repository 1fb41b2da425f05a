"""Runs the table benchmarks. Every search has one thread, and is timed in CPU seconds."""

import argparse
import importlib

BENCHMARKS = {
    "data-sets": "held-out scores on scikit-learn's small data sets",
    "physics": "ten formulas with 1%% noise, beside Operon at equal CPU time",
    "rate": "rows a second beside Operon, on 1000 and on 100,000 rows",
    "exact": "four exact problems beside DEAP",
    "engines": "auto beside interp, on small and large tables and limits",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    about = "; ".join(f"{name}: {text}" for name, text in BENCHMARKS.items())
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{about} [default: all]")
    parser.add_argument("--seed", type=int, default=101, help="the first seed")
    args = parser.parse_args()
    for name in args.names or BENCHMARKS:
        if name not in BENCHMARKS:
            parser.error(f"no benchmark is called {name}")
        print(f"== {name}", flush=True)
        importlib.import_module(name.replace("-", "_")).main(args.seed)


if __name__ == "__main__":
    main()
