"""Lesson 09: does a derived feature bring planted faults to the top of a detector's list?"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from sklearn.base import clone

from lessons_lib import features
from lessons_lib.datasets import expenses
from lessons_lib.detectors import Isolation, LocalDensity, Mahalanobis
from lessons_lib.inputs import Values, as_floats

Detector = Isolation | LocalDensity | Mahalanobis
TREES = 20  # few, so that hundreds of forests can be grown in a lesson


def found(scores: Values, planted: Values) -> int:
    """How many of the k planted rows are among the k highest scores. A tie goes to the first row.

    >>> found([0.9, 0.1, 0.8, 0.2], planted=[True, False, False, True])
    1
    """
    is_planted = np.asarray(planted, dtype=bool)
    # Rounded, so that rounding error never decides a tie. A gap sorts last.
    order = np.argsort(-as_floats(scores, "scores").round(9), kind="stable")
    return int(is_planted[order[: is_planted.sum()]].sum())


def found_by(detector: Detector, table: pd.DataFrame, planted: Values) -> int:
    """How many planted rows the detector puts on top. It never sees which rows they are."""
    return found(detector.fit(table).outlier_score(table), planted)


def reseeded(detector: Detector, seed: int) -> Detector:
    """A copy with the run's own seed, so that one lucky set of cuts cannot serve every run."""
    copy: Detector = clone(detector)
    if "random_state" in copy.get_params():
        copy.set_params(random_state=seed)
    return copy


def ledger_features(claims: pd.DataFrame) -> pd.DataFrame:
    """The ledger's raw columns as numbers, and the features that the lesson derives from them."""
    spent, phone = claims["spent"], claims["phone"]
    new_year = pd.Timestamp("2025-01-01")
    parts, shape = features.datetime_parts(spent), features.phone_shape(phone)
    columns = {
        "amount": claims["amount"],
        "subscription": claims["subscription"],
        "spent_day": features.days_between(new_year, spent),
        "submitted_day": features.days_between(new_year, claims["submitted"]),
        "delay": features.days_between(spent.dt.normalize(), claims["submitted"]),
        "date_rank": spent.rank(),
        **parts[["day_of_week", "is_weekend", "is_month_start"]],
        "phone_as_number": phone.str.replace(r"\D", "", regex=True),
        "phone_count": _times_seen(phone),
        **shape[["digits", "usual_format"]],
        "area_code_count": _times_seen(shape["area_code"]),
        "last_minute": features.trailing_count(claims, "1min", by="person", time="spent"),
        "last_hour": features.trailing_count(claims, "1h", by="person", time="spent"),
    }
    return pd.DataFrame(columns).astype(float)


def _times_seen(labels: pd.Series) -> pd.Series:
    """How many rows share each row's label. The gaps count as one label."""
    return labels.groupby(labels, dropna=False).transform("size")


def ledger_trial(seed: int, fault: str, views: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """How many of 10 faults an isolation forest finds from each view: a named list of columns."""
    claims = expenses.ledger(fault, seed)
    table = ledger_features(claims)
    forest = Isolation(TREES, random_state=seed)
    return {
        name: found_by(forest, table[list(columns)], claims["planted"])
        for name, columns in views.items()
    }


def dilution_trial(
    seed: int, detector: Detector, extras: Sequence[int] = (0, 3, 10, 30)
) -> dict[int, int]:
    """How many of 10 late claims the detector finds from the delay and `extras` noise columns."""
    claims = expenses.ledger("late", seed)
    delay = features.days_between(claims["spent"].dt.normalize(), claims["submitted"])
    noise = np.random.RandomState([seed, 1]).normal(size=(len(claims), max(extras)))
    table = pd.DataFrame(np.column_stack([delay, noise]))
    detector = reseeded(detector, seed)
    return {n: found_by(detector, table.iloc[:, : 1 + n], claims["planted"]) for n in extras}


def slugger_trial(
    seed: int,
    at_bats: Values,
    minimums: Sequence[int] = (1, 30, 100, 300, 600),
    slugger_rate: float = 0.10,
    usual_rate: float = 0.03,
) -> dict[str, int]:
    """How many of 10 sluggers each ranking finds, given their home run rate and the usual one."""
    rng = np.random.RandomState(seed)
    chances = np.asarray(at_bats)
    slugger = rng.permutation(len(chances)) < 10
    home_runs = rng.binomial(chances, np.where(slugger, slugger_rate, usual_rate))
    rankings = {"home runs alone": home_runs} | {
        f"ratio, minimum {least}": features.ratio(home_runs, chances, min_denominator=least)
        for least in minimums
    }
    return {name: found(scores, slugger) for name, scores in rankings.items()}
