"""Checks the arguments that every kind of run takes."""

import math
import os
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def whole(name: str, value: Any, least: int = 0, most: int = 2**64 - 1) -> int:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise ValueError(f"{name} is {value!r}, but must be a whole number from {least} to {most}")
    return int(value)


def optional_whole(name: str, value: Any, least: int = 0) -> int | None:
    return None if value is None else whole(name, value, least)


def seconds(name: str, value: Any) -> float:
    """A time limit. None is no limit."""
    if value is not None and not (isinstance(value, Real) and float(value) > 0):
        raise ValueError(f"{name} is {value!r}, but must be a number of seconds above 0")
    return math.inf if value is None else float(value)


def threads(n_jobs: Any) -> int:
    """As scikit-learn counts them: None is 1, -1 is one for each core, -2 is one fewer."""
    count = 1 if n_jobs is None else whole("n_jobs", n_jobs, -1024, 1024)
    if count == 0:
        raise ValueError("n_jobs is 0, but must be a number of threads, or -1 for every core")
    usable = getattr(os, "sched_getaffinity", None)
    cores = len(usable(0)) if usable else os.cpu_count() or 1
    return count if count > 0 else max(1, cores + 1 + count)


def parameters(keywords: dict[str, Any]) -> dict[str, str]:
    """A run's parameters as text, which is what the command line parses too."""
    return {name: str(value) for name, value in keywords.items() if value is not None}


def numbers(name: str, values: ArrayLike) -> NDArray[Any]:
    """An array of booleans, whole numbers or floats."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        if type(error) is ValueError and isinstance(values, list | tuple):
            raise ValueError(f"{name} must be a rectangular array of numbers: {error}") from None
        raise
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must be real numbers, not of dtype {array.dtype}")
    return array
