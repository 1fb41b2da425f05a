"""Examples in, function out."""

import warnings
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any, Literal

import numpy as np

from . import _arguments, _native
from ._columns import cells, unused
from ._progress import Progress


class UnsolvedWarning(UserWarning):
    """The search ended before it found a program that gives every example's result."""


class Function:
    """What `synthesize` found. Call it with the arguments of an example. It pickles."""

    def __init__(self, fitted: _native.Fitted, names: list[str], kinds: list[type], gives_tuple: bool) -> None:
        self._model, self._names = fitted.model, names
        self._kinds, self._gives_tuple = kinds, gives_tuple
        self.solved = fitted.solved
        """Whether it gives every example's result."""
        self.seed = fitted.seed
        """The seed that finds it again."""
        self.generations = fitted.generations
        """How many the search took."""

    def __call__(self, *arguments: Any) -> Any:
        """The result, which is None if the program runs out of time."""
        if len(arguments) != len(self._names):
            names = ", ".join(self._names)
            raise ValueError(f"this function takes ({names}), not {len(arguments)} arguments")
        row = [(name, cells(name, [it])) for name, it in zip(self._names, arguments, strict=True)]
        answers = self._model.predict(row, 1)
        results = tuple(_restore(it[0], kind) for it, kind in zip(answers, self._kinds, strict=True))
        return results if self._gives_tuple else results[0]

    @property
    def genome(self) -> str:
        """Its instructions, as a genome file holds them."""
        return self._model.genome

    @property
    def source(self) -> str:
        """A Python module that needs no package, and defines it as `predict`."""
        return self.to_source("python")

    def to_source(self, language: Literal["python", "c", "rust"]) -> str:
        """The same in another language."""
        return self._model.source(language)

    def __repr__(self) -> str:
        return f"<Function({', '.join(self._names)}): {self.genome}>"


def _kind(results: Sequence[Any]) -> type:
    """The type in which to give a result that is a number."""
    numbers = [result for result in results if not isinstance(result, str)]
    if not numbers:
        return str
    if all(isinstance(number, bool | np.bool_) for number in numbers):
        return bool
    return int if all(isinstance(number, Integral) for number in numbers) else float


def _restore(answer: Any, kind: type) -> Any:
    if answer is None or isinstance(answer, str):
        return answer
    if np.isnan(answer):
        return None
    number = int(answer) if kind is not float and answer == int(answer) else float(answer)
    return kind(number) if kind in (bool, str) else number


def _transpose(what: str, values: list[Any]) -> list[list[Any]]:
    rows = [value if isinstance(value, tuple) else (value,) for value in values]
    for number, row in enumerate(rows):
        if len(row) != len(rows[0]) or not row:
            raise ValueError(
                f"example {number} has {len(row)} {what}, but each needs at least one, and as many"
                " as the first. A tuple is several, and a list is one"
            )
    return [list(column) for column in zip(*rows, strict=True)]


def synthesize(
    examples: Iterable[tuple[Any, Any]],
    *,
    names: Sequence[str] | None = None,
    seed: int | None = None,
    time_limit: float | None = 60,
    generations: int | None = None,
    n_jobs: int | None = -1,
    verbose: bool = True,
    **parameters: int | str,
) -> Function:
    """Evolves a function that gives each example's result for its arguments.

    If it finds none in time, it gives the nearest, with an `UnsolvedWarning`.

    Args:
        examples: Pairs of arguments and a result. A tuple stands for several arguments or results.
            An argument is a number, a boolean, a category's name or a list of whole numbers.
            A result is a number, a boolean or a text label.
        names: What the source code calls the arguments. By default `x0`, `x1` and so on.
        seed: Fixes the search, as `--seed` does. By default one is drawn.
        time_limit: The most seconds to search for, or None.
        generations: The most generations to search for, or None.
        n_jobs: How many threads to use. -1 is one for each core.
        verbose: Whether a long search shows its progress on stderr.
        **parameters: The run's parameters, such as `population` or `max_size`.
    """
    pairs = list(examples) if isinstance(examples, Iterable) else []
    if not pairs or not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
        raise ValueError("examples must be one or more pairs of arguments and a result")
    inputs = _transpose("arguments", [arguments for arguments, _ in pairs])
    outputs = _transpose("results", [result for _, result in pairs])
    names = [f"x{number}" for number in range(len(inputs))] if names is None else names
    if isinstance(names, str) or [type(name) for name in names] != [str] * len(inputs):
        raise ValueError(f"names must be {len(inputs)} strings, one for each argument")
    targets = [unused(f"output{number + 1}", names) for number in range(len(outputs))]
    columns = zip([*names, *targets], inputs + outputs, strict=True)

    with Progress(verbose) as progress:
        fitted = _native.fit(
            [(name, cells(name, values)) for name, values in columns],
            targets=targets,
            target_kind=None,
            model=None,
            parameters=_arguments.parameters(parameters),
            seed=_arguments.optional_whole("seed", seed),
            generations=_arguments.optional_whole("generations", generations, 1),
            seconds=_arguments.seconds("time_limit", time_limit),
            threads=_arguments.threads(n_jobs),
            progress=progress,
        )
    if not fitted.solved:
        message = f"no program fits every example after {fitted.generations} generations"
        warnings.warn(f"{message}\n{fitted.summary}", UnsolvedWarning, stacklevel=2)
    kinds = [_kind(results) for results in outputs]
    return Function(fitted, list(names), kinds, isinstance(pairs[0][1], tuple))
