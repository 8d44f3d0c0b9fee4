"""The minimum covariance determinant (MCD): the centre and covariance of the tightest half.

The search is FAST-MCD (Rousseeuw and Van Driessen, 1999). It starts from random halves, and
*concentrates* each: it fits an ellipse to the half, takes the rows nearest to that as the new
half, and repeats until the ellipse stops shrinking. The smallest ellipse wins.

It draws the starts that scikit-learn's `MinCovDet` draws, so one seed gives both one answer. It
is faster because each step works on a stack of ellipses, and not on one at a time.
"""

from dataclasses import dataclass
from math import ceil

import numpy as np
from numpy.random import RandomState
from numpy.typing import NDArray
from scipy.special import chdtr as chi2_cdf
from scipy.special import chdtri as chi2_upper_quantile

from lessons_lib._validation import Floats

_KEPT = 0.975  # the share of normal rows that the final estimate uses
_BEST = 10  # ellipses that go on from one round of the search to the next
_FIRST_STEPS, _MOST_STEPS = 2, 30
_SHORT, _SHORT_STARTS = 500, 30  # a table of up to 500 rows is searched whole, from 30 starts
_PART, _LONG_STARTS = 300, 500  # a longer one in parts of 300 rows, which share 500 starts,
_POOL = 1500  # and then in a sample of this many rows
_CELLS_AT_ONCE = 200_000  # few enough to stay in the processor's cache


def robust_estimate(rows: Floats, rng: RandomState) -> tuple[Floats, Floats]:
    """The centre and covariance of the rows that lie near the tightest half.

    >>> rng = RandomState(0)
    >>> rows = np.vstack([rng.normal(10, 1, (700, 2)), rng.normal(50, 1, (300, 2))])
    >>> centre, covariance = robust_estimate(rows, rng)
    >>> centre.round().tolist(), covariance.diagonal().round().tolist()
    ([10.0, 10.0], [1.0, 1.0])
    """
    n_rows, n_columns = rows.shape
    half = min(ceil((n_rows + n_columns + 1) / 2), n_rows)
    tightest = _shortest_half(rows, half) if n_columns == 1 else _tightest_half(rows, half, rng)
    squared = tightest.squared_distances(rows)[0] / _widening(half / n_rows, n_columns)
    # Half of the rows give a noisy estimate, so take back each row that is not far from them.
    kept = rows[squared < chi2_upper_quantile(n_columns, 1 - _KEPT)]
    covariance = np.atleast_2d(np.cov(kept.T, ddof=0))
    return kept.mean(axis=0), covariance * _widening(_KEPT, n_columns)


def _widening(share: float, n_columns: int) -> float:
    """How many times the covariance of normal rows exceeds that of their innermost `share`."""
    return share / chi2_cdf(n_columns + 2, chi2_upper_quantile(n_columns, 1 - share))


@dataclass
class _Ellipses:
    """A stack of ellipses. The first axis of each array runs over the stack."""

    centres: Floats
    whitenings: Floats  # each turns its ellipse into a ball with an SD of 1
    sizes: Floats  # the log of the covariance's determinant

    @classmethod
    def around(cls, rows: Floats, halves: NDArray[np.intp]) -> "_Ellipses":
        """The ellipse of each half, which is given as a list of row numbers."""
        members = rows.take(halves, axis=0)
        weights = np.full(halves.shape[1], 1 / halves.shape[1])
        centres = weights @ members
        members -= centres[:, None]
        variances, directions = np.linalg.eigh(members.mT @ members / len(weights))
        # Rounding can leave a very flat ellipse with no width, or less.
        variances = np.maximum(variances, np.finfo(float).eps * variances[:, -1:])
        whitenings = directions.mT / np.sqrt(variances)[:, :, None]
        return cls(centres, whitenings, np.log(variances).sum(axis=1))

    @classmethod
    def joined(cls, stacks: list["_Ellipses"]) -> "_Ellipses":
        parts = zip(*((one.centres, one.whitenings, one.sizes) for one in stacks), strict=True)
        return cls(*map(np.concatenate, parts))

    def __getitem__(self, which: slice | NDArray[np.intp] | NDArray[np.bool_]) -> "_Ellipses":
        return _Ellipses(self.centres[which], self.whitenings[which], self.sizes[which])

    def smallest(self, count: int) -> "_Ellipses":
        return self[np.argsort(self.sizes)[:count]]

    def squared_distances(self, rows: Floats) -> Floats:
        """The squared Mahalanobis distance from each ellipse to each row."""
        whitened = self.whitenings @ rows.T
        whitened -= self.whitenings @ self.centres[:, :, None]
        return np.einsum("ecr,ecr->er", whitened, whitened)

    def stepped(self, rows: Floats, half: int) -> "_Ellipses":
        """One concentration step: each ellipse, fitted again to the rows that are nearest to it."""
        nearest = np.argpartition(self.squared_distances(rows), half - 1, axis=1)[:, :half]
        return self.around(rows, nearest)


def _tightest_half(rows: Floats, half: int, rng: RandomState) -> _Ellipses:
    """The smallest ellipse that the search finds. Most starts are ruled out on a few rows."""
    n_rows = len(rows)
    if n_rows <= _SHORT:
        return _concentrated(_promising(rows, half, _SHORT_STARTS, rng), rows, half).smallest(1)

    def half_of(some_rows: Floats) -> int:
        return ceil(len(some_rows) * (half / n_rows))

    n_parts = n_rows // _PART
    parts = np.split(rows[rng.permutation(n_rows)[: n_rows - n_rows % n_parts]], n_parts)
    starts = max(_BEST, _LONG_STARTS // n_parts)
    ellipses = _Ellipses.joined([_promising(part, half_of(part), starts, rng) for part in parts])
    if n_rows >= _POOL:
        pool = rows[rng.permutation(n_rows)[:_POOL]]
        ellipses = _concentrated(ellipses, pool, half_of(pool)).smallest(_BEST)
    return _concentrated(ellipses, rows, half).smallest(1)


def _promising(rows: Floats, half: int, starts: int, rng: RandomState) -> _Ellipses:
    """The best of some random halves, each concentrated a little."""
    halves = np.array([rng.permutation(len(rows))[:half] for _ in range(starts)])
    ellipses = _Ellipses.around(rows, halves)
    for _ in range(_FIRST_STEPS):
        ellipses = ellipses.stepped(rows, half)
    return ellipses.smallest(_BEST)


def _concentrated(ellipses: _Ellipses, rows: Floats, half: int) -> _Ellipses:
    """Each ellipse, stepped until it stops shrinking."""
    finished = []
    for batch in _batches(ellipses, rows):
        shrinking = batch.stepped(rows, half)
        for _ in range(_MOST_STEPS):
            stepped = shrinking.stepped(rows, half)
            shrank = stepped.sizes < shrinking.sizes
            finished.append(stepped[~shrank])
            shrinking = stepped[shrank]
            if not shrank.any():
                break
        finished.append(shrinking)
    return _Ellipses.joined(finished)


def _batches(ellipses: _Ellipses, rows: Floats) -> list[_Ellipses]:
    """The stack in pieces, since a step copies the rows once for each ellipse."""
    size = max(1, _CELLS_AT_ONCE // rows.size)
    return [ellipses[start : start + size] for start in range(0, len(ellipses.sizes), size)]


def _shortest_half(column: Floats, half: int) -> _Ellipses:
    """One column needs no search: its tightest half lies in the shortest run of sorted values."""
    ordered = np.sort(column.ravel())
    lows, highs = ordered[:-half], ordered[half:]
    middle = (lows + highs)[np.argmin(highs - lows)] / 2 if len(lows) else ordered.mean()
    nearest = np.argsort(np.abs(column.ravel() - middle))[:half]
    ellipse = _Ellipses.around(column, nearest[None])
    ellipse.centres[:] = middle
    return ellipse
