"""Lesson 19: contests between seasonal residuals, and between alarms for a shift in level."""

import numpy as np
import pandas as pd
from scipy import signal
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import KFold, cross_val_predict
from statsmodels.tsa.seasonal import STL

from lessons_lib._validation import Floats

READ = 0.1  # the share of weekdays that each method may flag
QUIET_DAYS = 365
FALSE_ALARMS = 0.1  # the share of quiet years in which an alarm may sound


def _residual_and_mad(days: pd.Series, size: int, step: int = 7) -> tuple[pd.Series, Floats]:
    """Each day less the median of `size` days around it, `step` rows apart, and their MAD."""
    reach = size // 2
    window = np.column_stack([days.shift(step * place) for place in range(-reach, reach + 1)])
    median = np.nanmedian(window, axis=1)
    return days - median, np.nanmedian(abs(window - median[:, None]), axis=1)


def dip_trial(seed: int, riders: pd.Series, dip: float = 0.15) -> dict[str, float]:
    """The share of 60 planted weekday dips that each residual has in its top tenth of weekdays."""
    dates = pd.DatetimeIndex(riders.index)
    weekday = dates.day_of_week
    planted = np.random.RandomState(seed).choice(np.flatnonzero(weekday < 5), 60, replace=False)
    days = riders.copy()
    days.iloc[planted] *= 1 - dip

    calendar = np.column_stack([np.arange(len(days)), weekday, dates.day_of_year])
    boosted = cross_val_predict(
        HistGradientBoostingRegressor(loss="absolute_error"),
        calendar,
        days,
        cv=KFold(3, shuffle=True, random_state=seed),
    )
    residuals = {
        "weekday median, all years": days - days.groupby(weekday).transform("median"),
        "same day last week": days.diff(7).fillna(0),
        "weekday median, 9 weeks": _residual_and_mad(days, 9)[0],
        "Hampel, 9 weeks": np.divide(*_residual_and_mad(days, 9)),
        "Hampel, 25 weeks": np.divide(*_residual_and_mad(days, 25)),
        "Hampel, 25 working days": np.divide(*_residual_and_mad(days[weekday < 5], 25, step=1)),
        "STL": STL(days, period=7, seasonal=13, robust=True).fit().resid,
        "gradient boosting": days - boosted,
    }
    places = pd.DataFrame(residuals, index=dates)[weekday < 5].abs().rank(pct=True)
    return dict((places.loc[dates[planted]] > 1 - READ).mean())


def _running_sums(z: Floats, allowance: float) -> Floats:
    """Page's cumulative sum along each row: the rise of the total since its lowest point."""
    total = np.cumsum(z - allowance, axis=1)
    return total - np.minimum(np.minimum.accumulate(total, axis=1), 0)


def _alarm_scores(z: Floats) -> dict[str, Floats]:
    return {
        "fence on each day": z,
        "mean of last 7 days": signal.lfilter(np.ones(7) / 7, 1, z, axis=1),
        "mean of last 28 days": signal.lfilter(np.ones(28) / 28, 1, z, axis=1),
        "CUSUM, allowance 0.5": _running_sums(z, 0.5),
        "CUSUM, allowance 0.25": _running_sums(z, 0.25),
    }


def delay_table(seed: int = 0, runs: int = 2000) -> pd.DataFrame:
    """The median days until an alarm, after independent normal noise shifts up for good.

    Each threshold is set on simulated quiet years, so that all the alarms are as often false.
    """
    rng = np.random.RandomState(seed)
    quiet, noise = rng.normal(size=(2, runs, QUIET_DAYS))
    thresholds = {
        name: np.quantile(scores.max(axis=1), 1 - FALSE_ALARMS)
        for name, scores in _alarm_scores(quiet).items()
    }
    start = 30  # the longest window is full by then
    delays = {}
    for shift in (0.5, 1, 4):
        shifted = noise + shift * (np.arange(QUIET_DAYS) >= start)
        delays[f"shift of {shift} sd"] = {
            name: _median_wait(scores[:, start:] > thresholds[name])
            for name, scores in _alarm_scores(shifted).items()
        }
    return pd.DataFrame(delays)


def _median_wait(alarms: np.ndarray) -> float:
    return float(np.median(np.where(alarms.any(axis=1), alarms.argmax(axis=1) + 1, np.inf)))
