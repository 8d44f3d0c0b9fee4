"""Lesson 18: whether rebalancing helps with a rare class, and when labels beat a detector."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.random import RandomState
from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler, scale

from lessons_lib._validation import Floats
from lessons_lib.datasets.rare_targets import Labelled
from lessons_lib.detectors import Isolation, Mahalanobis

MODELS = {
    "logistic": LogisticRegression(),
    # Shallow trees and small steps: the defaults overfit a few hundred rare rows.
    "boosting": HistGradientBoostingClassifier(
        max_depth=3, learning_rate=0.05, early_stopping=False
    ),
}
_add_squares = FunctionTransformer(lambda X: np.hstack([X, X**2]))
CLASSIFIERS = MODELS | {"logistic + squares": make_pipeline(_add_squares, LogisticRegression())}
REMEDIES = ("nothing", "class weights", "oversampling", "undersampling", "SMOTE")


def _split(data: Labelled, rng: RandomState) -> tuple[Floats, np.ndarray, np.ndarray]:
    """The standardised inputs, the labels, and a mask of the training rows: half of the days."""
    days = np.unique(data.day)
    train = np.isin(data.day, rng.choice(days, len(days) // 2, replace=False))
    return StandardScaler().fit(data.X[train]).transform(data.X), data.y.to_numpy(), train


def smote(rare: Floats, count: int, rng: RandomState) -> Floats:
    """`count` new rows, each part of the way from a rare row to one of its five nearest fellows."""
    neighbours = NearestNeighbors(n_neighbors=5).fit(rare).kneighbors(return_distance=False)
    start = rng.randint(len(rare), size=count)
    end = neighbours[start, rng.randint(5, size=count)]
    return rare[start] + rng.uniform(size=(count, 1)) * (rare[end] - rare[start])


def rebalancing_trial(
    seed: int,
    data: Labelled,
    models: Mapping[str, BaseEstimator] = MODELS,
    remedies: Sequence[str] = REMEDIES,
) -> dict[tuple[str, str], float]:
    """Each model's average precision on unseen days, after each way to balance the others."""
    rng = RandomState(seed)
    X, y, train = _split(data, rng)
    common, rare = X[train & ~y], X[train & y]
    shortfall = len(common) - len(rare)
    training_sets = {
        "nothing": (common, rare),
        "class weights": (common, rare),
        "oversampling": (common, np.vstack([rare, rare[rng.randint(len(rare), size=shortfall)]])),
        "undersampling": (common[rng.choice(len(common), len(rare), replace=False)], rare),
        "SMOTE": (common, np.vstack([rare, smote(rare, shortfall, rng)])),
    }
    scores = {}
    for name, model in models.items():
        for remedy in remedies:
            classes = training_sets[remedy]
            weights = "balanced" if remedy == "class weights" else None
            labels = np.repeat([False, True], [len(rows) for rows in classes])
            fitted = clone(model).set_params(class_weight=weights).fit(np.vstack(classes), labels)
            risk = fitted.predict_proba(X[~train])[:, 1]
            scores[name, remedy] = average_precision_score(y[~train], risk)
    return scores


def detector_scores(X: pd.DataFrame) -> pd.DataFrame:
    """How strange each row is, by three detectors that see no label."""
    distances, _ = NearestNeighbors(n_neighbors=20).fit(scale(X)).kneighbors()
    # A centre and a covariance are settled long before the last row, and the search is slow.
    sample = X.sample(min(len(X), 3000), random_state=0)
    return pd.DataFrame(
        {
            "isolation forest": Isolation().fit(X).outlier_score(X),
            "robust distance": Mahalanobis().fit(sample).outlier_score(X),
            "distance to neighbours": distances.mean(axis=1),
        }
    )


def labels_trial(
    seed: int,
    data: Labelled,
    strangeness: pd.Series,
    sizes: Sequence[int],
    models: Mapping[str, BaseEstimator] = CLASSIFIERS,
) -> dict[tuple[str, int], float]:
    """Average precision on unseen days: a detector, and classifiers given `sizes` random labels."""
    rng = RandomState(seed)
    X, y, train = _split(data, rng)
    with_score = np.column_stack([X, scale(strangeness)])
    entrants = {name: (model, X) for name, model in models.items()}
    entrants["logistic + detector"] = (MODELS["logistic"], with_score)
    order = rng.permutation(np.flatnonzero(train))
    scores = {}
    for size in sizes:
        known = order[:size]
        scores["detector", size] = average_precision_score(y[~train], strangeness[~train])
        for name, (model, inputs) in entrants.items():
            risk = np.zeros((~train).sum())  # with no rare row to learn from, it can only guess
            if y[known].any():
                risk = clone(model).fit(inputs[known], y[known]).decision_function(inputs[~train])
            scores[name, size] = average_precision_score(y[~train], risk)
    return scores
