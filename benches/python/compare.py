"""Times the Python package: a fit beside the command line, and a custom loss beside DEAP.

pip install . deap pandas && python benches/python/compare.py
"""

import operator
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from deap import algorithms, base, creator, gp, tools
from numpy.typing import NDArray
from sklearn.datasets import load_diabetes, load_digits

from argus_lithos import Classifier, Regressor, Search, open_run

POPULATION, SECONDS = 500, 2.0
Array = NDArray[np.float64]


def fit_beside_command(name: str, estimator: Any, data: Any, generations: int) -> None:
    ratios = []
    for seed in [101, 102, 103]:
        with tempfile.TemporaryDirectory() as folder:
            table = Path(folder, "table.csv")
            data.frame.to_csv(table, index=False)
            flags = f"-q --task table --threads 1 --seed {seed} --generations {generations}"
            command = ["lithos", "evolve", *flags.split(), "--dir", folder, "--cases", str(table)]
            started = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            between = time.perf_counter()
            fitted = estimator(random_state=seed, generations=generations, verbose=False)
            fitted.fit(data.data, data.target)
            ratios.append((time.perf_counter() - between) / (between - started))
            assert fitted.genome_ == open_run(folder).champion
    print(f"{name}: the same champions, in {median(ratios):.2f} times the command's time")


def loss(guesses: Any, wanted: Array) -> Any:
    """The pinball loss of the 0.9 quantile, row by row."""
    missed = wanted - guesses
    return np.maximum(0.9 * missed, -0.1 * missed)


def rows_a_second(generation: Callable[[], int]) -> float:
    """`generation` plays and breeds one, and gives how many rows it scored genomes on."""
    rows, started = 0, time.perf_counter()
    while time.perf_counter() - started < SECONDS:
        rows += generation()
    return rows / (time.perf_counter() - started)


def lithos_rate(X: Array, y: Array) -> float:
    search = Search(X.shape[1], seed=101, population=POPULATION, n_jobs=1)

    def generation() -> int:
        search.tell(search.ask().errors(X, partial(loss, wanted=y)))
        return POPULATION * len(X)

    return rows_a_second(generation)


def deap_rate(X: Array, y: Array, *, by_column: bool) -> float:
    """As in DEAP's two examples of symbolic regression: a call for each row, or on NumPy columns."""
    random.seed(101)
    primitives = gp.PrimitiveSet("main", X.shape[1])
    for operation in [operator.add, operator.sub, operator.mul]:
        primitives.addPrimitive(operation, 2)
    primitives.addPrimitive(operator.neg, 1)
    primitives.addEphemeralConstant("constant", partial(random.uniform, -1, 1))
    toolbox = base.Toolbox()
    toolbox.register("mate", gp.cxOnePoint)
    grow = partial(gp.genFull, min_=0, max_=2)
    toolbox.register("mutate", gp.mutUniform, expr=grow, pset=primitives)
    for name in ["mate", "mutate"]:
        toolbox.decorate(name, gp.staticLimit(len, 40))
    population = [creator.Tree(gp.genHalfAndHalf(primitives, 1, 3)) for _ in range(POPULATION)]
    rows, columns = X.tolist(), list(X.T.copy())

    def generation() -> int:
        unscored = [tree for tree in population if not tree.fitness.valid]
        for tree in unscored:
            function = gp.compile(tree, primitives)
            guesses = function(*columns) if by_column else np.array([function(*it) for it in rows])
            tree.fitness.values = (loss(guesses, y).mean(),)
        parents = tools.selTournament(population, POPULATION, 3)
        population[:] = algorithms.varAnd(parents, toolbox, 0.5, 0.1)
        return len(unscored) * len(X)

    return rows_a_second(generation)


def main() -> None:
    fit_beside_command("diabetes", Regressor, load_diabetes(as_frame=True), 50)
    fit_beside_command("digits", Classifier, load_digits(as_frame=True), 10)
    creator.create("Error", base.Fitness, weights=(-1.0,))
    creator.create("Tree", gp.PrimitiveTree, fitness=creator.Error)
    for count in [100, 1000, 10_000]:
        draw = np.random.default_rng(101)
        X = draw.uniform(-2, 2, (count, 3))
        y = X[:, 0] * X[:, 1] - X[:, 2] ** 2 + draw.exponential(0.3, count)
        ours = lithos_rate(X, y)
        by_row, by_column = (deap_rate(X, y, by_column=it) for it in [False, True])
        print(
            f"{count} rows: {ours / 1e6:.0f} million a second, {ours / by_row:.0f}x DEAP row by"
            f" row, {ours / by_column:.1f}x DEAP on NumPy columns"
        )


if __name__ == "__main__":
    main()
