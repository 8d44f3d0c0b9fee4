"""Lesson 11: how good is a detector, and are several better than one?"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.pipeline import FeatureUnion, Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from lessons_lib import datasets
from lessons_lib.datasets import faults
from lessons_lib.detectors import Isolation, LocalDensity, Mahalanobis
from lessons_lib.inputs import Values, check_count


def patients() -> tuple[pd.DataFrame, pd.Series]:
    """The blood tests of the thyroid patients with complete records, and who was hypothyroid."""
    complete = datasets.thyroid().dropna().reset_index(drop=True)
    return complete[["TSH", "T3", "TT4", "T4U", "FTI"]], complete["class"] == "hypothyroid"


def detectors(seed: int = 0) -> FeatureUnion:
    """Three quick detectors side by side. Their `transform` gives a column of scores each."""
    members = [
        ("Mahalanobis", Mahalanobis(robust=False)),
        ("Isolation", Isolation(n_estimators=30, random_state=seed)),
        ("LocalDensity", LocalDensity()),
    ]
    return FeatureUnion(members, verbose_feature_names_out=False).set_output(transform="pandas")


def classifier() -> Pipeline:
    """A logistic regression on standardised features."""
    return make_pipeline(StandardScaler(), LogisticRegression())


def average_precisions(truth: Values, scores: pd.DataFrame) -> dict[str, float]:
    """The average precision of each column of scores."""
    return {str(name): average_precision_score(truth, score) for name, score in scores.items()}


def rarity_trial(seed: int, score: pd.Series, truth: pd.Series, outliers: int) -> dict[str, float]:
    """Judge the same scores after leaving out all but a few of the true outliers, at random."""
    check_count(outliers, "outliers")
    if outliers > truth.sum():
        raise ValueError(f"outliers must not exceed the {truth.sum()} there are, got {outliers}")
    kept = ~truth | truth.index.isin(truth[truth].sample(outliers, random_state=seed).index)
    return {
        "accuracy of no flags": 1 - truth[kept].mean(),
        "AUC": roc_auc_score(truth[kept], score[kept]),
        "average precision": average_precision_score(truth[kept], score[kept]),
    }


def planted_trial(
    seed: int, table: pd.DataFrame, fault: faults.Fault, rows: int = 1000, n: int = 30
) -> dict[str, float]:
    """Each detector's average precision on a sample of the table with `n` planted faults."""
    damaged, planted = faults.plant(table.sample(rows, random_state=seed), fault, n, seed=seed)
    return average_precisions(planted, detectors(seed).fit_transform(damaged))


def leak_trial(seed: int, rows: int = 150, columns: int = 30) -> dict[str, float]:
    """Cross-validated average precision on pure noise, by when the detectors were fitted."""
    noise = pd.DataFrame(np.random.RandomState(seed).normal(size=(rows, columns)))
    label = np.arange(rows) % 5 == 0  # unrelated to the noise, so there is nothing to find

    def judged(model: Pipeline, features: pd.DataFrame) -> float:
        folds = cross_val_score(model, features, label, cv=3, scoring="average_precision")
        return float(folds.mean())

    return {
        "inside each fold": judged(make_pipeline(detectors(seed), classifier()), noise),
        "first, on all rows": judged(classifier(), detectors(seed).fit_transform(noise)),
        "first, on normal rows": judged(
            classifier(), detectors(seed).fit(noise[~label]).transform(noise)
        ),
    }


def split(table: pd.DataFrame, truth: pd.Series, labels: int, seed: int) -> Sequence[Values]:
    """Labelled rows, other rows and the truth of each, with outliers equally common in both."""
    check_count(labels, "labels")
    return list(
        train_test_split(table, truth, train_size=labels, stratify=truth, random_state=seed)
    )


def stacking_trial(
    seed: int, table: pd.DataFrame, truth: pd.Series, labels: int = 300, low: str | None = None
) -> dict[str, float]:
    """Average precision on unseen rows. `low` names a column to try alone, lowest value first."""
    known, unseen, known_truth, unseen_truth = split(table, truth, labels, seed)
    stack = make_pipeline(detectors(seed), classifier()).fit(known, known_truth)
    alone = stack[0].transform(unseen)
    scores = alone.assign(stack=stack[1].decision_function(alone))
    scores["raw columns"] = classifier().fit(known, known_truth).decision_function(unseen)
    if low is not None:
        scores[f"low {low} alone"] = -unseen[low]
    return average_precisions(unseen_truth, scores)


def new_kind_trial(
    seed: int, table: pd.DataFrame, truth: pd.Series, column: str, labels: int = 300, k: int = 100
) -> dict[str, float]:
    """How many of up to 20 slipped decimals are caught, when the labels held nothing like them."""
    known, unseen, known_truth, _ = split(table, truth, labels, seed)
    stack = make_pipeline(detectors(seed), classifier()).fit(known, known_truth)
    damaged, slip = faults.plant(unseen, faults.slipped_decimal, 20, columns=[column], seed=seed)
    scores = stack[0].transform(damaged)
    verdict = pd.Series(stack[1].decision_function(scores), index=damaged.index)
    record = (scores > stack[0].transform(known).max()).any(axis="columns")
    return {
        "slips": slip.sum(),
        f"slips in the stack's top {k}": slip[verdict.nlargest(k).index].sum(),
        "slips with a record score": (record & slip).sum(),
        "other rows with a record score": (record & ~slip).sum(),
    }
