"""Simulated targets that depend on their columns in ways that a straight line cannot follow."""

import numpy as np
import pandas as pd

from lessons_lib._validation import check_count
from lessons_lib.datasets.documented import land_prices

REFUSAL_RATIO = 0.4


def wide_land_prices(seed: int = 0, columns: int = 30, n: int = 300) -> pd.DataFrame:
    """Land prices, with length and width padded to `columns` inputs by irrelevant measurements."""
    check_count(columns, "columns", least=2)
    land = land_prices(seed, n)
    rng = np.random.RandomState([seed, 1])  # a stream apart from the land's own
    padding = pd.DataFrame(rng.uniform(1, 10, (n, columns - 2))).add_prefix("irrelevant_")
    return land.join(padding)


def loans(seed: int = 0, n: int = 300) -> pd.DataFrame:
    """Loans whose interest `rate` (%), and whether they are `refused`, follow debt / income."""
    check_count(seed, "seed", least=0)
    check_count(n, "n")
    rng = np.random.RandomState(seed)
    # Rounded, since systems differ in the last bit of a draw, and that can decide a tree's split.
    debt = rng.lognormal(np.log(15), 0.7, n).round(3)  # both in thousands
    income = rng.lognormal(np.log(40), 0.7, n).round(3)
    burden = debt / income
    rate = (3 + 4 * burden + rng.normal(0, 0.3, n)).round(2)
    refused = burden > REFUSAL_RATIO
    return pd.DataFrame({"debt": debt, "income": income, "rate": rate, "refused": refused})


def premiums(seed: int = 0, n: int = 500) -> pd.DataFrame:
    """Drivers whose insurance `premium` is a smooth U in `age`, lowest at 50, plus noise."""
    check_count(seed, "seed", least=0)
    check_count(n, "n")
    rng = np.random.RandomState(seed)
    age = rng.uniform(20, 80, n)
    premium = 400 + 0.5 * (age - 50) ** 2 + rng.normal(0, 50, n)
    return pd.DataFrame({"age": age, "premium": premium})
