"""Rows that are ordinary in each column, but break a relationship between columns (lesson 04).

Each column is predicted from the one or few others that say most about it, along a line that may
bend. A row is reported if its miss is beyond the tail of all the misses, and it has no company.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lessons_lib import rules
from lessons_lib.audit import tails
from lessons_lib.inputs import Floats

FEWEST = 40  # rows
_SAMPLE = 3000  # rows are enough to learn a relationship; all the rows are then checked against it
_MOST_PREDICTORS = 5


class Break(NamedTuple):
    """The `rows` at which column `target` is not what the `predictors` lead one to expect."""

    target: int
    predictors: list[int]
    rows: np.ndarray
    misses: Floats  # in units of the usual miss
    expected: Floats  # for every row of the table


def ordinary_only(column: Floats, ordered: Floats) -> Floats:
    """The column without its ends, where too few rows lie to show what is expected."""
    sample = ordered[:: max(1, len(ordered) // _SAMPLE)]
    fences, (low, high) = rules.iqr(sample), np.quantile(sample, [0.02, 0.98])
    return np.where(
        (min(low, fences.lower) <= column) & (column <= max(high, fences.upper)), column, np.nan
    )


def breaks(table: Floats, target: int, measured: list[int], risk: float) -> Iterator[Break]:
    """What is wrong with one column of the table, as judged by the others.

    A column that is not `measured`, such as a quantity from 1 to 5, can only be part of a formula.
    """
    sample = table[_some_rows(len(table))]
    for predictors, in_logs in _candidates(sample, target, measured):
        used = table[:, [target, *predictors]]
        used = np.log(np.where(used > 0, used, np.nan)) if in_logs else used
        rows = np.flatnonzero(~np.isnan(used.sum(axis=1)))
        if len(rows) < FEWEST:
            continue
        y, X = used[rows, 0], used[rows, 1:]
        along = X[:, 0] if len(predictors) == 1 else _straight(X, y)
        expected = _curved(along, y)
        misses = np.abs(y - expected) / _usual_miss(along, y, expected)
        # An exact relationship has no misses to judge by, so it is lent some small ones.
        ordered = np.sort(np.maximum(misses, np.linspace(0, 1, len(misses))))[::-1]
        suspects = np.flatnonzero(misses > max(6, tails.reach(ordered, risk)))
        if len(suspects) and len(alone := _alone(suspects, along, y, expected)):
            everywhere = np.full(len(table), np.nan)
            everywhere[rows] = np.exp(expected) if in_logs else expected
            yield Break(target, predictors, rows[alone], misses[alone], everywhere)


def _candidates(
    sample: Floats, target: int, measured: list[int]
) -> Iterator[tuple[list[int], bool]]:
    """The best single predictor; and the best sum or product of several, if it is much better."""
    y = sample[:, target]
    if np.isfinite(y).sum() < FEWEST:
        return
    unexplained = [1.0 if n == target else _unexplained_by_steps(sample[:, n], y) for n in measured]
    if (best := min(unexplained)) < 0.5:
        yield [measured[unexplained.index(best)]], False
    logs = np.log(np.where(sample > 0, sample, np.nan))
    (left, predictors), in_logs = min(
        (_best_sum(sample, target), False), (_best_sum(logs, target), True)
    )
    if len(predictors) > 1 and left < min(best / 2, 0.25) and set(predictors) & set(measured):
        yield predictors, in_logs


def _unexplained_by_steps(x: Floats, y: Floats) -> float:
    """The share of y's variance left within slices of x. It sees curves as well as lines."""
    both = ~np.isnan(x + y)
    x, y = x[both], y[both]
    if len(x) < FEWEST or np.ptp(x) == 0 or np.ptp(y) == 0:
        return 1.0
    slices = ((x - x.min()) / np.ptp(x) * (min(20, len(x) // 8) - 1e-9)).astype(int)
    y = y - y.mean()
    explained = np.bincount(slices, y) ** 2 / np.maximum(np.bincount(slices), 1)
    return float(1 - explained.sum() / (y @ y))


def _best_sum(sample: Floats, target: int) -> tuple[float, list[int]]:
    """Add predictors one at a time. Return the share of variance left, and those that mattered."""
    known = ~np.isnan(sample)
    usable = known[:, target] & known[:, known.mean(axis=0) > 0.9].all(axis=1)
    others = [n for n in np.flatnonzero(known.mean(axis=0) > 0.9).tolist() if n != target]
    if usable.sum() < FEWEST or len(others) < 2:
        return 1.0, []
    rows = sample[usable][:, [target, *others]]
    rows = (rows - rows.mean(axis=0)) / np.where(rows.std(axis=0) > 0, rows.std(axis=0), 1)
    covariance = rows.T @ rows / len(rows)
    chosen: list[int] = []
    while len(chosen) < min(_MOST_PREDICTORS, len(rows) // 15) and covariance[0, 0] > 1e-6:
        gains = covariance[0, 1:] ** 2 / np.maximum(covariance.diagonal()[1:], 1e-9)
        best = int(gains.argmax()) + 1
        if gains.max() < 0.15 * covariance[0, 0]:
            break
        chosen.append(others[best - 1])
        # Take out of every column whatever the chosen one explains.
        covariance = (
            covariance - np.outer(covariance[best], covariance[best]) / covariance[best, best]
        )
    return (float(covariance[0, 0]), chosen) if chosen else (1.0, [])


def _straight(X: Floats, y: Floats) -> Floats:
    """What a straight line predicts for each row."""
    sample = _some_rows(len(y))
    intercept, slopes = _fit(X[sample], y[sample])
    return intercept + X @ slopes


def _curved(x: Floats, y: Floats) -> Floats:
    """What a line that may bend at a few points predicts for each row."""
    sample = _some_rows(len(y))
    knots = np.quantile(x[sample], np.linspace(0, 1, min(9, len(x) // 40) + 2))
    knots[[0, -1]] = x.min(), x.max()

    def bends(at: Floats) -> Floats:
        return np.maximum(at[:, None] - knots[:-1], 0)

    intercept, slopes = _fit(bends(x[sample]), y[sample])
    return np.interp(x, knots, intercept + bends(knots) @ slopes)


def _fit(X: Floats, y: Floats) -> tuple[float, Floats]:
    """Least squares, refitted without the worst misses so that they cannot pull it (lesson 05)."""
    centre, scale = X.mean(axis=0), np.ptp(X, axis=0)
    scale[scale == 0] = 1
    design = np.column_stack([np.ones(len(y)), (X - centre) / scale])
    kept = np.ones(len(y), dtype=bool)
    for _ in range(3):
        weights = np.linalg.lstsq(design[kept], y[kept])[0]
        misses = np.abs(y - design @ weights)
        kept = misses <= 2 * np.quantile(misses, 0.9)
    slopes = weights[1:] / scale
    return weights[0] - centre @ slopes, slopes


def _usual_miss(along: Floats, y: Floats, expected: Floats) -> Floats:
    """The typical miss near each row, since the scatter may widen along the line."""
    sample = _some_rows(len(y))
    sample = sample[np.argsort(along[sample], kind="stable")]
    misses = np.abs(y - expected)[sample]
    pieces = np.array_split(np.arange(len(sample)), min(10, max(1, len(sample) // 100)))
    middles = [along[sample[piece[len(piece) // 2]]] for piece in pieces]
    typical = [np.quantile(misses[piece], 0.68) for piece in pieces]
    return np.interp(along, middles, np.maximum(typical, 0.002 * np.std(y) + 1e-300))


def _alone(suspects: np.ndarray, along: Floats, y: Floats, expected: Floats) -> np.ndarray:
    """A row at the edge of a cluster misses the line too, but has ordinary rows close by."""
    from scipy.spatial import KDTree  # slow to import, and most tables have no suspects

    points = np.column_stack([along / np.std(along), y / np.std(y)])
    distances, _ = KDTree(np.delete(points, suspects, axis=0)).query(points[suspects], k=[2])
    return suspects[distances[:, 0] > np.abs(y - expected)[suspects] / np.std(y) / 3]


@lru_cache(maxsize=8)
def _some_rows(length: int) -> np.ndarray:
    """The positions of a sample. They are random, since a regular step could match a cycle."""
    if length <= _SAMPLE:
        return np.arange(length)
    return np.random.RandomState(0).randint(0, length, _SAMPLE)
