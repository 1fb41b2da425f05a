"""Runs `lithos` as a user would, on CSV files."""

import io
import os
import re
import resource
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

LITHOS = os.environ.get("LITHOS", "target/release/lithos")


@dataclass
class Run:
    seconds: float
    """CPU time of the whole command, reading and saving included."""
    rows_scored: int
    solved: bool
    size: int
    predictions: pd.Series | None


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def evolve(training: pd.DataFrame, seed: int, flags: str, unseen: pd.DataFrame | None = None) -> Run:
    """Searches for the last column of `training`, and predicts it for the rows of `unseen`."""
    with tempfile.TemporaryDirectory() as folder:

        def lithos(*arguments: str) -> str:
            command = [os.path.abspath(LITHOS), *arguments, "--dir", "run"]
            return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout

        training.to_csv(Path(folder, "training.csv"), index=False)
        before = children_seconds()
        shown = lithos(
            *f"evolve --task table --cases training.csv --threads 1 --quiet --stats --seed {seed} {flags}".split()
        )
        seconds = children_seconds() - before
        predictions = None
        if unseen is not None:
            unseen.to_csv(Path(folder, "unseen.csv"), index=False)
            predictions = pd.read_csv(io.StringIO(lithos("predict", "unseen.csv")))["prediction"]
        size = int(pd.read_csv(Path(folder, "run/log.tsv"), sep="\t")["Complexity"].iloc[-1])
    (scored,) = re.findall(r"made (\d+) runs", shown)
    return Run(seconds, int(scored), "\nsolved after" in shown, size, predictions)
