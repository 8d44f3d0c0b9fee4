"""Figures for lesson 05."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.linear_model import HuberRegressor, LinearRegression

from lessons_lib import rules
from lessons_lib._validation import Floats
from lessons_lib.datasets.documented import LineData
from lessons_lib.experiments.treating import GENUINE, Models, with_slips
from lessons_lib.plots.chart import Chart
from lessons_lib.plots.style import SERIES
from lessons_lib.treatments import Capper, TrimmedRegressor

_AXES: dict[str, Any] = {"xlabel": "distance (km)", "ylabel": "fare (£)"}
# A model keeps its line from figure to figure. Doing nothing is plain least squares.
LINES = {
    "do nothing": SERIES[0],
    "least squares": SERIES[0],
    "remove": SERIES[1],
    "cap": SERIES[2],
    "Huber": SERIES[5],
    "RANSAC": SERIES[3],
    "Theil-Sen": SERIES[4],
}


def draw_treatments(n_bad: int = 20) -> Chart:
    """The training rows with `n_bad` slips, and each treatment's line against the test rows."""
    data = with_slips(None, n_bad=n_bad)
    X, y = data.X_train, data.y_train
    fitted = {
        "do nothing": LinearRegression().fit(X, y),
        "remove": TrimmedRegressor(LinearRegression()).fit(X, y),
        "cap": LinearRegression().fit(Capper().fit_transform(X), y),
    }
    nothing, remove, cap = (model.score(data.X_test, data.y_test) for model in fitted.values())
    chart = Chart(
        f"{n_bad} bad row{'s' * (n_bad != 1)}: R² is {nothing:.2f} untreated, "
        f"{cap:.2f} capped, {remove:.2f} removed",
        alt="On the left, slipped distances lie far to the right of the other training rows. On "
        "the right, each treatment's line crosses the test rows: the flatter, the worse it scores.",
        panels=["training rows, as recorded", "test rows"],
        sharey=True,
        height=3.9,
        **_AXES,
    )
    _training_rows(chart, data, panel=0)
    fences = rules.iqr(X[:, 0])
    flagged = fences.flag(X[:, 0])
    chart.points(X[flagged], y[flagged], "flagged", "flagged")
    chart.fence(x=fences.upper, label="upper fence")
    chart.points(data.X_test, data.y_test, panel=1)
    _lines(chart, {"do nothing": fitted["do nothing"]}, X, panel=0)
    _lines(chart, fitted, data.X_test, panel=1)
    # A slider redraws this figure, and fixed margins are much quicker than fitted ones.
    chart.figure.set_layout_engine(None)
    chart.figure.subplots_adjust(left=0.075, right=0.99, bottom=0.25, top=0.86, wspace=0.05)
    return chart


def draw_genuine(models: Models) -> Chart:
    """What doing nothing, removing and capping predict for three kinds of genuine extreme."""
    chart = Chart(
        "Capping and removing can both misprice the trips beyond the fence",
        alt="Training rows of three error-free problems. The line fitted after removal follows "
        "the long trips, overshoots the tapering fares and passes below the airport trips. The "
        "capped model is level beyond the fence in all three.",
        panels=list(GENUINE),
        **_AXES,
    )
    for panel, draw in enumerate(GENUINE.values()):
        data = draw(1)  # the first of the contest's samples
        X, y = data.X_train, data.y_train
        fitted = {name: clone(models[name]).fit(X, y) for name in ("do nothing", "remove", "cap")}
        chart.points(X, y, label="correct row", panel=panel)
        chart.fence(x=rules.iqr(X[:, 0]).upper, label="upper fence", panel=panel)
        _lines(chart, fitted, X, panel)
    chart.note("removal\nmisses the\nsurcharge", at=(25, 80), offset=(0, -66), panel=2)
    return chart


def draw_leverage() -> Chart:
    """Least squares and Huber's regression, with the same rows slipped in X and in y."""
    chart = Chart(
        "Huber follows the slips in X, but ignores the slips in y",
        alt="With slipped distances, both lines cut across the good rows towards the bad ones. "
        "Slipped fares lie far above the good rows. A close-up shows that they lift least squares "
        "well clear of the good rows, while Huber stays on them.",
        panels=["errors in X", "errors in y", "errors in y, close up"],
        **_AXES,
    )
    for panel, where in enumerate(["X", "y", "y"]):
        data = with_slips(None, where)
        models = {"least squares": LinearRegression(), "Huber": HuberRegressor()}
        fitted = {name: model.fit(data.X_train, data.y_train) for name, model in models.items()}
        _training_rows(chart, data, panel)
        _lines(chart, fitted, data.X_train, panel)
    chart.axes[2].set_ylim(0, 62)  # just below the lowest slip
    pulled, steady = (model.predict([[7]]).item() for model in fitted.values())
    chart.note("least squares\nis pulled up", at=(7, pulled), offset=(-16, 22), panel=2)
    chart.note("Huber\nstays put", at=(7, steady), offset=(0, -42), panel=2)
    return chart


def draw_stars(stars: pd.DataFrame, giants: pd.Series, fitted: Models) -> Chart:
    """The stars, and the lines of models that were fitted to arrays of `Te` and `light`."""
    chart = Chart(
        "Four giants tip least squares and Huber the wrong way",
        alt="Most stars form a band in which hotter is brighter. Four cool, bright giants lie far "
        "to its left. The least-squares and Huber lines slope down from the giants, while the "
        "RANSAC line climbs along the band and the Theil-Sen line climbs more gently.",
        xlabel="log surface temperature",
        ylabel="log brightness",
        height=4,
    )
    chart.points(stars.Te[~giants], stars.light[~giants], label="star", s=24)
    chart.points(stars.Te[giants], stars.light[giants], "planted", "giant")
    chart.note("giants: real stars,\ncorrectly measured", at=(3.49, 6.05), offset=(30, 0))
    _lines(chart, fitted, stars[["Te"]].to_numpy(), panel=0)
    chart.ax.set_ylim(3.6, 6.5)
    return chart


def _training_rows(chart: Chart, data: LineData, panel: int) -> None:
    bad = np.isin(np.arange(len(data.y_train)), data.bad_rows)
    chart.points(data.X_train[~bad], data.y_train[~bad], label="correct row", panel=panel)
    chart.points(data.X_train[bad], data.y_train[bad], "planted", "slip", panel)


def _lines(chart: Chart, fitted: Models, X: Floats, panel: int) -> None:
    """Each model's predictions, across the range of X."""
    grid = np.linspace(X.min(), X.max(), 200)[:, None]
    for name, model in fitted.items():
        chart.axes[panel].plot(grid, model.predict(grid), label=name, **LINES.get(name, {}))
