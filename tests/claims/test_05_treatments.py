"""Lesson 05's conclusions, on seeds that the lesson does not use."""

from functools import partial

import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import (
    HuberRegressor,
    LinearRegression,
    RANSACRegressor,
    TheilSenRegressor,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from lessons_lib import datasets
from lessons_lib.datasets import taxi
from lessons_lib.experiments import medians, repeat, treating
from lessons_lib.treatments import Capper, OutlierFlagger, OutlierImputer, TrimmedRegressor

fresh = partial(repeat, runs=15, first_seed=10_000)

MENU = {
    "nothing": LinearRegression(),
    "remove": TrimmedRegressor(),
    "cap": make_pipeline(Capper(), LinearRegression()),
    "transform": make_pipeline(FunctionTransformer(np.log1p), LinearRegression()),
    "impute": make_pipeline(OutlierImputer(), LinearRegression()),
    "flag": make_pipeline(OutlierFlagger(), LinearRegression()),
}
ROBUST = {
    "least squares": LinearRegression(),
    "Huber": HuberRegressor(),
    "RANSAC": RANSACRegressor(random_state=0),
    "Theil-Sen": TheilSenRegressor(max_subpopulation=300, random_state=0),
}


def contest(models, problems):
    return fresh(partial(treating.contest_trial, models=models, problems=problems))


@pytest.fixture(scope="module")
def menu():
    return medians(contest(MENU, {**treating.ERRORS, **treating.GENUINE}))


@pytest.fixture(scope="module")
def places():
    others = {
        "remove on X": TrimmedRegressor(),
        "remove on both": TrimmedRegressor(on="both"),
        "cap both": treating.capping_both(),
        "forest": RandomForestRegressor(n_estimators=5, random_state=0),
    }
    return medians(contest(ROBUST | others, treating.PLACES))


def test_removing_beats_capping_which_beats_nothing():
    runs = fresh(treating.treatment_table)
    assert (runs["do nothing"] < runs["cap at the fences"]).all()
    assert (runs["cap at the fences"] < runs["remove flagged rows"]).all()


def test_only_removing_and_imputing_mend_slips(menu):
    assert menu.index[menu["slips"] > 0.95].tolist() == ["remove", "impute"]


def test_imputing_beats_removing_in_a_wide_table(menu):
    assert menu.loc["remove", "30 columns"] < 0.93 < menu.loc["impute", "30 columns"]


def test_capping_genuine_extremes_helps_only_when_the_effect_tapers(menu):
    gain = (menu.loc["cap"] - menu.loc["nothing"])[list(treating.GENUINE)]
    assert gain.index[gain > 0].tolist() == ["tapering"]
    assert menu["long trips"].idxmin() == "impute"


def test_the_transform_and_the_flag_each_win_where_they_suit(menu):
    assert menu[["tapering", "airport"]].idxmax().tolist() == ["transform", "flag"]


def test_removing_the_airport_trips_underprices_every_one():
    def smallest_residual(seed):
        data = taxi.airport_trips(seed)
        model = TrimmedRegressor().fit(data.X_train, data.y_train)
        return (data.y_test - model.predict(data.X_test))[data.X_test[:, 0] > 20].min()

    assert (fresh(smallest_residual)["result"] > 30).all()


def test_cleaning_the_test_set_flatters_removal_and_reverses_the_verdict():
    rivals = {name: MENU[name] for name in ("nothing", "remove")}
    runs = fresh(partial(treating.cleaned_test_trial, models=rivals))
    assert (runs["cleaned test set", "remove"] > runs["whole test set", "remove"] + 0.05).all()
    assert medians(runs).idxmax().tolist() == ["nothing", "remove"]


@pytest.mark.parametrize(("where", "low", "high"), [("X", 0.7, 1.6), ("y", 8, 20)])
def test_bad_rows_have_ordinary_residuals_only_when_x_is_wrong(where, low, high):
    def ratio(seed):
        X, _, y, _, bad = treating.with_slips(seed, where)
        size = abs(y - LinearRegression().fit(X, y).predict(X))
        return size[bad].mean() / np.delete(size, bad).mean()

    assert fresh(ratio)["result"].between(low, high).all()


def test_huber_mends_y_but_not_x(places):
    assert places.loc["least squares", "in y"] < 0
    assert places.loc["Huber", "in y"] > 0.95
    assert places.loc["Huber", "in X"] < 0.2


def test_every_robust_model_breaks_down_and_huber_first():
    tables = [treating.breakdown_table(ROBUST, [4, 50, 130], 10_000 + run) for run in range(5)]
    sound = np.median(tables, axis=0) > 0.9
    assert sound.sum(axis=0).tolist() == [0, 1, 2, 2]


def test_three_entrants_handle_errors_on_both_sides(places):
    sound = places.index[places["in both"] > 0.95]
    assert sound.tolist() == ["RANSAC", "Theil-Sen", "remove on both"]


def test_slips_in_the_same_rows_nearly_cancel(places):
    assert places.loc["least squares", "same rows"] > 0.85


def test_a_forest_resists_bad_x_but_not_bad_y(places):
    assert places.loc["forest", "in X"] > 0.95
    assert places.loc["forest", "in y"] < places.loc["least squares", "in y"]


def test_the_giants_reverse_least_squares_and_huber_but_seldom_ransac():
    stars = datasets.stars()
    X, y = stars[["Te"]], stars["light"]
    assert LinearRegression().fit(X, y).coef_[0] < 0
    assert HuberRegressor().fit(X, y).coef_[0] < 0
    assert TheilSenRegressor(random_state=10_000).fit(X, y).coef_[0] > 0
    slopes = fresh(lambda seed: RANSACRegressor(random_state=seed).fit(X, y).estimator_.coef_[0])
    assert (slopes["result"] > 0).mean() > 0.75
    assert np.ptp(slopes["result"]) > 1
