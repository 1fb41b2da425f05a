"""Evolution with any fitness: ask for a population, run it, and tell its errors."""

import operator
import time
import warnings
import weakref
from collections.abc import Callable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from types import TracebackType
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _native
from ._progress import Progress

_BLOCK = 12_000
"""How many answers a loss is given at a time."""


def _words(machine: _native.Machine, inputs: NDArray[Any]) -> NDArray[np.int32]:
    """Inputs as the machine holds them: 32-bit whole numbers, or the bits of 32-bit floats."""
    with np.errstate(all="ignore"):
        words = np.ascontiguousarray(inputs, dtype=np.float32 if machine.floats else np.int32)
    if not machine.floats and not np.array_equal(words, inputs):
        raise ValueError("inputs must be whole numbers of 32 bits, as this search has dtype=int")
    return words.view(np.int32)


def _run(machine: _native.Machine, inputs: NDArray[Any]) -> NDArray[Any]:
    """`inputs` are by genome, or one for all, then by row and by input."""
    answers = machine.run(_words(machine, inputs))
    return answers[..., 0] if machine.outputs == 1 else answers


class Program:
    """One genome. Call it with a number or an array for each input. It pickles."""

    def __init__(self, machine: _native.Machine) -> None:
        self._machine = machine

    def __call__(self, *inputs: ArrayLike) -> Any:
        """Its answers, in the inputs' broadcast shape, with a last axis if it has several."""
        names = self._machine.names
        if len(inputs) != len(names):
            raise ValueError(f"this program takes ({', '.join(names)}), not {len(inputs)} inputs")
        arrays = np.broadcast_arrays(*map(_arguments.numbers, names, inputs))
        answers = _run(self._machine, np.stack(arrays, axis=-1).reshape(1, -1, len(names)))
        return answers.reshape(arrays[0].shape + answers.shape[2:])[()]

    @property
    def genome(self) -> str:
        """Its instructions, as a genome file holds them."""
        return self._machine.genome(0)

    @property
    def source(self) -> str:
        """A Python module that needs no package, and defines it as `predict`."""
        return self.to_source("python")

    def to_source(self, language: Literal["python", "c", "rust"]) -> str:
        """The same in another language."""
        return self._machine.source(language)

    def __repr__(self) -> str:
        return f"<Program({', '.join(self._machine.names)}): {self.genome}>"


class Population:
    """The genomes of one generation. They stay in native code; index it for one of them."""

    def __init__(self, machine: _native.Machine) -> None:
        self._machine = machine

    def __len__(self) -> int:
        return len(self._machine)

    def __getitem__(self, index: int) -> Program:
        return Program(self._machine.only(range(len(self))[operator.index(index)]))

    def __iter__(self) -> Iterator[Program]:
        return (self[index] for index in range(len(self)))

    def run(self, inputs: ArrayLike) -> NDArray[Any]:
        """Runs every genome on rows of inputs.

        Args:
            inputs: Of shape (rows, inputs) for all genomes alike, or (genomes, rows, inputs).

        Returns:
            The answers, of shape (genomes, rows), or (genomes, rows, outputs) if there are several.
            They are always finite: a genome that has no answer for a row gives 0.
        """
        array, width = _arguments.numbers("inputs", inputs), len(self._machine.names)
        if array.ndim < 2 or array.shape[:-2] not in [(), (len(self),)] or array.shape[-1] != width:
            raise ValueError(
                f"inputs has shape {array.shape}, but must have (rows, {width}) for all genomes"
                f" alike, or ({len(self)}, rows, {width})"
            )
        return _run(self._machine, array if array.ndim == 3 else array[np.newaxis])

    def errors(self, inputs: ArrayLike, loss: Callable[[NDArray[Any]], ArrayLike]) -> NDArray[np.float32]:
        """`loss(self.run(inputs))`, for a loss that treats each genome's answers alone.

        The loss is given a few genomes at a time, so that its arrays stay in the processor's cache.
        On many rows that is several times quicker.
        """
        answers, errors = self.run(inputs), np.empty(0, dtype=np.float32)
        count = max(1, _BLOCK // max(1, answers[0].size))
        for first in range(0, len(self), count):
            given = answers[first : first + count]
            block = _arguments.numbers("the loss", loss(given))
            if first == 0:
                errors = np.empty((len(self), *block.shape[1:]), dtype=np.float32)
            if block.shape != (len(given), *errors.shape[1:]):
                raise ValueError(f"the loss has shape {block.shape}, but was given {len(given)} genomes")
            with np.errstate(over="ignore"):
                errors[first : first + count] = block
        return errors


_open_searches: "weakref.WeakValueDictionary[Path, Search]" = weakref.WeakValueDictionary()


class Search:
    """A population that evolves on the errors that you tell it.

    The seed and those errors fix the whole run, on any number of threads, however often it is
    closed and opened.

    Args:
        inputs: How many numbers a genome is given, or their names.
        outputs: How many it answers with, up to 9.
        dtype: `float` breeds formulas on 32-bit floats. `int` breeds programs, with branches and
            loops, on 32-bit whole numbers.
        seed: Fixes the run. By default one is drawn.
        folder: Where to keep the run. If it holds one, that run goes on.
        n_jobs: How many threads to use. -1 is one for each core.
        **parameters: The run's parameters, such as `population` or `max_size`.
    """

    def __init__(
        self,
        inputs: int | Sequence[str],
        outputs: int = 1,
        *,
        dtype: type[float] | type[int] = float,
        seed: int | None = None,
        folder: str | PathLike[str] | None = None,
        n_jobs: int | None = -1,
        **parameters: int | str,
    ) -> None:
        if isinstance(inputs, str) or not hasattr(inputs, "__iter__"):
            names = [f"x{n}" for n in range(_arguments.whole("inputs", inputs, 1, 10_000))]
        else:
            names = [str(name) for name in inputs]
        if dtype not in (float, int):
            raise ValueError(f"dtype is {dtype!r}, but must be float or int")
        if not isinstance(folder, str | PathLike | None):
            raise ValueError(f"folder is {folder!r}, but must be a path")
        path = None if folder is None else Path(folder).resolve()
        # Running a notebook's cell again must not find the folder locked by its own last run.
        if path and (earlier := _open_searches.get(path)):
            earlier.close()
        self._search = _native.Search(
            names=names,
            outputs=_arguments.whole("outputs", outputs),
            floats=dtype is float,
            parameters=_arguments.parameters(parameters),
            seed=_arguments.optional_whole("seed", seed),
            folder=path,
            threads=_arguments.threads(n_jobs),
        )
        weakref.finalize(self, self._search.close)
        if path:
            _open_searches[path] = self
        for note in self._search.notes:
            warnings.warn(note, stacklevel=2)

    def ask(self) -> Population:
        """The genomes whose errors are wanted. They change only with `tell`."""
        return Population(self._search.ask())

    def tell(self, errors: ArrayLike) -> None:
        """Ends a generation, and breeds the next.

        Args:
            errors: Of shape (genomes, cases), or (genomes,) for one case. Less is better, and
                infinity is the worst. Selection looks at the cases one by one, so many small ones
                guide it better than their sum.
        """
        array, size = _arguments.numbers("errors", errors), self._search.size
        if array.ndim not in (1, 2) or len(array) != size or not array.size:
            raise ValueError(f"errors has shape {array.shape}, but must have ({size}, cases) or ({size},)")
        with np.errstate(over="ignore"):
            self._search.tell(np.ascontiguousarray(array, dtype=np.float32).reshape(size, -1))

    def evolve(
        self,
        fitness: Callable[[Population], ArrayLike],
        *,
        generations: int | None = None,
        time_limit: float | None = None,
        good_enough: float = -np.inf,
        verbose: bool = True,
    ) -> Program:
        """Asks and tells until any of the limits is reached, saves, and gives the champion.

        Args:
            fitness: Gives the errors of a population, as `tell` takes them.
            generations: How many to have played in all, so that calling again is safe.
            time_limit: The most seconds to go on for. The generation in progress is finished.
            good_enough: Stop once the champion's mean error is no more than this.
            verbose: Whether a long search shows its progress on stderr.
        """
        end = _arguments.optional_whole("generations", generations, 1) or np.inf
        deadline = time.monotonic() + _arguments.seconds("time_limit", time_limit)
        try:
            with Progress(verbose) as progress:
                while not self.generation or (
                    self.generation < end and self.error > good_enough and time.monotonic() < deadline
                ):
                    self.tell(fitness(self.ask()))
                    progress(f"generation {self.generation}, error {self.error:.4g}")
        finally:
            self.save()
        return self.champion

    @property
    def generation(self) -> int:
        """How many generations have been told."""
        return self._search.generation

    @property
    def seed(self) -> int:
        """The seed that was given or drawn."""
        return self._search.seed

    @property
    def champion(self) -> Program:
        """The genome with the least mean error so far, and of those the shortest."""
        return Program(self._search.champion())

    @property
    def error(self) -> float:
        """The champion's mean error."""
        return self._search.error

    def save(self) -> None:
        """Saves the run in its folder, if it has one. It also saves as `lithos evolve` does."""
        self._search.save()

    def close(self) -> None:
        """Saves, and lets go of the folder. So does the end of a `with` block, or of Python."""
        self._search.close()

    def __enter__(self) -> "Search":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()
