"""The folders of runs, as data."""

import json
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from . import _native

Row = dict[str, Any]


@dataclass(frozen=True)
class Run:
    """A run as of its last save. `pandas.DataFrame` takes `log` and `champions` as they are."""

    folder: Path
    task: str
    """The name of its task, such as `table`."""
    seed: int
    generations: int
    """How many it has played."""
    solved: bool
    """Whether its champion passes every case."""
    champion: str | None
    """The genome that `lithos export --best` gives, once a generation has been played."""
    parameters: dict[str, int | str] = field(repr=False)
    """By keyword, as in `max_size`."""
    log: list[Row] = field(repr=False)
    """The rows of `log.tsv`."""
    champions: list[Row] = field(repr=False)
    """The `Generation` and `Genome` of each logged champion."""
    population: list[str] = field(repr=False)
    """The genomes that play next."""

    def source(self, language: str | None = None) -> str:
        """The folder's champion as `lithos export --as` prints it, by default in its task's first
        language."""
        return _native.champion_source(self.folder, language)


@dataclass(frozen=True)
class Experiment:
    """The runs of `lithos evolve --seeds`."""

    runs: list[Run]
    """In order of seed."""

    @property
    def log(self) -> list[Row]:
        """Every run's log, with a `Seed` column."""
        return [{"Seed": run.seed, **row} for run in self.runs for row in run.log]

    @property
    def champions(self) -> list[Row]:
        """Every run's logged champions, with a `Seed` column."""
        return [{"Seed": run.seed, **row} for run in self.runs for row in run.champions]


def open_run(folder: str | PathLike[str]) -> Run:
    """Reads the run in `folder`, whatever its task. It may still be going on."""
    try:
        fields = json.loads(_native.read_run(folder))
    except FileNotFoundError:
        if Path(folder).is_dir() and _native.seed_folders(folder):
            raise ValueError(f"{folder} holds a run for each seed; use open_seeds") from None
        raise
    # A task with no held-out cases has no such column.
    fields["log"] = [{k: v for k, v in row.items() if v is not None} for row in fields["log"]]
    return Run(Path(folder).absolute(), **fields)


def open_seeds(folder: str | PathLike[str]) -> Experiment:
    """Reads the runs that `lithos evolve --seeds` has begun in `folder`."""
    runs = [open_run(run) for run in _native.seed_folders(folder)]
    if not runs:
        raise FileNotFoundError(f"{folder} holds no run of any seed")
    return Experiment(runs)
