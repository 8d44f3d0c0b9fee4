"""How often the audit and its peers raise false alarms, and how often they find planted faults."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from pyod.models.ecod import ECOD

from benchmarks import simulations
from lessons_lib import rules
from lessons_lib.audit import audit
from lessons_lib.experiments import repeat

FIRST_SEED = 70_000  # the audit was not tuned on any of these
RUNS = {50: 400, 500: 400, 5000: 400, 100_000: 100}  # for each number of rows
Method = Callable[[pd.DataFrame], np.ndarray]


def _audited(table: pd.DataFrame) -> np.ndarray:
    rows = [row for finding in audit(table).findings for row in finding.rows]
    return np.isin(np.arange(len(table)), rows)


METHODS: dict[str, Method] = {
    "audit": _audited,
    "IQR rule": lambda table: rules.iqr(table).flag(table).to_numpy().any(axis=1),
    "z-score": lambda table: rules.zscore(table).flag(table).to_numpy().any(axis=1),
    "PyOD (ECOD)": lambda table: ECOD().fit(table).labels_ == 1,
}


def _trial(seed: int, family: str, n: int, fault: str) -> dict[str, np.bool_]:
    """Whether each method flags anything in clean data or, given a fault, every faulty row."""
    rng = np.random.RandomState(seed)
    if family == "clustered":
        table = simulations.clustered_table(rng, n)
    else:
        table = pd.DataFrame({"x": simulations.column(family, rng, n)})
    faulty = np.arange(0)
    if fault == "slip":
        faulty = np.flatnonzero(table["x"])[:1]
        table.loc[faulty, "x"] *= 100
    elif fault == "code":
        faulty = np.arange(max(1, int(n * rng.choice([0, 0.01, 0.1, 0.4, 0.8]))))
        table.loc[faulty, "x"] = rng.choice([-999, 9999])
    flagged = {name: method(table) for name, method in METHODS.items()}
    return {name: rows[faulty].all() if fault else rows.any() for name, rows in flagged.items()}


def accuracy() -> None:
    """Print, for each case, the range of each method's rate over the sizes tried."""
    cases = [("False alarm", family, "") for family in [*simulations.COLUMNS, "clustered"]]
    for outcome, fault in [("×100 slip found", "slip"), ("Code found", "code")]:
        cases += [(outcome, family, fault) for family in simulations.COLUMNS]
    print(f"\n| Case | {' | '.join(METHODS)} |\n|---|---|---|---|---|")
    for outcome, family, fault in cases:
        sizes = {n: runs for n, runs in RUNS.items() if n >= 500 or fault != "slip"}
        trials = [(partial(_trial, family=family, n=n, fault=fault), sizes[n]) for n in sizes]
        rates = pd.DataFrame(
            repeat(trial, runs, -1, first_seed=FIRST_SEED).mean() for trial, runs in trials
        )
        ranges = [
            dict.fromkeys(f"{100 * rate:.3g}" for rate in (rates[m].min(), rates[m].max()))
            for m in METHODS
        ]
        cells = " | ".join(" to ".join(ends) + "%" for ends in ranges)
        print(f"| {outcome}, {family} | {cells} |", flush=True)
