"""Lesson 01: what does it cost to delete each kind of outlier?"""

import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from lessons_lib import rules
from lessons_lib.datasets import shop_payments

# Which of the flagged payments each policy deletes. A flagged honest one is a genuine extreme.
POLICIES = {
    "nothing": [],
    "errors only": ["error"],
    "errors and extremes": ["error", "honest"],
    "errors and frauds": ["error", "fraud"],
    "everything flagged": ["error", "honest", "fraud"],
}


def after_deleting(payments: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The payments that each policy keeps."""
    flagged = rules.iqr(payments["recorded"]).flag(payments["recorded"])
    return {
        policy: payments[~(flagged & payments["truth"].isin(truths))]
        for policy, truths in POLICIES.items()
    }


def mean_trial(seed: int, slip: float = 100) -> dict[str, float]:
    """How many pounds too high the mean payment comes out under each policy."""
    payments = shop_payments.one_month(seed, slip=slip)
    true_mean = payments["paid"].mean()
    return {
        policy: kept["recorded"].mean() - true_mean
        for policy, kept in after_deleting(payments).items()
    }


def fraud_table(seed: int = 0) -> pd.DataFrame:
    """How a model that learns from what each policy keeps does on the next month's payments."""
    next_month = shop_payments.one_month(seed, month=2)
    rows = {}
    for policy, kept in after_deleting(shop_payments.one_month(seed)).items():
        model = DecisionTreeClassifier(max_depth=2, min_samples_leaf=5, random_state=0)
        model.fit(kept[["recorded"]], kept["truth"] == "fraud")
        accused = next_month["truth"][model.predict(next_month[["recorded"]])]
        rows[policy] = {
            "frauds caught": (accused == "fraud").sum(),
            "innocent accused": (accused != "fraud").sum(),
        }
    return pd.DataFrame(rows).T.rename_axis("what we delete")
