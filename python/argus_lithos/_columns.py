"""Hands columns of Python values to the table task, which decides how to read them."""

from collections.abc import Collection, Iterable
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Cells = NDArray[np.float64] | list[str]
"""Numbers, with NaN for a missing one, or cells as a CSV file would hold them."""


class CellError(ValueError, TypeError):
    """A value that no table can hold. It is a TypeError too, as scikit-learn expects."""


def cells(name: str, values: Collection[Any]) -> Cells:
    """One column, from an array, a series or a list."""
    kind = getattr(getattr(values, "dtype", None), "kind", "O")
    if hasattr(values, "isna"):
        # Each of pandas's types has its own mark for a missing value.
        series: Any = values
        if kind in "biuf":
            values = series.to_numpy(dtype=np.float64, na_value=np.nan)
        else:
            values = series.astype(object).where(series.notna(), None).tolist()
    if kind in "biuf":
        return np.ascontiguousarray(values, dtype=np.float64)
    return [cell(name, value) for value in values]


def cell(name: str, value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return str(int(value))
    if isinstance(value, Real):
        return str(value)
    if isinstance(value, list | tuple | range) or isinstance(value, np.ndarray) and value.ndim:
        return "[" + ", ".join(cell(name, item) or "None" for item in value) + "]"
    raise CellError(
        f"`{name}` holds a {type(value).__name__}, but an argument must be a string, a number or"
        " a list of whole numbers"
    )


def unused(name: str, taken: Iterable[str]) -> str:
    """`name`, made to differ from all of `taken` in more than letter case."""
    lowered = {other.strip().lower() for other in taken}
    while name.strip().lower() in lowered:
        name += "_"
    return name
