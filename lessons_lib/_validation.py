"""Check what a caller passed in, and hand results back in the same container."""

from collections.abc import Collection, Hashable
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Values = Any  # a number, list, array, Series or DataFrame

_NUMERIC = {"integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"}


def as_floats(values: Values, name: str = "values", *, copy: bool = False) -> Floats:
    """The values as floats, with NaN for each missing one. Text and dates are refused.

    Ask for a `copy` if you will change the result.
    """
    if isinstance(values, pd.DataFrame):
        if all(isinstance(kind, np.dtype) and kind.kind in "biuf" for kind in values.dtypes.array):
            return np.asfortranarray(values.to_numpy(np.float64, copy=copy))
        floats = np.empty(values.shape, order="F")  # each column lies together in memory
        for position, (label, column) in enumerate(values.items()):
            floats[:, position] = as_floats(column, f"column {label!r}")
        return floats
    refuse_foreign_table(values, name)
    array = values.to_numpy() if isinstance(values, pd.Series) else np.asarray(values)
    if array.dtype.kind in "biuf":
        return array.astype(np.float64, copy=copy)
    name, cells = name_of(values, name), np.asarray(values, dtype=object)
    present = ~np.asarray(pd.isna(cells))
    known = cells[present]
    if array.dtype.kind in "mM" or pd.api.types.infer_dtype(known) not in _NUMERIC:
        raise ValueError(f"{name} must hold numbers, but holds {_first_non_number(known)}")
    floats = np.full(cells.shape, np.nan)
    floats[present] = known
    return floats


def name_of(values: Values, otherwise: str) -> str:
    """What an error message should call the values: their column's name, if they have one."""
    is_named = isinstance(values, pd.Series) and values.name is not None
    return f"column {values.name!r}" if is_named else otherwise


def _first_non_number(cells: NDArray[Any]) -> str:
    # Point at the stray word in a column of digits, since that is what made it text.
    unreadable = cells[pd.isna(pd.to_numeric(cells.astype(str), errors="coerce"))]
    example = next((c for c in [*unreadable[:1], *cells] if not isinstance(c, Real)), None)
    if example is None:
        return "dates, durations or mixed types"
    return f"text such as {example!r}" if isinstance(example, str) else f"values like {example!r}"


def like(original: Values, result: NDArray[Any]) -> Any:
    """The result with the original's index and labels, if the original had any."""
    if isinstance(original, pd.DataFrame):
        return pd.DataFrame(result, index=original.index, columns=original.columns, copy=False)
    if isinstance(original, pd.Series):
        return pd.Series(result, index=original.index, name=original.name, copy=False)
    return result


def shared_index(**columns: Values) -> pd.Index | None:
    """The index of columns that will be paired row by row, or None if none is a Series."""
    names = " and ".join(columns)
    shapes = {np.shape(column) for column in columns.values()} - {()}
    if len(shapes) > 1 or any(len(shape) > 1 for shape in shapes):
        raise ValueError(f"{names} must be single columns of one length, got {sorted(shapes)}")
    indexes = [column.index for column in columns.values() if isinstance(column, pd.Series)]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise ValueError(f"{names} must have the same index, in the same order")
    return indexes[0] if indexes else None


def column_of(frame: pd.DataFrame, label: Hashable) -> pd.Series:
    """One column of a table, or an error that says why it cannot be had."""
    check_frame(frame)
    if label not in frame.columns:
        known = ", ".join(map(repr, frame.columns[:20])) + (", ..." if frame.shape[1] > 20 else "")
        raise ValueError(f"column {label!r} is not in the table, which has {known}")
    column = frame[label]
    if isinstance(column, pd.DataFrame):
        raise ValueError(f"the table has {column.shape[1]} columns named {label!r}")
    return column


def is_foreign_table(values: Values) -> bool:
    """Whether the values are a table from a library other than pandas, such as polars."""
    return hasattr(type(values), "columns") and not isinstance(values, pd.DataFrame)


def refuse_foreign_table(values: Values, name: str) -> None:
    """Refuse another library's table. NumPy would drop its labels and read its dates as numbers."""
    if is_foreign_table(values):
        library = type(values).__module__.partition(".")[0]
        collect = ".collect()" if hasattr(values, "collect") else ""
        raise TypeError(
            f"{name} is a {library} {type(values).__name__}, and only pandas' tables are "
            f"supported here: convert it with {collect}.to_pandas()"
        )


def check_frame(frame: Any, name: str = "frame") -> None:
    """Refuse anything but a pandas DataFrame."""
    refuse_foreign_table(frame, name)
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(f"{name} must be a DataFrame, got {type(frame).__name__}")


def check_positive(value: Any, name: str) -> None:
    """Refuse anything but a finite number above zero."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < np.inf:
        raise ValueError(f"{name} must be a positive number, got {value!r}")


def check_count(value: Any, name: str, least: int = 1) -> None:
    """Refuse anything but a whole number that is at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, got {value!r}")


def check_choice(value: Any, name: str, choices: Collection[Any]) -> None:
    """Refuse anything but one of the choices."""
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, got {value!r}")
