"""Predict a column from the others, with medians, so that a wrong row cannot pull the answer."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from lessons_lib._validation import Floats
from lessons_lib.rules import MAD_PER_SD

FEWEST_ROWS = 30  # with fewer, a curve cannot be told from luck
BLOCK = 200  # columns are compared at a time, so that the cost grows only as fast as the width
SAMPLE = 2000  # rows are enough to learn a relationship; every row is then checked against it
SLICES = 8  # of a partner's range: enough to see a curve, and too few to see one in noise
LOOSE_CURVE, LOOSE_FORMULA = 0.3, 0.1  # the most of a column's variance that each may leave
TWIN = 1.15 / SLICES**2  # slices leave about this of an exact function, which needs no more
MOST_PARTNERS, ROWS_PER_PARTNER = 5, 15  # with fewer rows, some mix of columns will fit by luck
WORTH_ADDING = 0.15  # a further partner must explain this share of what is left
NEEDED = 0.5  # and the last must leave less than this share, or the formula does without it
PATCHY = 0.3  # a column with this share missing is left out of sums and products
EXACT = 1e-6  # a share of variance that is only rounding
WRITTEN_DOWN = 1e-4  # and the share that is left when a formula's result is rounded to be stored
FINEST = 0.001  # of the curve's height: the least scatter, since an exact formula has none
ROWS_PER_KNOT, MOST_KNOTS = 7, 40  # the curve joins the medians of groups of rows, called knots
RISE = 0.25  # between two knots a true curve may stray this share of its rise from our line
ONE_SD = 0.68  # the share of normal misses that lie within one standard deviation
REFITS, TRUSTED = 3, 0.9  # each refit leaves out the misses beyond twice this quantile
SKEWED = 1.1  # a positive column whose mean is this many medians is judged in logs (lesson 02)


class Formula(NamedTuple):
    """The columns, by position, that predict `target`. In logs, their sum is a product."""

    target: int
    partners: list[int]
    in_logs: bool


class Fit(NamedTuple):
    """What each row should hold, and how far it misses that in robust standard deviations."""

    expected: Floats
    misses: Floats
    points: Floats  # the rows on a plot of the column against its partners, scaled to a square
    off_curve: Floats  # on the same plot


def formulas(numbers: Floats, is_measured: np.ndarray) -> Iterator[Formula]:
    """For each measured column, a curve along one other, and a sum or product of several."""
    sample = pd.DataFrame(numbers[some(np.arange(len(numbers)))])
    # A quantity from 1 to 5 is too coarse for a curve, but can be part of a formula.
    curves = np.where(is_measured[:, None], _left_by_curves(sample), 1)
    lines = plain_and_log_correlations(sample.to_numpy())
    skewed, most = is_skewed(sample), min(MOST_PARTNERS, len(sample) // ROWS_PER_PARTNER)
    for target in np.flatnonzero(is_measured).tolist():
        if curves[:, target].min() < LOOSE_CURVE:
            yield Formula(target, [int(curves[:, target].round(9).argmin())], skewed[target])
        if curves[:, target].min() < TWIN:
            continue
        (left, partners), in_logs = min((_left_by_sum(lines[n], target, most), n) for n in (0, 1))
        if len(partners) > 1 and left < LOOSE_FORMULA and is_measured[partners].any():
            yield Formula(target, partners, bool(in_logs))


def plain_and_log_correlations(sample: Floats) -> list[Floats]:
    """The first shows sums, and the second products."""
    return [_correlations(one) for one in (sample, _logs(sample))]


def worked_out_with(target: int, lines: list[Floats]) -> list[int]:
    """The columns that an exact sum or product ties to this one, as a total is tied to a price."""
    left, partners = min(_left_by_sum(one, target, MOST_PARTNERS) for one in lines)
    return partners if left < WRITTEN_DOWN else []


def is_skewed(table: pd.DataFrame) -> np.ndarray:
    """Which columns are better judged in logs."""
    return ((table.min() > 0) & (table.mean() > SKEWED * table.median())).to_numpy()


def _left_by_curves(sample: pd.DataFrame) -> Floats:
    """For each pair of columns, the share of the second's variance left in slices of the first."""
    ranks = sample.rank(pct=True).to_numpy()  # so that no one row counts for much
    known, y, left = ~np.isnan(ranks), np.nan_to_num(ranks), np.ones((ranks.shape[1],) * 2)
    for partner, x in enumerate(ranks.T):
        slices = 1.0 * (np.ceil(x * SLICES) == np.arange(1, SLICES + 1)[:, None])
        counts, sums, squares = slices @ known, slices @ y, known[:, partner] @ y**2
        within = squares - (sums**2 / counts.clip(1)).sum(axis=0)
        total = squares - sums.sum(axis=0) ** 2 / counts.sum(axis=0).clip(1)
        can_tell = (total > EXACT) & (counts.sum(axis=0) >= FEWEST_ROWS)
        np.divide(within, total, out=left[partner], where=can_tell)
    return left + np.eye(len(left))  # a column is not its own partner


def _correlations(sample: Floats) -> Floats:
    """Zero for a patchy column, since its correlations would be those of other rows."""
    full = np.where(np.isnan(sample).mean(axis=0) < PATCHY, sample, np.nan)
    return pd.DataFrame(full).corr(min_periods=FEWEST_ROWS).fillna(0).to_numpy()


def _left_by_sum(correlation: Floats, target: int, most: int) -> tuple[float, list[int]]:
    """Add partners one at a time. Return the share of variance left, and those that mattered."""
    shared, left = correlation[target], np.ones(len(correlation))
    parts: dict[int, Floats] = {}
    best_yet: tuple[float, list[int]] = 1, []
    while len(parts) < most and left[target] > EXACT:
        gains = np.where(left > EXACT, shared**2 / left.clip(EXACT), 0).round(9)
        gains[target] = 0
        if gains[best := int(gains.argmax())] < WORTH_ADDING * left[target]:
            break
        # Take out of every column whatever the new partner explains.
        explained = sum(one * one[best] for one in parts.values())
        part, before = (correlation[best] - explained) / np.sqrt(left[best]), left[target]
        shared, left, parts[best] = shared - part * part[target], left - part**2, part
        if abs(left[target]) < NEEDED * before:
            best_yet = abs(left[target]), list(parts)
    return best_yet


def fit(numbers: Floats, formula: Formula, unit: float) -> Fit | None:
    """Draw the curve and measure the misses. `unit` is what the column is rounded to."""
    y, X = numbers[:, formula.target], numbers[:, formula.partners]
    if formula.in_logs:
        y, X = _logs(y), _logs(X) if formula.partners[1:] else X
    if len(rows := some(np.flatnonzero(~np.isnan(y + X.sum(axis=1))))) < FEWEST_ROWS:
        return None
    x = X @ _slopes(X[rows], y[rows]) if formula.partners[1:] else X[:, 0]
    size = max(ROWS_PER_KNOT, len(rows) // MOST_KNOTS)
    starts = np.linspace(0, len(rows) - size, len(rows) // size).astype(int)
    knots = rows[np.argsort(x[rows], kind="stable")][starts[:, None] + np.arange(size)]
    xs, ys = np.median(x[knots], axis=1), np.median(y[knots], axis=1)
    if not np.ptp(xs) or not np.ptp(ys):
        return None
    curve = np.interp(x, xs, ys, left=np.nan, right=np.nan)  # beyond the knots, nothing is known
    off = np.nan_to_num(np.abs(y - curve))
    # The scatter may widen along the curve. Each knot's is noisy, so none may undercut the whole.
    scatter = np.maximum(np.quantile(off[knots], ONE_SD, 1), np.median(off[rows]) / MAD_PER_SD)
    rises = np.abs(np.diff(ys, prepend=ys[0], append=ys[-1]))
    scatter = np.maximum(scatter, RISE * np.maximum(rises[1:], rises[:-1]))
    expected = np.exp(curve) if formula.in_logs else curve
    rounding = np.maximum(unit / expected if formula.in_logs else unit, np.ptp(ys) * FINEST)
    misses = np.nan_to_num(off / np.maximum(np.interp(x, xs, scatter), rounding))
    points = np.column_stack([x / np.ptp(xs), y / np.ptp(ys)])
    return Fit(expected, misses, points, off / np.ptp(ys))


def _slopes(X: Floats, y: Floats) -> Floats:
    """Least squares, refitted without the worst misses so that they cannot pull it (lesson 05)."""
    scale = np.where(np.ptp(X, axis=0) > 0, np.ptp(X, axis=0), 1)
    design, kept = np.column_stack([(X - X.mean(axis=0)) / scale, np.ones(len(y))]), np.isfinite(y)
    for _ in range(REFITS):
        weights = np.linalg.lstsq(design[kept], y[kept])[0]
        misses = np.abs(y - design @ weights)
        kept = misses <= 2 * np.quantile(misses, TRUSTED)
    return weights[:-1] / scale


def _logs(numbers: Floats) -> Floats:
    return np.log(np.where(numbers > 0, numbers, np.nan))


def some(rows: np.ndarray) -> np.ndarray:
    """A sample. It is random, since a regular step could match a cycle."""
    return rows if len(rows) <= SAMPLE else np.random.RandomState(0).choice(rows, SAMPLE)
