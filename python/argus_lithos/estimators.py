"""The table task as scikit-learn estimators."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from . import _arguments, _native
from ._columns import Cells, cells, unused
from ._progress import Progress

# A table of whole numbers may spend the first hundred on looking for an exact program.
DEFAULT_GENERATIONS = 200

_SHARED_HELP = """

    Parameters
    ----------
    random_state : int, RandomState or None
        Fixes the search. A whole number is the `--seed` of the command line.
    generations : int or None
        The most generations. None is 200, or no limit if there is a `time_limit`.
    time_limit : float or None
        The most seconds. Where it stops then depends on the machine.
    n_jobs : int or None
        How many threads to use. None is 1, and -1 is one for each core. It changes no result.
    verbose : bool
        Whether a fit of more than two seconds shows its progress on stderr.
    model : {"program", "formula"} or None
        Search only for an exact program, or only for a formula that comes close.
    population, max_size and the rest : int, str or None
        The run's parameters, as for `lithos evolve`. None is the default that suits the data.

    Attributes
    ----------
    source_ : str
        The champion as a Python module that needs no package. See also `to_source`.
    genome_ : str
        Its instructions, as a genome file holds them.
    summary_ : str
        How each column was read, and how well the champion fits.
    solved_ : bool
        Whether it is exactly right on every row.
    seed_ : int
        The seed of the search.
    n_iter_ : int
        How many generations were played.
    """


class _Estimator(BaseEstimator):
    def __init__(
        self,
        *,
        random_state: int | np.random.RandomState | None = None,
        generations: int | None = None,
        time_limit: float | None = None,
        n_jobs: int | None = None,
        verbose: bool = True,
        model: Literal["program", "formula"] | None = None,
        population: int | None = None,
        max_size: int | None = None,
        max_memory: int | None = None,
        max_time: int | None = None,
        instructions: Literal["classic", "structured"] | None = None,
        selection: Literal["tournament", "lexicase"] | None = None,
        tournament_size: int | None = None,
        overselection_rate: int | None = None,
        crossover_rate: int | None = None,
        mutation_rate: int | None = None,
    ) -> None:
        self.random_state = random_state
        self.generations = generations
        self.time_limit = time_limit
        self.n_jobs = n_jobs
        self.verbose = verbose
        self.model = model
        self.population = population
        self.max_size = max_size
        self.max_memory = max_memory
        self.max_time = max_time
        self.instructions = instructions
        self.selection = selection
        self.tournament_size = tournament_size
        self.overselection_rate = overselection_rate
        self.crossover_rate = crossover_rate
        self.mutation_rate = mutation_rate

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _columns(self, X: Any, *, reset: bool) -> list[tuple[str, Cells]]:
        """A frame's columns keep their own types, so it is never made into one array."""
        if hasattr(X, "columns") and hasattr(X, "shape"):
            if 0 in X.shape:
                raise ValueError(f"X has shape {X.shape}, but needs a row and a column")
            validate_data(self, X, reset=reset, skip_check_array=True)
            by_place = hasattr(X, "iloc")
            columns = [X.iloc[:, n] if by_place else X[name] for n, name in enumerate(X.columns)]
        else:
            if hasattr(X, "toarray"):
                raise ValueError("X is sparse, which is not supported; use X.toarray()")
            if isinstance(X, list | tuple) and np.asarray(X).dtype.kind in "US":
                X = np.asarray(X, dtype=object)
            columns = validate_data(self, X, reset=reset, dtype=None, ensure_all_finite=False).T
        names = getattr(self, "feature_names_in_", [f"x{n}" for n in range(len(columns))])
        return [(name, cells(name, column)) for name, column in zip(names, columns, strict=True)]

    def _fit(self, inputs: list[tuple[str, Cells]], targets: list[Cells], target_kind: str) -> None:
        if len(targets[0]) != len(inputs[0][1]):
            raise ValueError(f"X has {len(inputs[0][1])} rows, but y has {len(targets[0])}")
        stems = ["y"] if len(targets) == 1 else [f"y{n}" for n in range(len(targets))]
        names = [unused(stem, (name for name, _ in inputs)) for stem in stems]
        if self.random_state is None or isinstance(self.random_state, np.random.RandomState):
            seed = int(check_random_state(self.random_state).randint(2**31))
        else:
            seed = _arguments.whole("random_state", self.random_state)
        generations = _arguments.optional_whole("generations", self.generations, 1)
        if generations is None and self.time_limit is None:
            generations = DEFAULT_GENERATIONS
        parameters = {name: getattr(self, name, None) for name in _native.parameter_names()}
        with Progress(self.verbose) as progress:
            fitted = _native.fit(
                inputs + list(zip(names, targets, strict=True)),
                targets=names,
                target_kind=target_kind,
                model=None if self.model is None else str(self.model),
                parameters=_arguments.parameters(parameters),
                seed=seed,
                generations=generations,
                seconds=_arguments.seconds("time_limit", self.time_limit),
                threads=_arguments.threads(self.n_jobs),
                progress=progress,
            )
        self._model = fitted.model
        self.genome_, self.summary_ = fitted.model.genome, fitted.summary
        self.solved_, self.seed_, self.n_iter_ = fitted.solved, seed, fitted.generations

    def _answers(self, X: Any) -> list[NDArray[np.float64] | list[float | str | None]]:
        check_is_fitted(self, "genome_")
        return self._model.predict(self._columns(X, reset=False), _arguments.threads(self.n_jobs))

    @property
    def source_(self) -> str:
        """The champion as a Python module that needs no package, and defines `predict`."""
        return self.to_source("python")

    def to_source(self, language: Literal["python", "c", "rust"]) -> str:
        """The champion as a function `predict`, whose parameters are the columns of `X`."""
        check_is_fitted(self, "genome_")
        return self._model.source(language)


def _require(y: Any) -> Any:
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None")
    return y


class Regressor(RegressorMixin, _Estimator):
    __doc__ = "Evolves a formula or a program that computes a number from a row." + _SHARED_HELP

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike) -> "Regressor":
        """Searches for a champion. `X` may hold numbers, categories, lists and missing values."""
        inputs = self._columns(X, reset=True)
        target = check_array(_require(y), ensure_2d=False, dtype=np.float64, input_name="y")
        columns = [cells("y", column) for column in target.reshape(len(target), -1).T]
        self._fit(inputs, columns, "number")
        self._mean = target.mean(axis=0)
        return self

    def predict(self, X: ArrayLike) -> NDArray[np.float64]:
        """The champion's answer for each row, or the mean of `y` where it has none."""
        answers = np.column_stack([np.asarray(it, dtype=np.float64) for it in self._answers(X)])
        return np.where(np.isnan(answers), self._mean, answers).reshape(-1, *self._mean.shape)


class Classifier(ClassifierMixin, _Estimator):
    __doc__ = "Evolves a formula or a program that picks a class for a row." + _SHARED_HELP

    def fit(self, X: ArrayLike, y: ArrayLike) -> "Classifier":
        """Searches for a champion. `X` may hold numbers, categories, lists and missing values."""
        inputs = self._columns(X, reset=True)
        target = check_array(_require(y), ensure_2d=False, dtype=None, input_name="y")
        target = column_or_1d(target, warn=True)
        try:
            check_classification_targets(target)
            classes, places, counts = np.unique(target, return_inverse=True, return_counts=True)
        except TypeError as error:
            raise ValueError(f"y mixes labels of several types: {error}") from None
        labels = classes.tolist()
        # A table would take labels such as "NA" or "01" for something else, so those get numbers.
        if not _native.are_classes(cells("y", classes)):
            labels = list(range(len(classes)))
        self._fit(inputs, [cells("y", np.array(labels)[places])], "classes")
        self.classes_, self._commonest = classes, int(counts.argmax())
        self._places = {label: place for place, label in enumerate(labels)}
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The champion's class for each row, or the commonest class where it has none."""
        answers = self._answers(X)[0]
        labels = answers.tolist() if isinstance(answers, np.ndarray) else answers
        places = [self._places.get(label, self._commonest) for label in labels]
        return np.asarray(self.classes_[places])
