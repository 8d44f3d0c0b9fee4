"""Lesson 17: rows that sway a fit, and what choosing among exclusions does to a p-value."""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from sklearn.linear_model import QuantileRegressor, RANSACRegressor

from lessons_lib import rules
from lessons_lib._validation import Floats
from lessons_lib.datasets.influence import NOISE, street

LEVEL = 0.05  # the customary line below which a p-value is called significant


def group_trial(seed: int, odd: int) -> dict[str, float]:
    """How many of the odd houses each diagnostic ranks among its `odd` most suspect rows.

    Every diagnostic nominates the same number of rows, so no threshold can favour one of them.
    """
    sales = street(odd, seed)
    area, price = sales[["area"]].to_numpy(), sales["price"].to_numpy()
    diagnostics = sm.OLS(price, sm.add_constant(area)).fit().get_influence()
    median_line = QuantileRegressor(alpha=0).fit(area, price)
    ransac = RANSACRegressor(residual_threshold=2.5 * NOISE, random_state=seed).fit(area, price)
    suspicion = {
        "studentised residual": abs(diagnostics.resid_studentized_internal),
        "Cook's distance": diagnostics.cooks_distance[0],
        "leverage": diagnostics.hat_matrix_diag,
        "residual from the median line": abs(price - median_line.predict(area)),
        "residual from RANSAC": abs(price - ransac.predict(area)),
    }
    is_odd = sales["odd"].to_numpy()
    return {name: is_odd[np.argsort(score)[-odd:]].mean() for name, score in suspicion.items()}


def _outside(values: Floats) -> dict[str, Floats]:
    """What each of six defensible rules would exclude from each row of `values`."""
    distance = abs(values - values.mean(axis=1, keepdims=True))
    fences = {
        "z > 2": rules.zscore(values, 2, axis=1),
        "z > 2.5": rules.zscore(values, 2.5, axis=1),
        "z > 3": rules.zscore(values, 3, axis=1),
        "IQR": rules.iqr(values, axis=1),
        "MAD": rules.mad(values, axis=1),
    }
    furthest = distance == distance.max(axis=1, keepdims=True)
    return {name: fence.flag(values) for name, fence in fences.items()} | {"furthest": furthest}


def _summary(group: Floats) -> tuple[Floats, Floats, Floats]:
    """Each row's mean, standard deviation and count, leaving out the missing values."""
    return np.nanmean(group, 1), np.nanstd(group, 1, ddof=1), np.isfinite(group).sum(1)


def _welch(values: Floats, excluded: Floats) -> Floats:
    """For each row, the p-value of a t-test of its first half against its second."""
    first, second = np.hsplit(np.where(excluded, np.nan, values), 2)
    return stats.ttest_ind_from_stats(*_summary(first), *_summary(second), equal_var=False).pvalue


def studies(
    effect: float = 0, wild: float = 0, *, size: int = 30, count: int = 10_000, seed: int = 0
) -> Floats:
    """One simulated study a row: `size` normal values, then `size` more that are `effect` higher.

    A share `wild` of the values, in both groups alike, have ten times the usual noise.
    """
    rng = np.random.RandomState(seed)
    noise = rng.normal(size=(count, 2 * size))
    noise[rng.uniform(size=noise.shape) < wild] *= 10
    return noise + np.repeat([0, effect], size)


def exclusion_p_values(values: Floats) -> pd.DataFrame:
    """Each study's p-value with every row kept, and after each of 12 ways to exclude some."""
    first, second = (_outside(group) for group in np.hsplit(values, 2))
    exclusions = {"keep everything": np.zeros(values.shape, dtype=bool)}
    for rule, pooled in _outside(values).items():
        exclusions[f"{rule}, both groups together"] = pooled
        exclusions[f"{rule}, within each group"] = np.hstack([first[rule], second[rule]])
    return pd.DataFrame({name: _welch(values, out) for name, out in exclusions.items()})


def policy_table(seed: int = 0, size: int = 30) -> pd.DataFrame:
    """How often each way of working reports a difference, in three kinds of study."""
    kinds = {"no effect": (0, 0), "an effect": (0.7, 0), "an effect, and wild values": (0.7, 0.05)}
    table = {}
    for kind, (effect, wild) in kinds.items():
        values = studies(effect, wild, size=size, seed=seed)
        p = exclusion_p_values(values)
        fixed = p[["keep everything", "MAD, both groups together", "IQR, within each group"]]
        groups = np.hsplit(values, 2)
        others = {
            "rank test": stats.mannwhitneyu(*groups, axis=1).pvalue,
            "Yuen's test": stats.ttest_ind(*groups, axis=1, trim=0.2, equal_var=False).pvalue,
            "best of all 13": p.min(axis="columns"),
        }
        table[kind] = (fixed.assign(**others) < LEVEL).mean()
    return pd.DataFrame(table)
