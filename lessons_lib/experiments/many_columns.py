"""Lesson 20: what extra columns do to a distance, and a contest on damaged spectra."""

from itertools import product

import numpy as np
from scipy import ndimage, stats
from sklearn.covariance import MinCovDet
from sklearn.decomposition import PCA
from sklearn.ensemble import IsolationForest
from sklearn.metrics import average_precision_score
from sklearn.neighbors import LocalOutlierFactor, NearestNeighbors
from sklearn.svm import OneClassSVM

from lessons_lib._validation import Floats
from lessons_lib.datasets.many_columns import damage


def _neighbour_distance(table: Floats, k: int = 5) -> Floats:
    return NearestNeighbors(n_neighbors=k).fit(table).kneighbors()[0][:, -1]


def _residuals(table: Floats, components: int) -> Floats:
    pca = PCA(components, svd_solver="full").fit(table)
    return table - pca.inverse_transform(pca.transform(table))


def _svm_scores(table: Floats) -> list[Floats]:
    """A one-class SVM's scores at six settings."""
    table = table / table.std()
    settings = product([0.001, 0.01, 0.1], [0.1, 0.5])
    return [-OneClassSVM(gamma=g, nu=nu).fit(table).score_samples(table) for g, nu in settings]


def dilution_trial(seed: int, neighbours: int = 5) -> dict[tuple[str, int], float]:
    """Average precision on 500 rows of independent normal columns, of which 10 are faulty."""
    rng = np.random.RandomState(seed)
    faulty = np.arange(500) < 10
    found = {}
    for width in (2, 10, 30, 100, 300, 1000):
        clean = rng.normal(size=(len(faulty), width))
        one_cell, every_cell = clean.copy(), clean.copy()
        one_cell[faulty, rng.randint(width, size=faulty.sum())] = 5
        every_cell[faulty] *= 1.2
        scores = {
            "bad cell: nearest": _neighbour_distance(one_cell, neighbours),
            "bad cell: largest z": abs(stats.zscore(one_cell)).max(axis=1),
            "noisy row: nearest": _neighbour_distance(every_cell, neighbours),
        }
        for name, score in scores.items():
            found[name, width] = average_precision_score(faulty, score)
    return found


def contest_trial(seed: int, spectra: Floats, fault: str) -> dict[str, float]:
    """Each method's average precision, at whichever of its settings does best on this very run."""
    table, wrong = damage(spectra, fault, seed)
    scaled = stats.zscore(table)
    # Whitening changes no Mahalanobis distance, and spares MCD a nearly singular matrix.
    white = PCA(whiten=True, svd_solver="full").fit_transform(table)
    on_3, on_10, on_all = (
        MinCovDet(random_state=seed).fit(amounts).mahalanobis(amounts)
        for amounts in (white[:, :3], white[:, :10], white)
    )
    beside = ndimage.median_filter(table, size=(1, 3), mode="mirror")
    entries = {
        "largest z": [abs(scaled).max(axis=1)],
        "nearest neighbours": [_neighbour_distance(scaled, k) for k in (1, 5, 20)],
        "LOF": [-LocalOutlierFactor(k).fit(scaled).negative_outlier_factor_ for k in (5, 20, 60)],
        "isolation forest": [-IsolationForest(random_state=seed).fit(table).score_samples(table)],
        "one-class SVM": _svm_scores(scaled),
        "robust distance": [on_all],
        "robust distance, tuned": [on_3, on_10, on_all],
        "PCA residual": [np.linalg.norm(_residuals(table, k), axis=1) for k in range(1, 11)],
        "SVM on PCA residuals": _svm_scores(_residuals(table, 6)),
        "adjacent channels": [abs(table - beside).max(axis=1)],
    }
    return {
        name: max(average_precision_score(wrong.any(axis=1), score) for score in scores)
        for name, scores in entries.items()
    }
