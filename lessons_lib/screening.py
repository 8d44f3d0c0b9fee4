"""Apply a rule to a table: find the fences, check, list, remove or cap.

Every function takes the same arguments, and none changes the table that it is given.

`columns`
    One name, a list of names, or None for every column of numbers that is a measurement.
`rule`, `threshold`
    As in `rules.fit`. For other quantiles pass ``partial(rules.iqr, quantiles=(0.05, 0.95))``.
`side`
    ``"both"``, or ``"lower"`` or ``"upper"`` for a one-sided fence.
"""

from collections.abc import Hashable, Iterator
from typing import Any, TypeAlias, TypedDict, Unpack

import numpy as np
import pandas as pd

from lessons_lib import rules
from lessons_lib.columns import MEASUREMENT, kinds
from lessons_lib.inputs import column_of

Columns: TypeAlias = Hashable | list[Hashable] | pd.Index


class RuleOptions(TypedDict, total=False):
    """The options that choose and tune the rule."""

    rule: rules.Rule
    threshold: float | None
    side: str


def fences(
    frame: pd.DataFrame, columns: Columns = None, **options: Unpack[RuleOptions]
) -> pd.DataFrame:
    """A row per column: its fences, and how many values lie below and above them.

    >>> fences(pd.DataFrame({"x": [10, 11, 12, 13, 14, 15, 16, 100]}))
       lower  upper  below  above
    x    6.5   20.5      0      1
    """
    rows = {
        column.name: (
            limits.lower,
            limits.upper,
            limits.only("lower").flag(column).sum(),
            limits.only("upper").flag(column).sum(),
        )
        for column, limits in _fitted(frame, columns, **options)
    }
    return pd.DataFrame(
        rows.values(), index=list(rows), columns=["lower", "upper", "below", "above"]
    )


def flags(
    frame: pd.DataFrame, columns: Columns = None, **options: Unpack[RuleOptions]
) -> pd.DataFrame:
    """True for each flagged cell of the screened columns."""
    flagged = {
        column.name: limits.flag(column).to_numpy()
        for column, limits in _fitted(frame, columns, **options)
    }
    return pd.DataFrame(flagged, index=frame.index, dtype=bool)


def has_outliers(
    frame: pd.DataFrame, columns: Columns = None, **options: Unpack[RuleOptions]
) -> bool:
    """Whether any value is flagged. For an answer per column, use ``flags(frame).any()``.

    >>> has_outliers(pd.DataFrame({"x": [0, 50, 51, 52, 53, 54]}))
    True
    """
    return bool(flags(frame, columns, **options).to_numpy().any())


def outlier_rows(
    frame: pd.DataFrame, columns: Columns = None, **options: Unpack[RuleOptions]
) -> pd.DataFrame:
    """The rows that hold a flagged value."""
    return frame.loc[flags(frame, columns, **options).to_numpy().any(axis=1)].copy()


def remove(
    frame: pd.DataFrame, columns: Columns = None, **options: Unpack[RuleOptions]
) -> pd.DataFrame:
    """The other rows. All fences are fitted before any row goes, so column order cannot matter."""
    return frame.loc[~flags(frame, columns, **options).to_numpy().any(axis=1)].copy()


def cap(
    frame: pd.DataFrame, columns: Columns = None, **options: Unpack[RuleOptions]
) -> pd.DataFrame:
    """The table with each flagged value moved onto its fence. A column that changes becomes float.

    >>> cap(pd.DataFrame({"x": [1, 2, 3, 4, 5, 100]}))["x"].tolist()
    [1.0, 2.0, 3.0, 4.0, 5.0, 8.5]
    """
    changed = {
        column.name: limits.clip(column).to_numpy()
        for column, limits in _fitted(frame, columns, **options)
        if limits.flag(column).any()
    }
    capped = frame.copy()
    for label, values in changed.items():
        capped[label] = values
    return capped


def _fitted(
    frame: pd.DataFrame,
    columns: Any,
    rule: rules.Rule = "iqr",
    threshold: float | None = None,
    side: str = "both",
) -> Iterator[tuple[pd.Series, rules.Fences]]:
    if columns is None:
        is_measurement = (kinds(frame) == MEASUREMENT).to_numpy()
        is_duration = np.array([dtype.kind == "m" for dtype in frame.dtypes], dtype=bool)
        columns = frame.columns[is_measurement & ~is_duration]
    is_one_label = not pd.api.types.is_list_like(columns) or (
        isinstance(columns, tuple) and columns in frame
    )
    for label in [columns] if is_one_label else columns:
        column = column_of(frame, label)
        yield column, rules.fit(column, rule, threshold).only(side)
