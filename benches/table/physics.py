"""Formulas from physics with 1% noise, beside Operon at equal CPU time.

A model's error is measured against the formula without its noise, on unseen rows, as a share of the
target's standard deviation. One that has found the formula is well under the 1% of the noise.
"""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from lithos_run import evolve
from numpy import cos, exp, pi, sin, sqrt
from pyoperon.sklearn import SymbolicRegressor

Formula = tuple[Callable[..., Any], dict[str, tuple[float, float]]]

# The search was tuned on these.
TUNED: dict[str, Formula] = {
    "gravitation": (lambda m1, m2, r: 6.674 * m1 * m2 / r**2, {"m1": (1, 5), "m2": (1, 5), "r": (1, 4)}),
    "pendulum": (lambda length, g: 2 * pi * sqrt(length / g), {"length": (0.1, 3), "g": (1.6, 25)}),
    "momentum": (lambda m, v, c: m * v / sqrt(1 - v**2 / c**2), {"m": (1, 5), "v": (1, 2.5), "c": (3, 6)}),
    "damping": (
        lambda a, k, w, t: a * exp(-k * t) * cos(w * t),
        {"a": (1, 3), "k": (0.1, 1), "w": (1, 3), "t": (0, 2)},
    ),
    "energy": (lambda m, v, g, h: m * v**2 / 2 + m * g * h, {"m": (1, 5), "v": (1, 8), "g": (2, 10), "h": (0, 4)}),
}
# These were chosen once the tuning was over.
UNSEEN: dict[str, Formula] = {
    "lens": (lambda u, v: 1 / (1 / u + 1 / v), {"u": (0.5, 5), "v": (0.5, 5)}),
    "projectile": (lambda v, a, g: v**2 * sin(2 * a) / g, {"v": (5, 30), "a": (0.1, 1.4), "g": (3, 12)}),
    "barometer": (lambda p, m, h, t: p * exp(-m * h / t), {"p": (1, 3), "m": (1, 3), "h": (0, 3), "t": (2, 5)}),
    "impedance": (
        lambda r, w, coil, c: sqrt(r**2 + (w * coil - 1 / (w * c)) ** 2),
        {"r": (1, 5), "w": (0.5, 3), "coil": (0.5, 2), "c": (0.2, 1)},
    ),
    "doppler": (lambda f, c, u, v: f * (c + u) / (c - v), {"f": (1, 5), "c": (4, 8), "u": (0, 3), "v": (0, 3)}),
}

ROWS = 1000
SECONDS = 2
OPERON_SYMBOLS = "add,sub,mul,div,square,sqrt,exp,log,sin,cos,constant,variable"


def sample(formula: Formula, rows: int, noise: float, random: np.random.Generator) -> pd.DataFrame:
    function, ranges = formula
    frame = pd.DataFrame({name: random.uniform(*ends, rows) for name, ends in ranges.items()})
    exact = function(**frame)
    return frame.assign(y=exact + random.normal(0, noise * exact.std(), rows))


def error(truth: pd.Series, predictions: Any) -> float:
    return float(np.sqrt(np.mean((truth.to_numpy() - np.asarray(predictions)) ** 2)) / truth.std())


def fit_operon(training: pd.DataFrame, seed: int, **settings: Any) -> tuple[SymbolicRegressor, float]:
    """Operon's model, and the CPU seconds that it took."""
    model = SymbolicRegressor(allowed_symbols=OPERON_SYMBOLS, max_evaluations=10**9, random_state=seed, **settings)
    before = time.process_time()
    model.fit(training.drop(columns="y").to_numpy(copy=True), training["y"].to_numpy(copy=True))
    return model, time.process_time() - before


def main(seed: int) -> None:
    print("formula       lithos: error size seconds   Operon: error size seconds")
    for name, formula in (TUNED | UNSEEN).items():
        random = np.random.default_rng(seed)
        training, unseen = sample(formula, ROWS, 0.01, random), sample(formula, ROWS, 0, random)
        truth = unseen.pop("y")
        # Operon fits its coefficients here, as that serves it better than more generations would.
        operon, seconds = fit_operon(training, seed, max_time=SECONDS, optimizer_iterations=3)
        theirs = error(truth, operon.predict(unseen.to_numpy(copy=True)))
        run = evolve(training, seed, f"--time-limit {round(seconds * 1000)}ms", unseen)
        print(
            f"{name:19} {error(truth, run.predictions):7.2%} {run.size:4} {run.seconds:7.1f}"
            f" {theirs:15.2%} {operon.stats_['model_length']:4} {seconds:7.1f}",
            flush=True,
        )
