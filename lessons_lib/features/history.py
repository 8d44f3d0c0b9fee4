"""Features that summarise a row's past.

"Earlier" always means strictly earlier and in the same group, so rows that share a timestamp never
see each other. The rows may come in any order. A row whose time or group is missing gets a gap,
and is nobody's past. `by` is one column, a list of columns, or None for the whole table.
"""

from collections.abc import Hashable
from datetime import timedelta
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lessons_lib.features.dates import as_times, instants
from lessons_lib.inputs import Floats, as_floats, column_of

By = Hashable | list[Hashable]
Integers = NDArray[np.int64]


def prior_mean(
    frame: pd.DataFrame, column: Hashable, *, by: By = None, time: Hashable
) -> pd.Series:
    """The mean of `column` over the group's earlier rows; a gap where there are none.

    >>> sales = pd.DataFrame({"who": list("abab"), "day": [1, 2, 3, 4], "spend": [1, 100, 3, 300]})
    >>> prior_mean(sales, "spend", by="who", time="day").tolist()
    [nan, nan, 1.0, 100.0]
    """
    values = as_floats(column_of(frame, column))
    line = _Timeline(frame, by, time)
    values = values[line.rows]
    known = np.isfinite(values)
    # Summed within each group: a running total over the whole table would let one group's
    # huge value round away another group's small ones.
    totals = pd.Series(np.where(known, values, 0)).groupby(line.groups, sort=False).cumsum()
    known_before = np.concatenate([[0], np.cumsum(known)])
    count = known_before[line.tie_start] - known_before[line.group_start]
    means = totals.to_numpy()[line.tie_start - 1] / np.where(count > 0, count, np.nan)
    return line.in_original_order(means, f"prior_mean_{column}")


def prior_count(frame: pd.DataFrame, *, by: By = None, time: Hashable) -> pd.Series:
    """How many earlier rows the group has.

    >>> prior_count(pd.DataFrame({"day": [3, 1, 2, 2]}), time="day").tolist()
    [3.0, 0.0, 1.0, 1.0]
    """
    line = _Timeline(frame, by, time)
    return line.in_original_order(line.tie_start - line.group_start, "prior_count")


def trailing_count(
    frame: pd.DataFrame, window: str | timedelta, *, by: By = None, time: Hashable
) -> pd.Series:
    """How many of the group's rows fall in ``[t - window, t)``, for each row's time t.

    >>> clock = ["09:00", "09:30", "09:30", "10:00"]
    >>> events = pd.DataFrame({"when": pd.to_datetime(clock, format="%H:%M")})
    >>> trailing_count(events, "1h", time="when").tolist()
    [0.0, 1.0, 1.0, 3.0]
    """
    length = _duration(window)
    as_times(column_of(frame, time))  # plain numbers can order rows, but have no hours
    line = _Timeline(frame, by, time)
    opens = np.searchsorted(line.times, line.times - length)  # the rank at which each window opens
    window_start = np.searchsorted(line.keys, line.key(line.groups, opens[line.ranks]))
    return line.in_original_order(line.tie_start - window_start, "trailing_count")


class _Timeline:
    """The table's rows sorted by group and then by time, so that a row's past lies just before it.

    `group_start` and `tie_start` say where each row's group begins and where the rows that share
    its timestamp begin. Its past is everything between the two.
    """

    def __init__(self, frame: pd.DataFrame, by: By, time: Hashable) -> None:
        times, groups = _sortable_times(column_of(frame, time)), _group_numbers(frame, by)
        self.index = frame.index
        usable = np.flatnonzero(~pd.isna(times) & (groups >= 0))
        ticks = times.view(np.int64) if times.dtype.kind == "M" else times  # integers sort faster
        by_time = usable[np.argsort(ticks[usable])]
        self.times = times[by_time]
        # Group and rank in time pack into one integer, which sorts far faster than a pair.
        self._rank_bits = len(by_time).bit_length()
        self.keys = np.sort(self.key(groups[by_time], np.arange(len(by_time))))
        self.groups = self.keys >> self._rank_bits
        self.ranks = self.keys & ((1 << self._rank_bits) - 1)
        self.rows = by_time[self.ranks]
        new_group = _changes(self.groups)
        self.group_start = _latest(new_group)
        self.tie_start = _latest(new_group | _changes(self.times[self.ranks]))

    def key(self, groups: Integers, ranks: Integers) -> Integers:
        return (groups << self._rank_bits) | ranks

    def in_original_order(self, values: NDArray[Any], name: str) -> pd.Series:
        result: Floats = np.full(len(self.index), np.nan)
        result[self.rows] = values
        return pd.Series(result, index=self.index, name=name, copy=False)


def _changes(values: NDArray[Any]) -> NDArray[np.bool_]:
    changed = np.ones(len(values), dtype=bool)
    changed[1:] = values[1:] != values[:-1]
    return changed


def _latest(marks: NDArray[np.bool_]) -> Integers:
    """For each position, the position of the latest mark at or before it."""
    return np.maximum.accumulate(np.arange(len(marks)) * marks)


def _sortable_times(column: pd.Series) -> NDArray[Any]:
    if pd.api.types.is_integer_dtype(column) and not column.hasnans:
        return column.to_numpy(dtype=np.int64)  # floats would merge neighbouring nanoseconds
    if pd.api.types.is_numeric_dtype(column):
        return as_floats(column)
    return instants(as_times(column))


def _group_numbers(frame: pd.DataFrame, by: By) -> Integers:
    """A number for each row's group, and -1 where the group is missing."""
    numbers = np.zeros(len(frame), dtype=np.int64)
    for label in [] if by is None else by if isinstance(by, list) else [by]:
        codes, levels = pd.factorize(column_of(frame, label))
        numbers = np.where((codes < 0) | (numbers < 0), -1, numbers * len(levels) + codes)
        if numbers.max(initial=0) > len(frame):  # renumber before the product can overflow
            numbers = np.where(numbers < 0, -1, pd.factorize(numbers)[0])
    return numbers


def _duration(window: str | timedelta) -> np.timedelta64:
    problem = f"window must be a positive length of time such as '1h' or '7D', got {window!r}"
    has_unit = isinstance(window, str) and any(c.isalpha() or c == ":" for c in window)
    if not has_unit and not isinstance(window, timedelta | np.timedelta64):
        raise ValueError(problem)
    try:
        length = pd.Timedelta(window)
    except ValueError as error:
        raise ValueError(problem) from error
    if not length > pd.Timedelta(0):
        raise ValueError(problem)
    return length.to_timedelta64()
