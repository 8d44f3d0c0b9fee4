"""The fastest plain code that we could write for each job, for `benchmarks.library` to race.

Each may lean on what its benchmark's data allow: no missing values, no tied times, and groups
that are numbered from 0. None checks its input.
"""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.covariance import EmpiricalCovariance, MinCovDet
from sklearn.ensemble import IsolationForest
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import LocalOutlierFactor


def robust_distance(rows: np.ndarray) -> np.ndarray:
    return np.sqrt(MinCovDet(random_state=0).fit(rows).dist_)


def classical_distance(rows: np.ndarray) -> np.ndarray:
    return np.sqrt(EmpiricalCovariance().fit(rows).mahalanobis(rows))


def isolation(rows: np.ndarray) -> np.ndarray:
    return -IsolationForest(random_state=0).fit(rows).score_samples(rows)


def local_density(rows: np.ndarray) -> np.ndarray:
    distances = np.abs(rows - np.median(rows, axis=0))
    spread = np.median(distances, axis=0)
    if not spread.all():  # most rows are tied
        spread = np.median(distances[distances.any(axis=1)], axis=0)
    return -LocalOutlierFactor().fit(rows / spread).negative_outlier_factor_


def _fences(values: np.ndarray, axis: int) -> tuple[np.ndarray, np.ndarray]:
    q1, q3 = np.percentile(values, [25, 75], axis=axis, keepdims=True)
    return q1 - 1.5 * (q3 - q1), q3 + 1.5 * (q3 - q1)


def iqr(samples: np.ndarray, axis: int = 1) -> np.ndarray:
    lower, upper = _fences(samples, axis)
    return (samples < lower) | (samples > upper)


def zscore(samples: np.ndarray) -> np.ndarray:
    mean = samples.mean(axis=1, keepdims=True)
    return np.abs(samples - mean) > 3 * samples.std(axis=1, keepdims=True, mean=mean)


def mad(samples: np.ndarray) -> np.ndarray:
    distances = np.abs(samples - np.median(samples, axis=1, keepdims=True))
    return distances > 3.5 / 0.6745 * np.median(distances, axis=1, keepdims=True)


def cap(table: pd.DataFrame) -> pd.DataFrame:
    values = table.to_numpy()
    return pd.DataFrame(values.clip(*_fences(values, 0)), table.index, table.columns, copy=False)


def remove(table: pd.DataFrame) -> pd.DataFrame:
    return table[~iqr(table.to_numpy(), axis=0).any(axis=1)]


def trimmed_regression(table: pd.DataFrame, target: np.ndarray) -> np.ndarray:
    kept = ~iqr(table.to_numpy(), axis=0).any(axis=1)
    return LinearRegression().fit(table[kept], target[kept]).predict(table)


def kinds(table: pd.DataFrame) -> np.ndarray:
    return np.where(table.nunique() < 10, "numeric category", "measurement")


def prior_mean(events: pd.DataFrame) -> pd.Series:
    order = np.argsort(events["when"].to_numpy().view(np.int64))
    values = pd.Series(events["x"].to_numpy()[order])
    groups = values.groupby(events["who"].to_numpy()[order], sort=False)
    means = np.empty(len(events))
    means[order] = (groups.cumsum() - values) / groups.cumcount().replace(0, np.nan)
    return pd.Series(means, events.index)


def prior_count(events: pd.DataFrame) -> pd.Series:
    who = events["who"].to_numpy()
    order = np.argsort(_packed(events, room=0))
    sizes = np.bincount(who)
    counts = np.empty(len(events))
    counts[order] = np.arange(len(events)) - np.repeat(sizes.cumsum() - sizes, sizes)
    return pd.Series(counts, events.index)


def trailing_count(events: pd.DataFrame, window: str) -> pd.Series:
    length = pd.Timedelta(window) // pd.Timedelta(1, events["when"].dt.unit)
    keys = _packed(events, room=length)
    order = np.argsort(keys)
    keys, counts = keys[order], np.empty(len(events))
    counts[order] = np.arange(len(events)) - np.searchsorted(keys, keys - length)
    return pd.Series(counts, events.index)


def _packed(events: pd.DataFrame, room: int) -> np.ndarray:
    """Each row's group and time as one integer, with `room` between the groups."""
    ticks = events["when"].to_numpy().view(np.int64)
    ticks = ticks - ticks.min()
    return events["who"].to_numpy() * (ticks.max() + room + 1) + ticks


def describe_windows(series: pd.Series, size: int) -> pd.DataFrame:
    values = np.append(np.full(size - 1, np.nan), series)
    windows, steps = sliding_window_view(values, size), np.diff(values)
    mean = windows.mean(axis=1)
    rises = sliding_window_view(steps > 0, size - 1).mean(axis=1)
    peaks = sliding_window_view((steps[:-1] > 0) & (steps[1:] < 0), size - 2).mean(axis=1)
    described = np.column_stack([mean, windows.std(axis=1), rises, peaks, windows / mean[:, None]])
    described[: size - 1] = np.nan
    names = ["mean", "sd", "rises", "peaks", *(f"ratio_{step}" for step in range(size))]
    return pd.DataFrame(described, series.index, names, copy=False)


def cyclical(values: pd.Series, period: float) -> pd.DataFrame:
    angle = values.to_numpy() * (2 * np.pi / period)
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)}, values.index, copy=False)


def ratio(numerator: pd.Series, denominator: pd.Series) -> pd.Series:
    bottom = denominator.to_numpy()
    quotient = numerator.to_numpy() / np.where(bottom == 0, np.nan, bottom)
    return pd.Series(quotient, numerator.index, copy=False)


def pairwise_differences(table: pd.DataFrame) -> pd.DataFrame:
    q1, median, q3 = np.percentile(table, [25, 50, 75], axis=0)
    scaled = dict(zip(table, ((table.to_numpy() - median) / (q3 - q1)).T, strict=True))
    differences = {f"{a} - {b}": scaled[a] - scaled[b] for a, b in combinations(table, 2)}
    return pd.DataFrame(differences, table.index, copy=False)


def datetime_parts(times: pd.Series) -> pd.DataFrame:
    clock = pd.DatetimeIndex(times)
    weekday, day = clock.day_of_week, clock.day
    parts = [clock.hour, weekday, weekday >= 5, day, day == 1, clock.month, clock.year]
    return pd.DataFrame(dict(enumerate(parts)), times.index, copy=False)


def days_between(start: pd.Series, end: pd.Series) -> pd.Series:
    days = (end.to_numpy() - start.to_numpy()) / np.timedelta64(1, "D")
    return pd.Series(days, start.index, copy=False)


def phone_shape(numbers: pd.Series) -> pd.DataFrame:
    main = numbers.str.replace(r" x\d+$", "", regex=True)
    digits, characters = main.str.replace(r"\D", "", regex=True), numbers.str.len()
    parts: list[Any] = [characters, digits.str.len(), main.str.len() < characters]
    parts += [main.str.fullmatch(r"\d{3}-\d{3}-\d{4}"), digits.str[:3]]
    return pd.DataFrame(dict(enumerate(parts)))
