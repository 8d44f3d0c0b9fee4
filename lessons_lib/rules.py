"""Three rules that turn values into fences: IQR, z-score and MAD.

The conventions, for the whole course:

- Quantiles are linear, as in ``np.percentile``. The standard deviation uses ``ddof=0``.
- A value exactly on a fence is inside it.
- Fences are fitted on the finite values. An infinite value is flagged; a gap never is.
- Where so many values tie that the spread is zero, the spread comes from the values that differ
  from the median, and ``fences.zero_spread`` is true. (If only one or two differ, it is the mean
  distance from the median.) A constant column has nothing to flag.
- A table gets one pair of fences per column; ``axis=1`` gives one pair per row.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lessons_lib.inputs import Floats, Values, as_floats, check_choice, check_positive, like

MAD_PER_SD = 0.6745  # the MAD of a normal distribution, in standard deviations
_ROUNDING = 16 * np.finfo(float).eps  # relative differences this small are 0.1 + 0.2 against 0.3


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
        if not np.all(as_floats(self.lower, "lower") <= as_floats(self.upper, "upper")):
            raise ValueError(f"lower must not exceed upper, got {self.lower} and {self.upper}")

    def flag(self, values: Values) -> Any:
        """True for each value beyond a fence."""
        floats = as_floats(values)
        lower, upper = self._limits_for(values, floats)
        # A value on a fence must not be pushed over it by rounding error in the fence.
        centre = np.abs(np.nan_to_num(self._lined_up(self.centre, values, floats)))
        below = floats < lower - _ROUNDING * (np.abs(lower) + centre)
        above = floats > upper + _ROUNDING * (np.abs(upper) + centre)
        return like(values, below | above)

    def clip(self, values: Values) -> Any:
        """A copy of the values, as floats, with each flagged one moved onto its fence."""
        floats = as_floats(values, copy=True)
        lower, upper = self._limits_for(values, floats)
        return like(values, np.clip(floats, lower, upper, out=floats))

    def only(self, side: str) -> "Fences":
        """These fences on the ``"lower"`` side, the ``"upper"`` side, or ``"both"``."""
        check_choice(side, "side", ["both", "lower", "upper"])
        return replace(
            self,
            lower=np.minimum(self.lower, -np.inf) if side == "upper" else self.lower,
            upper=np.maximum(self.upper, np.inf) if side == "lower" else self.upper,
        )

    def _limits_for(self, values: Values, floats: Floats) -> list[Floats]:
        return [self._lined_up(limit, values, floats) for limit in (self.lower, self.upper)]

    def _lined_up(self, limit: Any, values: Values, floats: Floats) -> Floats:
        """One number per sample, shaped so that each meets its own column or row."""
        if isinstance(limit, pd.Series) and isinstance(values, pd.DataFrame):
            limit = _by_label(limit, values.axes[1 - self.axis])
        limit = np.asarray(limit, dtype=float)
        if limit.ndim and (floats.ndim != 2 or floats.shape[1 - self.axis] != len(limit)):
            raise ValueError(f"values of shape {floats.shape} do not fit {len(limit)} fences")
        return np.expand_dims(limit, self.axis) if limit.ndim else limit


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
    shares = as_floats(quantiles, "quantiles")
    if shares.shape != (2,) or not 0 <= shares[0] < shares[1] <= 1:
        raise ValueError(f"quantiles must be two rising shares from 0 to 1, got {quantiles!r}")
    samples = _samples(values, axis)
    low, median, high = _quantiles(samples, shares[0], 0.5, shares[1])
    # The quartiles of symmetric data lie one MAD either side of the median: hence 2.
    spread, tied = _unless_tied(high - low, samples, median, mads=2)
    limits = low - k * spread, high + k * spread
    return _fences(values, axis, samples, limits, median, spread, tied)


def zscore(values: Values, threshold: float = 3, *, axis: int = 0) -> Fences:
    """Fences `threshold` standard deviations from the mean.

    >>> zscore([2, 4, 4, 4, 5, 5, 7, 9]).upper
    11.0
    """
    check_positive(threshold, "threshold")
    samples = _samples(values, axis)
    finite = np.isfinite(samples)
    count = np.maximum(finite.sum(axis=1), 1)
    mean = samples.sum(axis=1, where=finite) / count
    sd = np.sqrt(((samples - mean[:, None]) ** 2).sum(axis=1, where=finite) / count)
    sd, tied = _unless_tied(sd, samples, mean, mads=1 / MAD_PER_SD)
    limits = mean - threshold * sd, mean + threshold * sd
    return _fences(values, axis, samples, limits, mean, sd, tied)


def mad(values: Values, threshold: float = 3.5, *, axis: int = 0) -> Fences:
    """Fences where the modified z-score, ``0.6745 * (x - median) / MAD``, reaches `threshold`.

    >>> fences = mad([10, 11, 12, 13, 14, 15, 16, 100])
    >>> fences.centre, fences.spread
    (13.5, 2.0)
    """
    check_positive(threshold, "threshold")
    samples = _samples(values, axis)
    [median] = _quantiles(samples, 0.5)
    [spread] = _quantiles(np.abs(samples - median[:, None]), 0.5)
    spread, tied = _unless_tied(spread, samples, median, mads=1)
    reach = threshold * spread / MAD_PER_SD
    return _fences(values, axis, samples, (median - reach, median + reach), median, spread, tied)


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


def _samples(values: Values, axis: int) -> Floats:
    """One sample per row, with NaN in place of every value that is not finite."""
    floats = as_floats(values)
    if floats.ndim not in (1, 2):
        raise ValueError(f"values must be a column or a table, got {floats.ndim} dimensions")
    check_choice(axis, "axis", range(-floats.ndim, floats.ndim))
    samples = np.atleast_2d(np.moveaxis(floats, axis, -1))
    if samples.shape[1] == 0:
        return np.full((len(samples), 1), np.nan)
    infinite = np.isinf(samples)
    return np.where(infinite, np.nan, samples) if infinite.any() else samples


def _quantiles(samples: Floats, *shares: float) -> list[Floats]:
    """Each row's quantiles, skipping gaps. `np.nanquantile` would loop over the rows in Python."""
    ordered = np.sort(samples, axis=1)  # NaN sorts last
    last = np.full(len(ordered), ordered.shape[1] - 1)
    if np.isnan(ordered[:, -1]).any():
        last = np.maximum(last - np.isnan(ordered).sum(axis=1), 0)
    rows = np.arange(len(ordered))
    quantiles = []
    for share in shares:
        position = share * last
        before = position.astype(int)
        below, above = ordered[rows, before], ordered[rows, np.minimum(before + 1, last)]
        quantiles.append(below + (position - before) * (above - below))
    return quantiles


def _unless_tied(
    spread: Floats, samples: Floats, centre: Floats, mads: float
) -> tuple[Floats, NDArray[np.bool_]]:
    """The spread, with each zero replaced by `mads` times the MAD of the values that differ."""
    rounding = _ROUNDING * np.abs(centre)
    tied = spread <= rounding
    if tied.any():
        distance = np.abs(samples[tied] - centre[tied, None])
        differing = np.where(distance > rounding[tied, None], distance, np.nan)
        [typical] = _quantiles(differing, 0.5)
        # One or two values would set their own fence, so their distance is shared among all.
        shared = np.nansum(differing, axis=1) / np.isfinite(distance).sum(axis=1).clip(1)
        spread[tied] = mads * np.where(np.isfinite(differing).sum(axis=1) > 2, typical, shared)
    return spread, tied


def _fences(
    values: Values,
    axis: int,
    samples: Floats,
    limits: tuple[Floats, Floats],
    centre: Floats,
    spread: Floats,
    tied: NDArray[np.bool_],
) -> Fences:
    """Settle the constant and empty samples, and label the result as the input was labelled."""
    lower, upper = limits
    flat = ~(spread > 0)
    if flat.any():
        lower[flat] = np.fmax(np.fmin.reduce(samples[flat], axis=1), -np.inf)
        upper[flat] = np.fmin(np.fmax.reduce(samples[flat], axis=1), np.inf)
    parts: list[Any] = [lower, upper, centre, spread, tied]
    if np.ndim(values) == 1:
        return Fences(*(part.item() for part in parts))
    if isinstance(values, pd.DataFrame):
        parts = [pd.Series(part, index=values.axes[1 - axis % 2]) for part in parts]
    parts.append(axis % 2)
    return Fences(*parts)
