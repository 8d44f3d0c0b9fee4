"""Features worked out from the numbers in one row."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from lessons_lib import rules
from lessons_lib._validation import (
    Values,
    as_floats,
    check_positive,
    refuse_foreign_table,
    shared_index,
)


def cyclical(values: Values, period: float) -> Any:
    """Place each value on a circle that closes after `period`. Two columns: sine, then cosine.

    A Series called ``hour`` gives the columns ``hour_sin`` and ``hour_cos``.

    >>> cyclical([0, 6, 23], period=24).round(4).tolist()
    [[0.0, 1.0], [1.0, 0.0], [-0.2588, 0.9659]]
    """
    check_positive(period, "period")
    floats = as_floats(values)
    if floats.ndim > 1 and floats.shape[1:] != (1,):
        raise ValueError(f"values must be one column, got shape {floats.shape}")
    angle = 2 * np.pi * np.where(np.isinf(floats), np.nan, floats).ravel() / period
    circle = np.array([np.sin(angle), np.cos(angle)]).T
    if not isinstance(values, pd.Series | pd.DataFrame):
        return circle
    name = values.name if isinstance(values, pd.Series) else values.columns[0]
    prefix = "" if name is None else f"{name}_"
    names = [f"{prefix}sin", f"{prefix}cos"]
    return pd.DataFrame(circle, index=values.index, columns=names, copy=False)


def ratio(numerator: Values, denominator: Values, min_denominator: float = 0) -> Any:
    """Divide row by row. The result is missing where the denominator is zero, or is smaller than
    `min_denominator`.

    >>> ratio([6, 5, 0], [3, 0, 0]).tolist()
    [2.0, nan, nan]
    """
    if min_denominator != 0:
        check_positive(min_denominator, "min_denominator")
    index = shared_index(numerator=numerator, denominator=denominator)
    top, bottom = as_floats(numerator, "numerator"), as_floats(denominator, "denominator")
    usable = (bottom != 0) & np.isfinite(bottom)
    if min_denominator:
        usable &= np.abs(bottom) >= min_denominator
    quotient = top / np.where(usable, bottom, np.nan)
    return quotient if index is None else pd.Series(quotient, index=index, copy=False)


def pairwise_differences(frame: pd.DataFrame, scale: bool = True) -> pd.DataFrame:
    """One column for each pair of columns: the first minus the second.

    With `scale`, each column is first measured from its median in interquartile ranges, as
    `RobustScaler` does, so that series in different units can be compared. That uses all the rows
    given: to keep test rows out of it, scale beforehand and pass ``scale=False``.

    >>> pairwise_differences(pd.DataFrame({"a": [5], "b": [3], "c": [1]}), scale=False)
       a - b  a - c  b - c
    0    2.0    4.0    2.0
    """
    refuse_foreign_table(frame, "frame")
    frame = pd.DataFrame(frame)
    if frame.shape[1] < 2:
        raise ValueError(f"frame must have at least 2 columns, got {frame.shape[1]}")
    floats = as_floats(frame, copy=True)
    floats[np.isinf(floats)] = np.nan
    if scale:
        columns = rules.iqr(floats)
        floats = (floats - columns.centre) / np.where(columns.spread > 0, columns.spread, 1)
    differences = np.array([first - second for first, second in combinations(floats.T, 2)]).T
    names = [f"{first} - {second}" for first, second in combinations(frame.columns, 2)]
    return pd.DataFrame(differences, index=frame.index, columns=names, copy=False)
