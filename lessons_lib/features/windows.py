"""Features that describe a stretch of a series as a whole."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from lessons_lib._validation import (
    Floats,
    Values,
    as_floats,
    check_count,
    name_of,
    refuse_foreign_table,
)
from lessons_lib.features.dates import DATE_TYPES, as_times, instants

_UNEVENNESS = 0.11  # steps this close count as equal, since a month has from 28 to 31 days
_SKIPPING_STEP = 1.5  # a step longer than this many usual ones is nearer to two than to one


def describe_windows(series: Values, size: int) -> pd.DataFrame:
    """Describe the window of `size` readings that ends at each row.

    The columns are the window's `mean` and `sd`; `rises`, the share of its steps that go up;
    `peaks`, the share of its inner readings above both neighbours; and `ratio_0` onwards, each
    reading over the window's mean, oldest first. A window that is short, or that holds a
    missing value, gives a row of missing values.

    A Series indexed by dates or timestamps is read in time order, whatever the order of its rows;
    anything else in the order given. Where the times keep a regular step, an absent one counts as
    a missing value, though weekends do not in a series of weekdays. Take every `size`-th row for
    windows that do not overlap.

    >>> describe_windows([2, 6, 4], size=3).iloc[-1].round(2).to_dict()
    ... # doctest: +NORMALIZE_WHITESPACE
    {'mean': 4.0, 'sd': 1.63, 'rises': 0.5, 'peaks': 1.0,
     'ratio_0': 0.5, 'ratio_1': 1.5, 'ratio_2': 1.0}
    """
    check_count(size, "size", least=3)
    refuse_foreign_table(series, "series")
    if np.ndim(series) != 1:
        raise ValueError(f"series must be one column, got shape {np.shape(series)}")
    series = pd.Series(series)
    windows = _windows(series, size)
    # Each window is measured by itself. A running sum would be quicker, but carries the rounding
    # error of one huge value into the windows that come after it.
    mean = windows.mean(axis=1, keepdims=True)
    sd = windows.std(axis=1, mean=mean)
    up, down = windows[:, 1:] > windows[:, :-1], windows[:, 1:] < windows[:, :-1]
    rises = up.mean(axis=1)
    peaks = (up[:, :-1] & down[:, 1:]).mean(axis=1)
    ratios = np.divide(windows, np.where(mean == 0, np.nan, mean), out=windows)
    described = np.column_stack([mean, sd, rises, peaks, ratios])
    described[np.isnan(mean).ravel()] = np.nan
    names = ["mean", "sd", "rises", "peaks", *(f"ratio_{step}" for step in range(size))]
    return pd.DataFrame(described, index=series.index, columns=names, copy=False)


def _windows(series: pd.Series, size: int) -> Floats:
    """For each row, the `size` readings that end there. An incomplete window holds NaN."""
    order, follows_absence = _time_order(series)
    values = as_floats(series, "series")[order]
    values[np.isinf(values)] = np.nan
    # Leave an empty slot for each absence, and a window's worth before the first reading.
    slots = size + np.arange(len(values)) + np.cumsum(follows_absence)
    spaced = np.full(size + len(values) + follows_absence.sum(), np.nan)
    spaced[slots] = values
    window_starts = slots[np.argsort(order)] - size + 1
    return sliding_window_view(spaced, size)[window_starts]


def _time_order(series: pd.Series) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """The rows' positions in time order, and whether a reading is absent just before each."""
    follows_absence = np.zeros(len(series), dtype=bool)
    index = _as_time_index(series.index)
    if index is None:
        return np.arange(len(series)), follows_absence
    if index.hasnans or index.has_duplicates:
        raise ValueError(
            f"{name_of(series, 'series')} has a missing or repeated time in its index, so its "
            "readings have no single order: describe one series at a time"
        )
    order = index.argsort()
    # An index with a frequency, such as business hours, has every time that it should have.
    if len(index) > 2 and not index.freq:
        follows_absence[1:] = _skips_a_reading(_steps(index[order]))
    return order, follows_absence


def _as_time_index(index: pd.Index) -> pd.DatetimeIndex | None:
    """The index as timestamps, however its dates are stored; None if it does not hold dates."""
    if isinstance(index, pd.DatetimeIndex):
        return index
    if isinstance(index, pd.PeriodIndex):
        return pd.DatetimeIndex(index.to_timestamp(), freq=None)
    if pd.api.types.is_numeric_dtype(index):
        return None
    held = pd.api.types.infer_dtype(index.to_numpy(dtype=object)[index.to_flat_index().notna()])
    return pd.DatetimeIndex(as_times(index, "the index")) if held in DATE_TYPES else None


def _steps(times: pd.DatetimeIndex) -> NDArray[Any]:
    """The time from each reading to the next; in working days, for a series of weekdays."""
    days = times.tz_localize(None).to_numpy().astype("datetime64[D]")
    if np.is_busday(days).all() and np.diff(days).min() == np.timedelta64(1, "D"):
        return np.busday_count(days[:-1], days[1:])
    return np.diff(instants(times.to_series())).astype(float)


def _skips_a_reading(steps: NDArray[Any]) -> NDArray[np.bool_]:
    """Which steps pass over a reading. None does, unless at least half the steps are alike."""
    usual = np.quantile(steps, 0.5, method="lower")
    is_usual = np.abs(steps - usual) <= _UNEVENNESS * usual
    is_regular = is_usual.sum() >= len(steps) / 2
    return is_regular & (steps > _SKIPPING_STEP * usual)
