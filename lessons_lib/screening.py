"""Apply a rule to a table: find the fences, check, list, remove or cap.

Every function takes the same arguments, and none changes the table that it is given.

`columns`
    One name, a list of names, or None for every column of numbers that is a measurement. None
    also takes in a column of few values if one is far off their scale, as a rating of 9999 is,
    and it refuses a column of numbers that holds text.
`rule`, `threshold`
    As in `rules.fit`. For other quantiles pass ``partial(rules.iqr, quantiles=(0.05, 0.95))``.
`side`
    ``"both"``, or ``"lower"`` or ``"upper"`` for a one-sided fence.
"""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Any, TypeAlias, TypedDict, Unpack

import numpy as np
import pandas as pd

from lessons_lib import rules
from lessons_lib._validation import as_floats, check_frame, column_of
from lessons_lib.columns import MEASUREMENT, NUMERIC_CATEGORY, kinds
from lessons_lib.reading import numerals

Columns: TypeAlias = Hashable | list[Hashable] | pd.Index
Scale: TypeAlias = tuple[float, float]

# A value is off a scale if it lies beyond the end by this many times the scale's width. That
# catches 55 among ratings of 1 to 5, and spares 1,000 among pack sizes of 1, 10 and 100.
_FAR_OFF = 10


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
        column.name: limits.flag(as_floats(column))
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
    flagged = flags(frame, columns, **options)
    if flagged.shape[1] == 0 and len(frame) and frame.select_dtypes("number").empty:
        raise ValueError("the table has no column of numbers, so nothing was checked")
    return bool(flagged.to_numpy().any())


def outlier_rows(
    frame: pd.DataFrame, columns: Columns = None, **options: Unpack[RuleOptions]
) -> pd.DataFrame:
    """The rows that hold a flagged value."""
    return frame.loc[flags(frame, columns, **options).to_numpy().any(axis=1)]


def remove(
    frame: pd.DataFrame, columns: Columns = None, **options: Unpack[RuleOptions]
) -> pd.DataFrame:
    """The other rows. All fences are fitted before any row goes, so column order cannot matter."""
    return frame.loc[~flags(frame, columns, **options).to_numpy().any(axis=1)]


def cap(
    frame: pd.DataFrame, columns: Columns = None, **options: Unpack[RuleOptions]
) -> pd.DataFrame:
    """The table with each flagged value moved onto its fence. A column that changes becomes float.

    >>> cap(pd.DataFrame({"x": [1, 2, 3, 4, 5, 100]}))["x"].tolist()
    [1.0, 2.0, 3.0, 4.0, 5.0, 8.5]
    """
    changed = {
        column.name: limits.clip(column)
        for column, limits in _fitted(frame, columns, **options)
        if limits.flag(as_floats(column)).any()
    }
    capped = frame.copy(deep=False)  # pandas copies a column only when it is written to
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
    """Each column to be screened, with its fences."""
    check_frame(frame)
    if columns is None:
        chosen = list(_worth_screening(frame))
    else:
        is_one_label = not pd.api.types.is_list_like(columns) or (
            isinstance(columns, tuple) and columns in frame
        )
        chosen = [(label, None) for label in ([columns] if is_one_label else columns)]
    for label, scale in chosen:
        column = column_of(frame, label)
        limits = rules.fit(column, rule, threshold)
        if scale:  # widen the fences to the whole scale: a rating of 1 may be rare, but is valid
            limits = replace(
                limits, lower=min(limits.lower, scale[0]), upper=max(limits.upper, scale[1])
            )
        yield column, limits.only(side)


def _worth_screening(frame: pd.DataFrame) -> Iterator[tuple[Hashable, Scale | None]]:
    """The label of each column screened by default, and the ends of its scale if it has one."""
    for kind, (label, column) in zip(kinds(frame), frame.items(), strict=True):
        if kind != MEASUREMENT and _holds_numbers_as_text(column):
            as_numbers = numerals.parse(column.astype(str)).to_frame()
            if any(_worth_screening(as_numbers)):
                yield label, None  # so that the rule raises an error which names the text
        elif kind == MEASUREMENT and column.dtype.kind != "m":  # "m" is a duration
            yield label, None
        elif kind == NUMERIC_CATEGORY and (scale := _scale_with_a_stray(column)):
            yield label, scale


def _holds_numbers_as_text(column: pd.Series) -> bool:
    if pd.api.types.infer_dtype(column) not in ("string", "mixed", "mixed-integer"):
        return False
    text = column.dropna().astype(str)
    return not numerals.are_codes(text.head(1000)) and numerals.are_mostly_numbers(text)


def _scale_with_a_stray(column: pd.Series) -> Scale | None:
    """The ends of a scale such as 1 to 5, if some value lies far off it; otherwise None.

    The scale starts at the commonest value, and takes in the others until one is too far away.
    """
    values, counts = np.unique(as_floats(column.dropna()), return_counts=True)
    if len(values) < 3 or np.isinf(commonest := values[counts.argmax()]):
        return None
    nearest_first = values[np.argsort(np.abs(values - commonest))]
    for taken, value in enumerate(nearest_first[2:], start=2):
        low, high = nearest_first[:taken].min(), nearest_first[:taken].max()
        if max(low - value, value - high) > _FAR_OFF * (high - low):
            return low, high
    return None
