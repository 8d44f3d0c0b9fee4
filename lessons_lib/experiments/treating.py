"""Lesson 05: once a value is flagged, what should be done with it?"""

from typing import Any

import pandas as pd
from sklearn.linear_model import HuberRegressor, LinearRegression

from lessons_lib import datasets
from lessons_lib.datasets.documented import LineData
from lessons_lib.treatments import Capper, TrimmedRegressor


def corrupted(data: LineData, where: str = "X", factor: float = 10) -> LineData:
    """The data with the marked training rows multiplied by `factor`, in ``"X"`` or in ``"y"``."""
    values = getattr(data, f"{where}_train").copy()
    values[data.bad_rows] *= factor
    return data._replace(**{f"{where}_train": values})


def held_out_r2(model: Any, data: LineData) -> float:
    """Fit on the training rows and score on the test rows."""
    return model.fit(data.X_train, data.y_train).score(data.X_test, data.y_test)


def treatment_table(seed: int | None = None, n_bad: int = 20) -> pd.Series:
    """Test R² after each treatment of training rows whose x was recorded ten times too large."""
    clean = datasets.straight_line(seed, n_bad)
    dirty = corrupted(clean)
    capped = dirty._replace(X_train=Capper().fit_transform(dirty.X_train))
    scores = {
        "clean data (the ideal)": held_out_r2(LinearRegression(), clean),
        "do nothing": held_out_r2(LinearRegression(), dirty),
        "remove flagged rows": held_out_r2(TrimmedRegressor(LinearRegression()), dirty),
        "cap at the fences": held_out_r2(LinearRegression(), capped),
        "robust model (Huber)": held_out_r2(HuberRegressor(), dirty),
    }
    return pd.Series(scores, name="test R²").rename_axis("treatment")


def huber_table(seed: int | None = None, n_bad: int = 20) -> pd.DataFrame:
    """Test R² of least squares and of Huber's regression, with errors in X and with errors in y."""
    clean = datasets.straight_line(seed, n_bad)
    models = {"least squares": LinearRegression(), "Huber": HuberRegressor()}
    scores = {
        name: {where: held_out_r2(model, corrupted(clean, where)) for where in ("X", "y")}
        for name, model in models.items()
    }
    return pd.DataFrame(scores).rename_axis("errors in")
