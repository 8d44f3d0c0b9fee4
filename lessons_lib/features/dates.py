"""Features read from timestamps. A timestamp with a time zone is read on its own local clock."""

from typing import Any

import numpy as np
import pandas as pd

from lessons_lib._validation import Values, name_of, refuse_foreign_table, shared_index

DATE_TYPES = ("date", "datetime", "datetime64")  # as `infer_dtype` names them


def as_times(values: Values, name: str = "timestamps") -> pd.Series:
    """The values as a Series of timestamps. Text is refused: 01/02 may be in either month."""
    if isinstance(values, pd.Series) and isinstance(values.array, pd.arrays.DatetimeArray):
        return values
    name = name_of(values, name)
    refuse_foreign_table(values, name)
    times = pd.Series(values)
    if zone := _foreign_zone(values):
        return pd.to_datetime(times, utc=True).dt.tz_convert(zone)
    if isinstance(times.dtype, pd.CategoricalDtype):
        times = times.astype(times.cat.categories.dtype)
    if isinstance(times.dtype, pd.ArrowDtype):
        times = times.astype(object)
    if pd.api.types.is_datetime64_any_dtype(times):
        return times
    known = times.dropna()
    if len(known) and pd.api.types.infer_dtype(known) not in DATE_TYPES:
        example = next((v for v in known if not hasattr(v, "year")), known.iloc[0])
        raise ValueError(
            f"{name} must hold dates, but holds values like {example!r}: "
            "parse it first, with pd.to_datetime(..., format=...)"
        )
    if len({str(getattr(time, "tzinfo", None)) for time in known}) > 1:
        raise ValueError(f"{name} mixes time zones: convert it to one zone first")
    return pd.to_datetime(times)


def _foreign_zone(values: Values) -> str | None:
    """The time zone of a polars or Arrow column. Pandas drops it, and reads the times in UTC."""
    if isinstance(values, pd.Series):
        return None
    polars_type, arrow_type = getattr(values, "dtype", None), getattr(values, "type", None)
    return getattr(polars_type, "time_zone", None) or getattr(arrow_type, "tz", None)


def datetime_parts(timestamps: Values) -> pd.DataFrame:
    """The parts of each timestamp that a model can use. Monday is day 0, and yes or no is 1 or 0.

    Every part of a missing timestamp is missing.

    >>> datetime_parts(pd.to_datetime(["2024-06-01 18:30"])).iloc[0].to_dict()
    ... # doctest: +NORMALIZE_WHITESPACE
    {'hour': 18.0, 'day_of_week': 5.0, 'is_weekend': 1.0, 'day_of_month': 1.0,
     'is_month_start': 1.0, 'month': 6.0, 'year': 2024.0}
    """
    times = as_times(timestamps)
    clock = pd.DatetimeIndex(times).tz_localize(None)
    weekday, day = clock.day_of_week, clock.day
    parts = {
        "hour": clock.hour,
        "day_of_week": weekday,
        "is_weekend": weekday >= 5,
        "day_of_month": day,
        "is_month_start": day == 1,
        "month": clock.month,
        "year": clock.year,
    }
    table = np.array(list(parts.values()), dtype=float).T
    table[clock.isna()] = np.nan
    return pd.DataFrame(table, index=times.index, columns=list(parts), copy=False)


def days_between(start: Values, end: Values) -> pd.Series:
    """The days that passed from `start` to `end`; negative if the end came first.

    Either may be a single timestamp, so ``days_between(dates.min(), dates)`` is elapsed time.

    >>> days_between(pd.Timestamp("2024-03-01"), pd.to_datetime(["2024-03-11", "2024-02-28"]))
    0    10.0
    1    -2.0
    dtype: float64
    """
    index = shared_index(start=start, end=end)
    first, last = as_times(start, "start"), as_times(end, "end")
    if _has_zone(first) != _has_zone(last) and first.notna().any() and last.notna().any():
        raise ValueError(
            f"only one of {name_of(start, 'start')} and {name_of(end, 'end')} has a time zone: "
            "give the other its zone with .dt.tz_localize(...)"
        )
    days = (instants(last) - instants(first)) / np.timedelta64(1, "D")
    return pd.Series(days, index=index, copy=False)


def instants(times: pd.Series) -> Any:
    """The timestamps on one clock with no daylight saving: UTC, if they have a time zone."""
    return (times.dt.tz_convert(None) if _has_zone(times) else times).to_numpy()


def _has_zone(times: pd.Series) -> bool:
    return isinstance(times.dtype, pd.DatetimeTZDtype)
