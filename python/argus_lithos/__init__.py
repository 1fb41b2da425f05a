"""Lithos from Python: evolves readable programs, and runs them as native code.

- `Regressor` and `Classifier` are scikit-learn estimators.
- `synthesize` turns examples into a function.
- `Search` is an ask-and-tell loop, for any fitness.
- `open_run` and `open_seeds` read the folders of runs.
"""

from typing import TYPE_CHECKING, Any

from ._native import VERSION as __version__
from .runs import Experiment, Run, open_run, open_seeds
from .search import Population, Program, Search
from .synthesis import Function, UnsolvedWarning, synthesize

if TYPE_CHECKING:
    from .estimators import Classifier, Regressor

__all__ = [
    "Classifier",
    "Experiment",
    "Function",
    "Population",
    "Program",
    "Regressor",
    "Run",
    "Search",
    "UnsolvedWarning",
    "__version__",
    "open_run",
    "open_seeds",
    "synthesize",
]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        # Importing scikit-learn takes a second, which only its users should pay.
        if name in ("Classifier", "Regressor"):
            from . import estimators

            return getattr(estimators, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
