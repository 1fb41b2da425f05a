"""Rows that genomes are scored on in each CPU second, beside Operon, with equal population and length limit."""

import numpy as np
from lithos_run import evolve
from physics import UNSEEN, fit_operon, sample

POPULATION = 1000
LENGTH = 50


def main(seed: int) -> None:
    print("   rows  formula       lithos  Operon  (millions of rows a second)")
    for rows, seconds, formulas in [(1000, 1, UNSEEN), (100_000, 3, UNSEEN)]:
        ratios = []
        for name, formula in formulas.items():
            training = sample(formula, rows, 0.01, np.random.default_rng(seed))
            # Operon is at its fastest when it fits no coefficients.
            operon, spent = fit_operon(training, seed, max_time=seconds, population_size=POPULATION, max_length=LENGTH)
            theirs = operon.stats_["residual_evaluations"] * rows / spent
            run = evolve(training, seed, f"--time-limit {seconds}s --population {POPULATION} --max-size {LENGTH}")
            ours = run.rows_scored / run.seconds
            ratios.append(ours / theirs)
            print(f"{rows:7}  {name:12} {ours / 1e6:7.0f} {theirs / 1e6:7.0f}  {ours / theirs:.1f}x", flush=True)
        print(f"{rows:7}  geometric mean {np.exp(np.mean(np.log(ratios))):19.1f}x")
