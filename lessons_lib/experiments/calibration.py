"""Lesson 02: what does the IQR rule flag when nothing is wrong?"""

import pandas as pd

from lessons_lib import datasets, rules


def flag_rate_table(seed: int | None = None, n: int = 100_000) -> pd.DataFrame:
    """Each distribution's skew, and the share of its error-free values that each rule flags."""
    samples = datasets.five_distributions(seed, n)
    standard = (samples - samples.mean()) / samples.std(ddof=0)
    table = {
        "skew": (standard**3).mean(),
        "IQR": rules.iqr(samples).flag(samples).mean(),
        "z-score": rules.zscore(samples).flag(samples).mean(),
    }
    return pd.DataFrame(table).rename_axis("distribution")
