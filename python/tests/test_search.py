import pickle
import runpy
from pathlib import Path

import numpy as np
import pytest

from argus_lithos import Search, open_run

X = np.random.default_rng(0).integers(-9, 10, (40, 2))
Y = X[:, 0] * X[:, 1] + X[:, 0]
KINDS = pytest.mark.parametrize("dtype", [float, int])


def loss(population):
    return abs(population.run(X) - Y)


@KINDS
def test_it_finds_a_rule_and_prints_it(dtype, load):
    search = Search(["a", "b"], dtype=dtype, seed=1)
    champion = search.evolve(loss, generations=300, good_enough=0)
    assert search.error == 0 and champion(20, 30) == 620
    assert load(champion.source)(a=20, b=30) == 620
    assert list(pickle.loads(pickle.dumps(champion))([1, 2], 5)) == [6, 12]


@KINDS
def test_every_way_to_run_a_genome_agrees(dtype, load):
    search = Search(2, outputs=3, dtype=dtype, seed=2, population=40)
    for _ in range(8):
        search.tell(abs(search.ask().run(X) - Y[:, None]).reshape(40, -1))
    population = search.ask()
    own = np.random.default_rng(1).integers(-9, 10, (40, 7, 2))
    answers = population.run(own)
    assert answers.shape == (40, 7, 3) and len(np.unique(answers)) > 20
    for index, program in enumerate(population):
        assert (population.run(own[index])[index] == answers[index]).all()
        assert (program(*own[index].T) == answers[index]).all()
        predict = load(program.source)
        printed = [predict(*row) or (0, 0, 0) for row in own[index].tolist()]
        assert [[it or 0 for it in row] for row in printed] == answers[index].tolist()
    assert population.run(np.empty((0, 2))).shape == (40, 0, 3)


def test_a_loss_in_blocks_is_the_loss_of_the_whole():
    population, rows = Search(2, seed=5, population=70).ask(), np.tile(X, (25, 1))
    assert (population.errors(rows, abs) == abs(population.run(rows))).all()
    with pytest.raises(ValueError, match="the loss has shape"):
        population.errors(rows, np.sum)


@KINDS
def test_the_champion_has_the_least_error_ever_told(dtype):
    search, least, best = Search(2, dtype=dtype, seed=3, population=30), np.inf, None
    for generation, scale in enumerate([1e9, 1e-9, 5.0, -1e-3, 1e30, -1e-20]):
        errors = np.random.default_rng(generation).random((30, generation + 1)) * scale
        errors[0] = np.inf
        if errors.mean(axis=1).min() < least:
            least, best = errors.mean(axis=1).min(), search.ask()[errors.mean(axis=1).argmin()]
        search.tell(errors)
        assert search.champion.genome == best.genome
        assert search.error == pytest.approx(least, rel=1e-6, abs=0)


@KINDS
def test_a_run_resumes_exactly_on_any_threads(dtype, lithos):
    def files(folder):
        return [Path(folder, name).read_bytes() for name in ["data", "log.tsv", "champions.jsonl"]]

    def noisy(population):
        return loss(population) + np.sin(X[:, 1])

    with Search(2, dtype=dtype, seed=4, population=50, folder="whole", n_jobs=1) as whole:
        whole.evolve(noisy, generations=12)
    first = Search(2, dtype=dtype, seed=4, population=50, folder="parts", n_jobs=3)
    for _ in range(5):
        first.tell(noisy(first.ask()))
    with Search(2, dtype=dtype, folder="parts") as second:
        assert second.generation == 5
        second.evolve(noisy, generations=12)
    assert files("whole") == files("parts")
    assert open_run("parts").source() == whole.champion.source
    assert "Champion" in lithos("report parts -o -")

    with pytest.raises(ValueError, match="closed"):
        first.tell(np.zeros(50))
    with pytest.raises(ValueError, match="cannot change"):
        Search(3, dtype=dtype, folder="parts")


def test_an_exception_in_the_fitness_arrives_as_itself_and_loses_nothing():
    search, mine = Search(2, population=20, folder="run"), KeyError("mine")

    def fitness(population):
        if search.generation == 3:
            raise mine
        return loss(population)

    with pytest.raises(KeyError) as caught:
        search.evolve(fitness)
    assert caught.value is mine and open_run("run").generations == 3


def test_mistakes_are_named_and_change_nothing():
    search = Search(2, population=10, dtype=int)
    population, with_nan = search.ask(), np.ones((10, 3))
    with_nan[4, 2] = np.nan
    for mistake, cause in [
        (lambda: search.tell(with_nan), "genome 4 on case 2 is NaN"),
        (lambda: search.tell(np.ones((3, 10))), r"shape \(3, 10\)"),
        (lambda: search.tell(np.ones((10, 0))), r"shape \(10, 0\)"),
        (lambda: search.tell(["a"] * 10), "real numbers"),
        (lambda: search.tell(None), "real numbers"),
        (lambda: search.tell([[1], [1, 2]]), "rectangular"),
        (lambda: search.champion, "no errors have been told"),
        (lambda: population.run(np.ones(2)), r"shape \(2,\)"),
        (lambda: population.run(np.ones((9, 5, 2))), r"shape \(9, 5, 2\)"),
        (lambda: population.run([[0.5, 1]]), "whole numbers"),
        (lambda: population.run([[2**31, 1]]), "whole numbers"),
        (lambda: population[0](1), r"takes \(x0, x1\)"),
        (lambda: Search(0), "inputs is 0"),
        (lambda: Search([]), "input"),
        (lambda: Search(2, 10), "outputs"),
        (lambda: Search(2, dtype=str), "dtype"),
        (lambda: Search(20, max_memory=4), "Max Memory"),
        (lambda: Search(2, colour=1), "`colour` is not a parameter"),
    ]:
        with pytest.raises(ValueError, match=cause):
            mistake()
    assert search.generation == 0


def test_the_example_balances_its_pole(root, capsys):
    example = root / "python/examples/pole.py"
    runpy.run_path(str(example), run_name="__main__")
    assert "500 of 500 steps" in capsys.readouterr().out
    assert len(example.read_text().splitlines()) < 50
