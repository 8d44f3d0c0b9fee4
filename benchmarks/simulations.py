"""Simulated columns and tables with nothing wrong, to try the audit on. The tests use them too."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.random import RandomState

Draw = Callable[[RandomState, int], np.ndarray]

COLUMNS: dict[str, dict[str, Draw]] = {
    "light-tailed": {
        "normal": lambda rng, n: rng.normal(50, 10, n),
        "rounded normal": lambda rng, n: rng.normal(170, 8, n).round(),
        "uniform": lambda rng, n: rng.uniform(10, 100, n),
        "beta": lambda rng, n: rng.beta(5, 3, n),
        "gamma": lambda rng, n: rng.gamma(6, 3, n).round(1),
    },
    "heavy-tailed": {
        "exponential": lambda rng, n: rng.exponential(10, n),
        "lognormal": lambda rng, n: rng.lognormal(3, rng.uniform(0.4, 2), n).round(2),
        "Student's t": lambda rng, n: rng.standard_t(rng.choice([1, 2, 3, 5, 8]), n),
        "Laplace": lambda rng, n: rng.laplace(20, 3, n),
        "Pareto": lambda rng, n: 1 + rng.pareto(rng.uniform(1, 3), n),
    },
    "count": {
        "Poisson": lambda rng, n: rng.poisson(rng.choice([1, 4, 12, 80]), n),
        "negative binomial": lambda rng, n: rng.negative_binomial(2, 0.1, n),
        "geometric": lambda rng, n: rng.geometric(0.2, n),
        "Zipf": lambda rng, n: rng.zipf(2, n),
    },
    "zero-inflated": {
        "lognormal": lambda rng, n: _with_zeros(rng, rng.lognormal(3, rng.uniform(0.5, 1.5), n)),
        "gamma": lambda rng, n: _with_zeros(rng, rng.gamma(rng.uniform(0.7, 3), 5, n).round(1)),
        "Poisson": lambda rng, n: _with_zeros(rng, rng.poisson(rng.uniform(2, 10), n)),
    },
}


def _with_zeros(rng: RandomState, values: np.ndarray) -> np.ndarray:
    return values * (rng.rand(len(values)) > rng.uniform(0.2, 0.9))


def column(family: str, rng: RandomState, n: int) -> np.ndarray:
    """`n` values from one of the family's distributions, chosen at random."""
    draws = list(COLUMNS[family].values())
    return draws[rng.randint(len(draws))](rng, n).astype(float)


def clustered_table(rng: RandomState, n: int) -> pd.DataFrame:
    """Ten columns: four that form clusters, a curve, a fan, a product, and two unrelated."""
    clusters = rng.randint(2, 6)
    member = rng.choice(clusters, n, p=0.1 + rng.dirichlet([2] * clusters) * (1 - 0.1 * clusters))
    centres, widths = rng.uniform(20, 80, (clusters, 4)), rng.uniform(0.5, 4, (clusters, 4))
    shared = rng.normal(size=(n, 1)) * rng.uniform(0, 1)
    table = pd.DataFrame(
        centres[member] + widths[member] * (rng.normal(size=(n, 4)) + shared), columns=list("abcd")
    )
    table["x"] = x = rng.uniform(1, 10, n)
    bend = [(x - 5) ** 2, 10 * np.sin(x), np.exp(x / 2)][rng.randint(3)]
    table["curve"] = bend + rng.normal(0, rng.uniform(0.1, 2), n)
    table["fan"] = x * rng.lognormal(0, 0.3, n)
    table["product"] = x * table["a"]
    table["skewed"], table["count"] = column("heavy-tailed", rng, n), column("count", rng, n)
    return table
