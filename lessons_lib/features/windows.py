"""Features that describe a stretch of a series as a whole."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from lessons_lib.features.dates import instants
from lessons_lib.inputs import Values, as_floats, check_count, name_of


def describe_windows(series: Values, size: int) -> pd.DataFrame:
    """Describe the window of `size` readings that ends at each row.

    The columns are the window's `mean` and `sd`; `rises`, the share of its steps that go up;
    `peaks`, the share of its inner readings above both neighbours; and `ratio_0` onwards, each
    reading over the window's mean, oldest first. A window that is short or has a gap gives gaps.

    A Series indexed by time is read in time order, whatever the order of its rows; anything else
    in the order given. Take every `size`-th row for windows that do not overlap.

    >>> describe_windows([2, 6, 4], size=3).iloc[-1].round(2).to_dict()
    ... # doctest: +NORMALIZE_WHITESPACE
    {'mean': 4.0, 'sd': 1.63, 'rises': 0.5, 'peaks': 1.0,
     'ratio_0': 0.5, 'ratio_1': 1.5, 'ratio_2': 1.0}
    """
    check_count(size, "size", least=3)
    if np.ndim(series) != 1:
        raise ValueError(f"series must be one column, got shape {np.shape(series)}")
    series = pd.Series(series)
    order = _time_order(series)
    values = as_floats(series, "series")[order]
    padded = np.concatenate([np.full(size, np.nan), np.where(np.isinf(values), np.nan, values)])
    # Each window is measured by itself. A running sum would be quicker, but carries the rounding
    # error of one huge value into the windows that come after it.
    windows = sliding_window_view(padded, size)[1:]
    mean, steps = windows.mean(axis=1), np.diff(windows, axis=1)
    ordered = np.column_stack(
        [
            mean,
            windows.std(axis=1),
            (steps > 0).mean(axis=1),
            ((steps[:, :-1] > 0) & (steps[:, 1:] < 0)).mean(axis=1),
            windows / np.where(mean == 0, np.nan, mean)[:, None],
        ]
    )
    ordered[np.isnan(mean)] = np.nan
    names = ["mean", "sd", "rises", "peaks", *(f"ratio_{step}" for step in range(size))]
    return pd.DataFrame(ordered[np.argsort(order)], index=series.index, columns=names, copy=False)


def _time_order(series: pd.Series) -> Any:
    index = series.index
    if isinstance(index, pd.PeriodIndex):
        index = index.to_timestamp()
    if not isinstance(index, pd.DatetimeIndex):
        return np.arange(len(series))
    if index.hasnans or index.has_duplicates:
        raise ValueError(
            f"{name_of(series, 'series')} has a missing or repeated time in its index, so its "
            "readings have no single order: describe one series at a time"
        )
    return np.argsort(instants(index.to_series()))
