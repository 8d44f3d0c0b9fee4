"""Right answers written unlike the solutions, and what must hold in every variant."""

import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.covariance import EmpiricalCovariance

from lessons_lib.datasets import faults
from lessons_lib.detectors import LocalDensity

THRESHOLDS = [45, 50, 55, 60, 65, 70]


def precision_and_recall(scores, truth, threshold):
    flags = scores >= threshold
    return [metrics.precision_score(truth, flags), metrics.recall_score(truth, flags)]


def order_quality(scores, truth):
    levels = pd.Series(truth).groupby(-scores).agg(["sum", "size"])
    return np.average(levels["sum"].cumsum() / levels["size"].cumsum(), weights=levels["sum"])


def record_breakers(known, new):
    return [any(all(s > known[:, j]) for j, s in enumerate(row)) for row in new]


def contest(pumps):
    for kind in ["mixed up", "zeros"]:
        damaged, planted = faults.plant(pumps, faults.KINDS[kind])
        squared = EmpiricalCovariance().fit(damaged).mahalanobis(damaged)
        for scores in (squared, LocalDensity(20).fit(damaged).outlier_score(damaged)):
            yield round(metrics.average_precision_score(planted, scores), 2)


def bills(data):
    return [
        np.where(data.scores >= threshold, 20, 500 * data.cracked).sum() for threshold in THRESHOLDS
    ]


def answers(data):
    listed = data.cracked[pd.Series(data.scores).nlargest(30).index]
    copies = np.where(data.cracked, 1, 10)
    rarer = precision_and_recall(data.scores.repeat(copies), data.cracked.repeat(copies), 60)
    return {
        "precision_and_recall": precision_and_recall,
        "top_thirty_welds": (listed.mean(), listed.sum() / data.cracked.sum()),
        "lowest_weld_bill": float(min(bills(data))),
        "order_quality": order_quality,
        "rarer_cracks": [float(f"{share:.3g}") for share in rarer],
        "pump_contest": list(contest(data.pumps)),
        "record_breakers": record_breakers,
    }


def assert_conclusions(data, right):
    precision, recall = right["top_thirty_welds"]
    assert precision > 4 * data.cracked.mean()
    assert recall < 0.5
    accuracies = [((data.scores >= threshold) == data.cracked).mean() for threshold in THRESHOLDS]
    assert np.argmin(bills(data)) <= np.argmax(accuracies) - 2
    assert right["rarer_cracks"][0] < data.cracked[data.scores >= 60].mean() / 3
    mixed_distance, mixed_density, zeros_distance, zeros_density = right["pump_contest"]
    assert mixed_density > mixed_distance + 0.1
    assert zeros_distance > zeros_density + 0.5
