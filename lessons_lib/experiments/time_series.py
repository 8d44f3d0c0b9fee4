"""Lesson 10: which description of a week, or of several series, exposes which fault?"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lessons_lib import features
from lessons_lib.datasets import series
from lessons_lib.detectors import LocalDensity
from lessons_lib.experiments.detection_features import Detector, found, found_by, reseeded


def week_trial(seed: int, fault: str = "shuffled") -> dict[str, int]:
    """How many of 4 odd weeks each way of describing a week puts on top."""
    shop = series.shop_visits(fault, seed)
    planted = shop["planted"].iloc[6::7]
    days = pd.DataFrame(shop["visits"].to_numpy().reshape(-1, 7))
    weeks = features.describe_windows(shop["visits"], size=7).iloc[6::7]
    # One number needs no detector, and LOF is erratic on shares that take only a few values.
    distance = (weeks - weeks.mean()).abs()
    return {
        "extreme day": found((days - shop["visits"].median()).abs().max(axis=1), planted),
        "seven days": found_by(LocalDensity(), days, planted),
        "ratios": found_by(LocalDensity(), weeks.filter(like="ratio"), planted),
        **{name: found(distance[name], planted) for name in ("mean", "sd", "rises", "peaks")},
        "all": found_by(LocalDensity(), weeks, planted),
    }


def air_views(readings: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Five ways to show the same simultaneous series to a detector."""
    differences = features.pairwise_differences(readings)
    return {
        "readings": readings,
        "unscaled differences": features.pairwise_differences(readings, scale=False),
        "readings and differences": readings.join(differences),
        "differences": differences,
        "differences of logs": features.pairwise_differences(readings.apply(np.log)),
    }


def air_trial(seed: int, detector: Detector, fault: str = "under-reading") -> dict[str, int]:
    """How many of 12 faulty hours the detector finds from each of the `air_views`."""
    air = series.air_quality(fault, seed=seed)
    planted = air.pop("planted")
    detector = reseeded(detector, seed)
    return {name: found_by(detector, view, planted) for name, view in air_views(air).items()}


def link_trial(
    seed: int,
    links: Sequence[float] = (0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98),
) -> dict[float, int]:
    """How many of 12 faulty hours the largest gap between logs finds, at each correlation."""
    counts = {}
    for link in links:
        air = series.air_quality("under-reading", link, seed)
        planted = air.pop("planted")
        gaps = features.pairwise_differences(air.apply(np.log))
        counts[link] = found(gaps.abs().max(axis=1), planted)
    return counts
