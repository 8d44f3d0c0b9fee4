"""Features that summarise a row's past.

"Earlier" always means strictly earlier and in the same group, so rows that share a timestamp never
see each other. The rows may come in any order. A row whose time or group is missing gets a
missing value, and is left out of every other row's past. `by` is one column, a list of columns, or
None for the whole table.
"""

from collections.abc import Hashable
from datetime import timedelta
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lessons_lib._validation import Floats, as_floats, column_of
from lessons_lib.features.dates import as_times, instants

By = Hashable | list[Hashable]
Integers = NDArray[np.int64]

_LARGEST_KEY = 2**63 - 1
_NANOS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}


def prior_mean(
    frame: pd.DataFrame, column: Hashable, *, by: By = None, time: Hashable
) -> pd.Series:
    """The mean of `column` over the group's earlier rows; missing where there are none.

    >>> sales = pd.DataFrame({"who": list("abab"), "day": [1, 2, 3, 4], "spend": [1, 100, 3, 300]})
    >>> prior_mean(sales, "spend", by="who", time="day").tolist()
    [nan, nan, 1.0, 100.0]
    """
    values = as_floats(column_of(frame, column))
    history = _History(frame, by, time)
    values = values[history.order]
    known = np.isfinite(values)
    total, count = history.sum_before(np.where(known, values, 0)), history.count_before(known)
    return history.column(total / np.where(count > 0, count, np.nan), f"prior_mean_{column}")


def prior_count(frame: pd.DataFrame, *, by: By = None, time: Hashable) -> pd.Series:
    """How many earlier rows the group has.

    >>> prior_count(pd.DataFrame({"day": [3, 1, 2, 2]}), time="day").tolist()
    [3.0, 0.0, 1.0, 1.0]
    """
    history = _History(frame, by, time)
    return history.column(history.now - history.start, "prior_count")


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
    history = _History(frame, by, time, window=length)
    return history.column(history.now - history.start, "trailing_count")


class _History:
    """Each row's past, found without a loop over the rows or the groups.

    `order` sorts the rows by group and then by time. In that order, a row's past is a run of
    rows: it begins at the position `start`, and ends just before the position `now`.
    """

    def __init__(
        self, frame: pd.DataFrame, by: By, time: Hashable, window: pd.Timedelta | None = None
    ) -> None:
        clock = column_of(frame, time)
        # A window such as "1h" has no meaning on plain numbers, and `as_times` refuses them.
        times = _sortable_times(clock) if window is None else instants(as_times(clock))
        groups = _group_numbers(frame, by)
        usable = ~np.isnan(times) & (groups >= 0)
        if not (complete := usable.all()):
            times, groups = times[usable], groups[usable]
        ticks, reach = _ticks(times, window, room=_LARGEST_KEY // int(groups.max(initial=0) + 1))
        # One number sorts by both: the group is its high digits, and the time its low ones.
        span = ticks.max(initial=0) + 1
        keys = groups * span + ticks
        order = np.argsort(keys)
        keys = keys[order]
        self.index = frame.index
        self.order = order if complete else np.flatnonzero(usable)[order]
        self.groups = keys // span
        self.now = _first_equal(keys)
        if window is None:
            self.start = _first_equal(self.groups)
        else:
            opens = keys - (reach[order] if isinstance(reach, np.ndarray) else reach)
            self.start = np.searchsorted(keys, np.maximum(opens, self.groups * span))

    def count_before(self, marked: NDArray[np.bool_]) -> Integers:
        """How many rows of each row's past are marked."""
        running = np.append(0, np.cumsum(marked))
        return running[self.now] - running[self.start]

    def sum_before(self, values: Floats) -> Floats:
        """The sum of the values over the group's earlier rows."""
        # Each group has its own running total, so that a huge value in one cannot blur another.
        groups = pd.Categorical.from_codes(self.groups, range(self.groups.max(initial=0) + 1))
        running = pd.Series(values, copy=False).groupby(groups, observed=False).cumsum().to_numpy()
        return np.where(self.now > self.start, running[self.now - 1], 0)

    def column(self, values: NDArray[Any], name: str) -> pd.Series:
        """The values, put back in the table's own order."""
        result = np.full(len(self.index), np.nan)
        result[self.order] = values
        return pd.Series(result, index=self.index, name=name, copy=False)


def _ticks(
    times: NDArray[Any], window: pd.Timedelta | None, room: int
) -> tuple[Integers, Integers | int]:
    """The times as whole numbers below `room`, and how many of those the window reaches back."""
    length = 0
    if times.dtype.kind == "M":
        unit, _ = np.datetime_data(times.dtype)
        length = 0 if window is None else _whole_units(window, unit)
        times = times.view(np.int64)
    if times.dtype.kind == "i" and len(times):
        first, last = int(times.min()), int(times.max())
        length = min(length, last - first)
        if last - first < room:
            return times - first, length
    # Times that are fractions, or too finely divided to fit, are replaced by their ranks.
    distinct, ranks = np.unique(times, return_inverse=True)
    if window is None or not len(times):
        return ranks, 0
    elapsed = (distinct - distinct[0]).view(np.uint64)  # unsigned, to hold centuries of nanoseconds
    opens = np.searchsorted(elapsed, elapsed - np.minimum(elapsed, length))
    return ranks, ranks - opens[ranks]


def _whole_units(length: pd.Timedelta, unit: str) -> int:
    return int(length.to_timedelta64().view(np.int64)) * _NANOS[length.unit] // _NANOS[unit]


def _first_equal(ordered: Integers) -> Integers:
    """For each of the sorted numbers, the position at which it first appears."""
    positions = np.arange(len(ordered))
    positions[1:] *= ordered[1:] != ordered[:-1]
    return np.maximum.accumulate(positions, out=positions)


def _sortable_times(column: pd.Series) -> NDArray[Any]:
    if pd.api.types.is_integer_dtype(column) and not column.hasnans:
        return column.to_numpy(dtype=np.int64)  # as floats, large close times would become equal
    if pd.api.types.is_numeric_dtype(column):
        return as_floats(column)
    return instants(as_times(column))


def _group_numbers(frame: pd.DataFrame, by: By) -> Integers:
    """A number for each row's group, and -1 where the group is missing."""
    labels = [] if by is None else by if isinstance(by, list) else [by]
    if not labels:
        return np.zeros(len(frame), dtype=np.int64)
    numbers = column_of(frame, labels[0]).array.factorize()[0].astype(np.int64, copy=False)
    for label in labels[1:]:
        codes, levels = column_of(frame, label).array.factorize()
        numbers = np.where((codes < 0) | (numbers < 0), -1, numbers * len(levels) + codes)
        if numbers.max(initial=0) > len(frame):  # renumber before the product can overflow
            numbers = np.where(numbers < 0, -1, pd.factorize(numbers)[0])
    return numbers


def _duration(window: str | timedelta) -> pd.Timedelta:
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
    return length
