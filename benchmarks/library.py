"""The functions that users call from Python. Each first checks that it agrees with its peer."""

import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import joblib
import numpy as np
import pandas as pd
from dask.distributed import Client
from feature_engine.outliers import Winsorizer
from numpy.random import RandomState
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import cross_val_score

from benchmarks import peers
from benchmarks.timing import race
from lessons_lib import columns, datasets, features, rules, screening
from lessons_lib.detectors import Isolation, LocalDensity, Mahalanobis
from lessons_lib.experiments import repeat
from lessons_lib.treatments import Capper, TrimmedRegressor

Job = Callable[..., Any]
_PLANTED = 10


def _same_numbers(ours: Any, peer: Any) -> None:
    np.testing.assert_allclose(np.asarray(ours, float), np.asarray(peer, float), 1e-6, 1e-9)


def _same_outliers(ours: np.ndarray, peer: np.ndarray) -> None:
    """For scores that rest on random draws: both must rank the planted rows first."""
    for scores in (ours, peer):
        assert set(np.argsort(-scores)[:_PLANTED]) == set(range(_PLANTED))


def _contest(
    work: str, ours: Job, peer: Job, *arguments: Any, agree: Job = _same_numbers, rounds: int = 5
) -> None:
    agree(ours(*arguments), peer(*arguments))
    race(work, partial(ours, *arguments), partial(peer, *arguments), rounds)


def _size(table: Any) -> str:
    return " × ".join(f"{length:,}" for length in table.shape)


def _skewed_table(*shape: int) -> pd.DataFrame:
    return pd.DataFrame(RandomState(0).lognormal(0, 0.3, shape)).add_prefix("x")


def _cloud(*shape: int) -> np.ndarray:
    """Normal rows, of which the first few are far out, each in its own direction."""
    rows = RandomState(0).normal(size=shape)
    rows[:_PLANTED] += 10 * np.sign(rows[:_PLANTED])
    return rows


def _scores(detector: Any, rows: np.ndarray) -> np.ndarray:
    return detector.fit(rows).outlier_score(rows)


def detectors() -> None:
    """Fitting a detector and scoring its training rows, against scikit-learn."""
    for name, detector, peer, agree in [
        ("`Mahalanobis`", Mahalanobis(), peers.robust_distance, _same_outliers),
        ("`Mahalanobis`, classical", Mahalanobis(False), peers.classical_distance, _same_numbers),
        ("`Isolation`", Isolation(), peers.isolation, _same_outliers),
    ]:
        for rows in (_cloud(1000, 4), _cloud(50_000, 4)):
            ours = partial(_scores, detector)
            _contest(f"{name}, {_size(rows)}", ours, peer, rows, agree=agree, rounds=3)
    ours = partial(_scores, LocalDensity())
    for rows in (_cloud(1000, 4), _cloud(20_000, 4), _cloud(6000, 20)):
        _contest(f"`LocalDensity`, {_size(rows)}", ours, peers.local_density, rows, rounds=3)
    for rows in (_cloud(2000, 4), _cloud(20_000, 4)):
        rows[len(rows) // 5 :] = 0
        work = f"`LocalDensity`, {_size(rows)}, 80% tied"
        with warnings.catch_warnings(action="ignore"):  # the peer warns of the ties
            _contest(work, ours, peers.local_density, rows, agree=_same_away_from_pile, rounds=3)


def _same_away_from_pile(ours: np.ndarray, peer: np.ndarray) -> None:
    """Beside a pile of copies the peer's scores run to billions, so compare the planted rows."""
    _same_numbers(ours[:_PLANTED], peer[:_PLANTED])


def capper() -> None:
    """Capping a table, against feature-engine and against NumPy."""
    ours, winsorizer = Capper().fit_transform, Winsorizer("iqr", tail="both", fold=1.5)
    for table in (_skewed_table(1000, 10), _skewed_table(220_000, 45)):
        work = f"`Capper`, {_size(table)}"
        _contest(f"{work}, against feature-engine", ours, winsorizer.fit_transform, table)
        tracemalloc.start()
        ours(table)
        copies = tracemalloc.get_traced_memory()[1] / table.to_numpy().nbytes
        tracemalloc.stop()
        _contest(f"{work}, against NumPy (peak memory {copies:.2f} copies)", ours, peers.cap, table)


def whole_tables() -> None:
    """Trimming, screening and sorting out the columns, against NumPy and pandas."""

    def trimmed(table: pd.DataFrame, target: np.ndarray) -> np.ndarray:
        return TrimmedRegressor().fit(table, target).predict(table)

    for table in (_skewed_table(1000, 10), _skewed_table(220_000, 20)):
        size, target = _size(table), table.to_numpy().prod(axis=1)
        _contest(f"`TrimmedRegressor`, {size}", trimmed, peers.trimmed_regression, table, target)
        _contest(f"`screening.remove`, {size}", screening.remove, peers.remove, table)
        _contest(f"`screening.cap`, {size}", screening.cap, peers.cap, table)
        table.iloc[:, ::2] = (2 * table.iloc[:, ::2]).round()
        same = np.testing.assert_array_equal
        _contest(f"`columns.kinds`, {size}", columns.kinds, peers.kinds, table, agree=same)


def many_samples() -> None:
    """Each rule on many small samples, against NumPy along an axis."""

    def flags(rule: Job, samples: np.ndarray) -> np.ndarray:
        return rule(samples, axis=1).flag(samples)

    for name, rule in rules.RULES.items():
        for count in (200, 20_000):
            samples = RandomState(0).normal(size=(count, 20))
            work = f"`rules.{name}`, {count:,} samples of 20"
            _contest(work, partial(flags, rule), getattr(peers, name), samples)


def _events(rows: int) -> pd.DataFrame:
    """A year of unsorted events at distinct times, about 20 to a group."""
    rng = RandomState(0)
    seconds = rng.permutation(rows) * (365 * 86_400 // rows)
    when = pd.Timestamp("2025-01-01") + pd.to_timedelta(seconds, unit="s")
    return pd.DataFrame(
        {"who": rng.randint(rows // 20, size=rows), "x": rng.normal(size=rows), "when": when}
    )


def history() -> None:
    """History features, against a grouped running total or one sort and a binary search."""
    for events in (_events(1000), _events(1_000_000)):
        size = f"{len(events):,} rows in {len(events) // 20:,} groups"
        keys: dict[str, Any] = {"by": "who", "time": "when"}
        mean = partial(features.prior_mean, column="x", **keys)
        count = partial(features.prior_count, **keys)
        trailing = partial(features.trailing_count, **keys)
        _contest(f"`prior_mean`, {size}", mean, peers.prior_mean, events)
        _contest(f"`prior_count`, {size}", count, peers.prior_count, events)
        _contest(f"`trailing_count`, {size}", trailing, peers.trailing_count, events, "30D")


def other_features() -> None:
    """The other features, against the same arithmetic with no checks."""
    for rows in (1000, 200_000):
        table, when = _skewed_table(rows, 6), _events(rows)["when"]
        lines = pd.Series(RandomState(0).randint(100, 200, rows)).astype(str)
        phones = "212-555-0" + lines + np.where(np.arange(rows) % 10, "", " x12")
        jobs: dict[str, tuple[Any, ...]] = {
            "describe_windows": (table["x0"], 24),
            "cyclical": (table["x0"], 24),
            "ratio": (table["x0"], table["x1"]),
            "pairwise_differences": (table,),
            "datetime_parts": (when,),
            "days_between": (when, when.sort_values(ignore_index=True)),
            "phone_shape": (phones,),
        }
        for name, arguments in jobs.items():
            ours, peer = getattr(features, name), getattr(peers, name)
            _contest(f"`{name}`, {rows:,} rows", ours, peer, *arguments)


def _forest_trial(seed: int) -> float:
    land = datasets.land_prices(seed, n=500)
    forest = RandomForestRegressor(30, random_state=0)
    return cross_val_score(forest, land[["length", "width"]], land["price"]).mean()


def repetition() -> None:
    """`repeat` against joblib, both on every core; and the same rows from a Dask cluster."""

    def ours(runs: int) -> pd.Series:
        return repeat(_forest_trial, runs, n_jobs=-1)["result"]

    def peer(runs: int) -> list[float]:
        return joblib.Parallel(-1)(map(joblib.delayed(_forest_trial), range(1, runs + 1)))

    for runs in (4, 24):
        _contest(f"`repeat`, {runs} forest trials", ours, peer, runs, rounds=3)
    expected = ours(4)
    with Client(n_workers=2, dashboard_address=None), joblib.parallel_config(backend="dask"):
        pd.testing.assert_series_equal(ours(4), expected)
    print("| `repeat` on a local Dask cluster gives the same rows | | | |")
