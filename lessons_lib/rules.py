"""Three rules that turn values into fences: IQR, z-score and MAD.

The conventions, for the whole course:

- Quantiles are linear, as in ``np.percentile``. The standard deviation uses ``ddof=0``.
- A value exactly on a fence is inside it.
- Fences are fitted on the finite values. An infinite value is flagged; a missing one never is.
- Where so many values tie that the spread is zero, the spread comes from the values that differ
  from the median, and ``fences.zero_spread`` is true. (If only one or two differ, it is the mean
  distance from the median.) A constant column has nothing to flag.
- A table gets one pair of fences per column; ``axis=1`` gives one pair per row.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from math import ceil, floor
from typing import Any

import numpy as np
import pandas as pd

from lessons_lib._validation import Floats, Values, as_floats, check_choice, check_positive, like

MAD_PER_SD = 0.6745  # the MAD of a normal distribution, in standard deviations
_MADS_PER_IQR = 2  # the quartiles of symmetric data lie one MAD either side of the median
# A relative difference this small is rounding error, like that between 0.1 + 0.2 and 0.3.
_ROUNDING = 16 * np.finfo(float).eps
_LONG_ROW = 10_000


@dataclass(frozen=True)
class Fences:
    """The limits beyond which a value is flagged.

    ``centre`` and ``spread`` are what the rule measured: median and IQR, mean and standard
    deviation, or median and MAD. Limits that you know from the subject need neither:

    >>> Fences(lower=0, upper=120).flag([34, 250, None]).tolist()
    [False, True, False]
    """

    lower: Any = -np.inf
    upper: Any = np.inf
    centre: Any = field(default=np.nan, repr=False)
    spread: Any = field(default=np.nan, repr=False)
    zero_spread: Any = False
    axis: int = field(default=0, repr=False)

    def __post_init__(self) -> None:
        if not (as_floats(self.lower, "lower") <= as_floats(self.upper, "upper")).all():
            raise ValueError(f"lower must not exceed upper, got {self.lower} and {self.upper}")

    def flag(self, values: Values) -> Any:
        """True for each value beyond a fence."""
        floats = as_floats(values)
        lower, upper = self._limits_with_slack(values, floats)
        return like(values, (floats < lower) | (floats > upper))

    def clip(self, values: Values) -> Any:
        """A copy of the values, as floats, with each flagged one moved onto its fence."""
        floats = as_floats(values, copy=True)
        lower, upper = self._limits_for(values, floats)
        return like(values, np.clip(floats, lower, upper, out=floats))

    def only(self, side: str) -> "Fences":
        """These fences on the ``"lower"`` side, the ``"upper"`` side, or ``"both"``."""
        check_choice(side, "side", ["both", "lower", "upper"])
        if side == "both":
            return self
        return replace(
            self,
            lower=np.minimum(self.lower, -np.inf) if side == "upper" else self.lower,
            upper=np.maximum(self.upper, np.inf) if side == "lower" else self.upper,
        )

    def _limits_for(self, values: Values, floats: Floats) -> list[Floats]:
        return [self._lined_up(limit, values, floats) for limit in (self.lower, self.upper)]

    def _limits_with_slack(self, values: Values, floats: Floats) -> tuple[Floats, Floats]:
        """The limits, moved out just enough that rounding error cannot flag a value on a fence."""
        lower, upper = self._limits_for(values, floats)
        centre = np.fmax(np.abs(self._lined_up(self.centre, values, floats)), 0)  # 0 if unknown
        return (
            lower - _ROUNDING * (np.abs(lower) + centre),
            upper + _ROUNDING * (np.abs(upper) + centre),
        )

    def _lined_up(self, limit: Any, values: Values, floats: Floats) -> Floats:
        """One number per sample, shaped so that each meets its own column or row."""
        if isinstance(limit, pd.Series) and isinstance(values, pd.DataFrame):
            limit = _by_label(limit, values.axes[1 - self.axis])
        limit = np.asarray(limit, dtype=float)
        if limit.ndim and (floats.ndim != 2 or floats.shape[1 - self.axis] != len(limit)):
            raise ValueError(f"values of shape {floats.shape} do not fit {len(limit)} fences")
        return limit[:, None] if limit.ndim and self.axis else limit


def _by_label(limit: pd.Series, labels: pd.Index) -> pd.Series:
    if limit.index.equals(labels):
        return limit
    if len(unknown := labels.difference(limit.index)):
        raise ValueError(f"these fences were not fitted on {unknown[0]!r}")
    return limit.loc[labels]


def iqr(
    values: Values, k: float = 1.5, *, quantiles: tuple[float, float] = (0.25, 0.75), axis: int = 0
) -> Fences:
    """Fences `k` interquartile ranges beyond the quartiles, or beyond other `quantiles`.

    >>> fences = iqr([10, 11, 12, 13, 14, 15, 16, 100])
    >>> fences.lower, fences.upper
    (6.5, 20.5)
    """
    check_positive(k, "k")
    low, high = _two_rising_shares(quantiles)
    sample = _Samples(values, axis)
    q1, median, q3 = _quantiles(sample.values, low, 0.5, high)
    spread = sample.nonzero_spread(q3 - q1, median, in_mads=_MADS_PER_IQR)
    return sample.fences(q1 - k * spread, q3 + k * spread, median, spread)


def zscore(values: Values, threshold: float = 3, *, axis: int = 0) -> Fences:
    """Fences `threshold` standard deviations from the mean.

    >>> zscore([2, 4, 4, 4, 5, 5, 7, 9]).upper
    11.0
    """
    check_positive(threshold, "threshold")
    sample = _Samples(values, axis)
    mean = _mean(sample.values)
    sd = np.sqrt(_mean((sample.values - mean) ** 2))
    sd = sample.nonzero_spread(sd, mean, in_mads=1 / MAD_PER_SD)
    return sample.fences(mean - threshold * sd, mean + threshold * sd, mean, sd)


def mad(values: Values, threshold: float = 3.5, *, axis: int = 0) -> Fences:
    """Fences where the modified z-score, ``0.6745 * (x - median) / MAD``, reaches `threshold`.

    >>> fences = mad([10, 11, 12, 13, 14, 15, 16, 100])
    >>> fences.centre, fences.spread
    (13.5, 2.0)
    """
    check_positive(threshold, "threshold")
    sample = _Samples(values, axis)
    median = _median(sample.values)
    spread = _median(np.abs(sample.values - median))
    spread = sample.nonzero_spread(spread, median, in_mads=1)
    reach = threshold * spread / MAD_PER_SD
    return sample.fences(median - reach, median + reach, median, spread)


RULES: dict[str, Callable[..., Fences]] = {"iqr": iqr, "zscore": zscore, "mad": mad}
Rule = str | Callable[..., Fences]


def fit(values: Values, rule: Rule = "iqr", threshold: float | None = None) -> Fences:
    """Apply a rule given by name or as a function. `threshold` is ``k`` for the IQR rule.

    >>> fit([10, 11, 12, 13, 14, 15, 16, 100], "iqr", threshold=3).upper
    25.75
    """
    if not callable(rule):
        check_choice(rule, "rule", RULES)
        rule = RULES[rule]
    if threshold is None:
        return rule(values)
    check_positive(threshold, "threshold")
    return rule(values, threshold)


def _two_rising_shares(quantiles: tuple[float, float]) -> list[float]:
    shares = as_floats(quantiles, "quantiles")
    if shares.shape != (2,) or not 0 <= shares[0] < shares[1] <= 1:
        raise ValueError(f"quantiles must be two rising shares from 0 to 1, got {quantiles!r}")
    return shares.tolist()


class _Samples:
    """A column or a table, laid out so that a rule can fit all of its samples at once.

    `values` has one sample per row, with NaN in place of every value that is not finite. A
    statistic of it is a column, with one number for each sample.
    """

    def __init__(self, values: Values, axis: int) -> None:
        floats = as_floats(values)
        if floats.ndim not in (1, 2):
            raise ValueError(f"values must be a column or a table, got {floats.ndim} dimensions")
        check_choice(axis, "axis", range(-floats.ndim, floats.ndim))
        rows = np.atleast_2d(floats if axis % 2 else floats.T)
        if rows.shape[1] == 0:
            rows = np.full((len(rows), 1), np.nan)
        infinite = np.isinf(rows)
        self.values = np.where(infinite, np.nan, rows) if infinite.any() else rows
        self.tied = np.zeros(len(rows), dtype=bool)
        self.is_table = floats.ndim == 2
        self.axis = axis % 2
        self.labels = values.axes[1 - self.axis] if isinstance(values, pd.DataFrame) else None

    def nonzero_spread(self, spread: Floats, centre: Floats, in_mads: float) -> Floats:
        """The spread, with each zero replaced from the values that differ from the centre.

        `in_mads` is the usual size of this kind of spread. The samples are marked in `tied`.
        """
        rounding = _ROUNDING * np.abs(centre)
        self.tied = tied = (spread <= rounding).ravel()
        if tied.any():
            distance = np.abs(self.values[tied] - centre[tied])
            differs = distance > rounding[tied]
            median_of_differing = _median(np.where(differs, distance, np.nan))
            mean_of_all = _mean(np.where(distance <= rounding[tied], 0, distance))
            # If only one or two values differ, a fence set by their median could never flag them.
            enough_differ = differs.sum(axis=1, keepdims=True) > 2
            spread[tied] = in_mads * np.where(enough_differ, median_of_differing, mean_of_all)
        return spread

    def fences(self, lower: Floats, upper: Floats, centre: Floats, spread: Floats) -> Fences:
        """Fences with these limits, shaped and labelled as the input was."""
        lower, upper, centre, spread = (part.ravel() for part in (lower, upper, centre, spread))
        # A constant sample is fenced at its own value, and an empty one at infinity.
        flat = ~(spread > 0)
        if flat.any():
            lower[flat] = np.fmax(np.fmin.reduce(self.values[flat], axis=1), -np.inf)
            upper[flat] = np.fmin(np.fmax.reduce(self.values[flat], axis=1), np.inf)
        parts: dict[str, Any] = {
            "lower": lower,
            "upper": upper,
            "centre": centre,
            "spread": spread,
            "zero_spread": self.tied,
        }
        if not self.is_table:
            return Fences(**{name: part.item() for name, part in parts.items()})
        if self.labels is not None:
            parts = {name: pd.Series(part, index=self.labels) for name, part in parts.items()}
        return Fences(**parts, axis=self.axis)


def _mean(rows: Floats) -> Floats:
    """Each row's mean, skipping missing values. Unlike `np.nanmean`, it gives 0 for no values."""
    total = rows.sum(axis=1, keepdims=True)
    if not np.isnan(total).any():
        return total / rows.shape[1]
    known = ~np.isnan(rows)
    count = known.sum(axis=1, keepdims=True)
    return rows.sum(axis=1, keepdims=True, where=known) / np.maximum(count, 1)


def _median(rows: Floats) -> Floats:
    return _quantiles(rows, 0.5)[0]


def _quantiles(rows: Floats, *shares: float) -> list[Floats]:
    """Each row's quantiles, skipping missing values.

    This is `np.nanquantile` made fast: that loops over the rows in Python, and this does not.
    """
    if not np.isnan(rows).any():
        positions = [share * (rows.shape[1] - 1) for share in shares]
        ordered = _sorted_around(rows, positions)
        return [_between(ordered, position) for position in positions]
    ordered = np.sort(rows, axis=1)  # NaN sorts last
    last = np.maximum((~np.isnan(ordered)).sum(axis=1, keepdims=True) - 1, 0)
    return [_between(ordered, share * last) for share in shares]


def _sorted_around(rows: Floats, positions: list[float]) -> Floats:
    """The rows, with the right values either side of each position. The rest may be in any order.

    On long rows that is less work than a whole sort.
    """
    if rows.shape[1] < _LONG_ROW:
        return np.sort(rows, axis=1)
    ordered, done = rows.copy(), 0
    for place in sorted({nearest(each) for each in positions for nearest in (floor, ceil)}):
        ordered[:, done:].partition(place - done, axis=1)
        done = place + 1
    return ordered


def _between(ordered: Floats, position: Any) -> Floats:
    """Each row's value at a position such as 4.75. There is one position, or one for each row."""
    if isinstance(position, float):
        below, above = ordered[:, floor(position), None], ordered[:, ceil(position), None]
    else:
        below = np.take_along_axis(ordered, np.floor(position).astype(int), axis=1)
        above = np.take_along_axis(ordered, np.ceil(position).astype(int), axis=1)
    return below + position % 1 * (above - below)
