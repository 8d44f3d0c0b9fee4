"""Lesson 06: what can a model learn from a new column that it could not from the old ones?"""

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lessons_lib import datasets, features


def hour_encodings(hour: np.ndarray) -> dict[str, np.ndarray]:
    """Three ways to hand a model the hour of the day."""
    return {
        "raw hour": hour[:, None].astype(float),
        "sin and cos": features.cyclical(hour, period=24),
        "one-hot": np.eye(24)[hour],
    }


def hour_table(seed: int | None = None) -> pd.DataFrame:
    """Cross-validated accuracy of a linear model and a forest on each encoding of the hour."""
    events = datasets.night_events(seed)
    models = {
        "logistic regression": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
        "forest": RandomForestClassifier(random_state=0),
    }
    scores = {
        encoding: {
            name: cross_val_score(model, X, events["event"]).mean()
            for name, model in models.items()
        }
        for encoding, X in hour_encodings(events["hour"].to_numpy()).items()
    }
    baseline = events["event"].value_counts(normalize=True).max()
    return pd.DataFrame(scores).T.assign(baseline=baseline).rename_axis("features")


def area_table(seed: int | None = None) -> pd.Series:
    """Cross-validated R² of a linear model of price, without and with length × width."""
    land = datasets.land_prices(seed)
    sides = land[["length", "width"]].to_numpy()
    inputs = {
        "length, width": sides,
        "length, width, length × width": np.column_stack([sides, sides.prod(axis=1)]),
    }
    scores = {
        name: cross_val_score(LinearRegression(), X, land["price"]).mean()
        for name, X in inputs.items()
    }
    return pd.Series(scores, name="R²").rename_axis("features")
