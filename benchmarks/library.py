"""The functions that users call from Python. Each first checks that it agrees with its peer."""

import tracemalloc
from functools import partial

import joblib
import numpy as np
import pandas as pd
from dask.distributed import Client
from feature_engine.outliers import Winsorizer
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import cross_val_score

from benchmarks.timing import race
from lessons_lib import datasets, features, rules
from lessons_lib.experiments import repeat
from lessons_lib.treatments import Capper


def capper() -> None:
    """Capping a table, against feature-engine."""
    for shape in [(1000, 10), (307_511, 67)]:
        table = pd.DataFrame(np.random.RandomState(0).lognormal(size=shape)).add_prefix("x")
        ours = partial(Capper().fit_transform, table)
        peer = partial(Winsorizer("iqr", tail="both", fold=1.5).fit_transform, table)
        np.testing.assert_allclose(ours(), peer())
        tracemalloc.start()
        ours()
        copies = tracemalloc.get_traced_memory()[1] / table.to_numpy().nbytes
        tracemalloc.stop()
        race(f"`Capper`, {shape[0]:,} × {shape[1]} (peak memory {copies:.2f} copies)", ours, peer)


def many_samples() -> None:
    """The IQR rule on many small samples, against a loop."""

    def looped(samples: np.ndarray) -> list[np.ndarray]:
        quartiles = (np.percentile(sample, [25, 75]) for sample in samples)
        return [
            (sample < q1 - 1.5 * (q3 - q1)) | (sample > q3 + 1.5 * (q3 - q1))
            for sample, (q1, q3) in zip(samples, quartiles, strict=True)
        ]

    def at_once(samples: np.ndarray) -> np.ndarray:
        return rules.iqr(samples, axis=1).flag(samples)

    for shape in [(200, 20), (20_000, 20)]:
        samples = np.random.RandomState(0).normal(size=shape)
        np.testing.assert_array_equal(at_once(samples), looped(samples))
        race(
            f"`rules.iqr`, {shape[0]:,} samples of 20",
            partial(at_once, samples),
            partial(looped, samples),
        )


def history() -> None:
    """History features on unsorted rows, against pandas. Times are distinct, so the two agree."""

    def rolling(events: pd.DataFrame) -> pd.Series:
        ordered = events.sort_values(["who", "when"])
        counts = ordered.groupby("who").rolling("30D", on="when", closed="left")["x"].count()
        return pd.Series(counts.fillna(0).to_numpy(), ordered.index).sort_index()

    def expanding(events: pd.DataFrame) -> pd.Series:
        groups = events.sort_values("when").groupby("who")["x"]
        return groups.transform(lambda x: x.shift().expanding().mean()).sort_index()

    for rows in (1000, 1_000_000):
        rng = np.random.RandomState(0)
        ticks = rng.permutation(rows) * (365 * 86_400 // rows)
        events = pd.DataFrame(
            {"who": rng.randint(rows // 20, size=rows), "x": rng.normal(size=rows)}
        )
        events["when"] = pd.Timestamp("2025-01-01") + pd.to_timedelta(ticks, unit="s")
        for ours, peer in [
            (partial(features.trailing_count, events, "30D", by="who", time="when"), rolling),
            (partial(features.prior_mean, events, "x", by="who", time="when"), expanding),
        ]:
            np.testing.assert_allclose(ours(), peer(events), atol=1e-12)
            work = f"`{ours.func.__name__}`, {rows:,} rows in {rows // 20:,} groups"
            race(work, ours, partial(peer, events), rounds=3)


def _forest_trial(seed: int) -> float:
    land = datasets.land_prices(seed, n=500)
    forest = RandomForestRegressor(30, random_state=0)
    return cross_val_score(forest, land[["length", "width"]], land["price"]).mean()


def repetition() -> None:
    """`repeat` on every core, against a loop; and the same rows from a Dask cluster."""

    def looped(runs: int) -> list[float]:
        return [_forest_trial(seed) for seed in range(1, runs + 1)]

    parallel = partial(repeat, _forest_trial, n_jobs=-1)
    race("`repeat`, 100 forest trials, first call", partial(parallel, 100), partial(looped, 100), 1)
    assert parallel(8)["result"].tolist() == looped(8)
    for runs in (8, 100):
        race(
            f"`repeat`, {runs} forest trials, later call",
            partial(parallel, runs),
            partial(looped, runs),
            3,
        )
    expected = parallel(8)
    with Client(n_workers=2, dashboard_address=None), joblib.parallel_config(backend="dask"):
        pd.testing.assert_frame_equal(parallel(8), expected)
    print("| `repeat` on a local Dask cluster gives the same rows | | | |")
