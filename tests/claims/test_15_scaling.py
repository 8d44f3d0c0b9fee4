"""Lesson 15's conclusions, on seeds that the lesson does not use."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import TransformedTargetRegressor
from sklearn.datasets import load_wine
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
)
from sklearn.linear_model import (
    HuberRegressor,
    LinearRegression,
    LogisticRegression,
    PoissonRegressor,
    RidgeClassifier,
)
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    MinMaxScaler,
    PowerTransformer,
    QuantileTransformer,
    RobustScaler,
    StandardScaler,
)

from lessons_lib import datasets, rules
from lessons_lib.experiments import repeat, scaling
from lessons_lib.treatments import Capper
from tests.claims.recaps import assert_recap_agrees

SEED = 10_000
SCALERS = {
    "standard": StandardScaler(),
    "min-max": MinMaxScaler(),
    "robust": RobustScaler(),
    "quantile": QuantileTransformer(n_quantiles=100),
    "power": PowerTransformer(),
}
KNN = KNeighborsClassifier()
TUNED = GridSearchCV(KNN, {"n_neighbors": [1, 5, 15], "p": [1, 2]}, cv=3)
PIPELINES = {name: make_pipeline(scaler, KNN) for name, scaler in SCALERS.items()}
WINES, GRAPE = load_wine(return_X_y=True, as_frame=True)
logged = partial(TransformedTargetRegressor, func=np.log, inverse_func=np.exp)


def accuracy(models, shares=(0, 0), runs=8):
    trial = partial(scaling.slips_trial, models=models, shares=shares)
    return repeat(trial, runs, first_seed=SEED).mean()


@pytest.fixture(scope="module")
def ames():
    houses = pd.read_csv(datasets.DATA / "ames.csv.gz").select_dtypes("number")
    return houses.drop(columns="Sale_Price"), houses["Sale_Price"]


def test_on_clean_wines_every_scaler_beats_tuning_and_they_are_level():
    scores = accuracy(PIPELINES | {"unscaled": TUNED})
    assert scores.drop("unscaled").min() > scores["unscaled"] + 0.1
    assert np.ptp(scores.drop("unscaled")) < 0.04


@pytest.mark.parametrize(
    ("model", "cares"),
    [
        (KNN, True),
        (RidgeClassifier(alpha=1, solver="svd"), True),
        (RidgeClassifier(alpha=0, solver="svd"), False),
        (RandomForestClassifier(random_state=0), False),
        (HistGradientBoostingClassifier(), False),
    ],
)
def test_only_distances_and_penalties_notice_units(model, cares):
    # Powers of two change no digits, so rounding cannot tip a value over a tree's cut.
    other_units = WINES * 2.0 ** np.random.RandomState(SEED).randint(-10, 4, size=13)
    old, new = (model.fit(X[::2], GRAPE[::2]).predict(X[1::2]) for X in (WINES, other_units))
    assert (old != new).any() == cares


@pytest.mark.parametrize("name", ["flavanoids", "proline", "malic_acid"])
def test_only_bending_keeps_the_spread_and_brings_the_slip_in(name):
    table = scaling.squeeze_table(WINES[name].sample(frac=1, random_state=SEED), SCALERS)
    kept, slip = table[1:].std(), table.loc[0]
    assert kept[["standard", "min-max"]].max() < 0.2
    assert kept[["robust", "quantile", "power"]].min() > 0.85
    assert slip["robust"] > 50
    assert slip[["quantile", "power"]].max() < 6


def test_a_few_slips_do_little_and_many_defeat_standard_and_min_max():
    assert accuracy({"standard": PIPELINES["standard"]}, (0.0025, 0)).item() > 0.9
    scores = accuracy(PIPELINES, (0.01, 0))
    sturdy = scores[["robust", "quantile", "power"]]
    assert sturdy.min() > scores[["standard", "min-max"]].max() + 0.04


def test_slips_in_new_wines_hurt_robust_scaling_unless_distances_are_unsquared():
    rivals = {name: PIPELINES[name] for name in ("robust", "quantile")} | {
        "standard, tuned": make_pipeline(StandardScaler(), TUNED),
        "robust, tuned": make_pipeline(RobustScaler(), TUNED),
        "robust, unsquared": make_pipeline(RobustScaler(), KNeighborsClassifier(p=1)),
        "capped": make_pipeline(Capper(), StandardScaler(), KNN),
        "logistic": make_pipeline(SCALERS["quantile"], LogisticRegression()),
        "forest": RandomForestClassifier(random_state=0),
    }
    scores = accuracy(rivals, (0.01, 0.01))
    good = scores[["quantile", "robust, tuned", "robust, unsquared", "capped"]]
    assert good.min() > scores[["robust", "standard, tuned"]].max() + 0.02
    assert np.ptp(good) < 0.04
    assert scores[["logistic", "forest"]].min() > good.max()
    assert scores["logistic"] == pytest.approx(scores["forest"], abs=0.02)


def test_robust_scaling_fails_on_ames_because_of_columns_with_no_iqr(ames):
    houses, price = ames

    def r2(scaler, X=houses):
        folds = KFold(5, shuffle=True, random_state=SEED)
        model = make_pipeline(scaler, KNeighborsRegressor())
        return cross_val_score(model, X, price, cv=folds).mean()

    assert r2(RobustScaler()) < r2(None) < r2(StandardScaler())
    varied = houses.loc[:, houses.quantile(0.75) > houses.quantile(0.25)]
    assert r2(RobustScaler(), varied) > r2(StandardScaler(), varied) - 0.02


def test_a_log_target_helps_typical_houses_and_magnifies_outlying_features(ames):
    line, boosting = LinearRegression(), HistGradientBoostingRegressor()
    cap = Capper(lambda column: rules.Fences(*np.percentile(column, [1, 99])))
    models = {
        "line": line,
        "log": logged(line),
        "quantile": make_pipeline(SCALERS["quantile"], line),
        "quantile, log": make_pipeline(SCALERS["quantile"], logged(line)),
        "cap": make_pipeline(cap, line),
        "cap, log": make_pipeline(cap, logged(line)),
        "Huber": make_pipeline(StandardScaler(), HuberRegressor(max_iter=1000)),
        "boosting": boosting,
        "boosting, log": logged(boosting),
    }
    table = scaling.price_errors_table(models, *ames, seed=SEED)
    typical, worst, r2 = (table[name] for name in table)
    assert typical[["log", "quantile, log"]].max() < typical["Huber"] < typical["line"]
    assert worst["log"] > 2 * worst["line"]
    assert r2["log"] < r2["line"] - 0.2
    lines, trees = r2[:-2], r2[-2:]
    assert r2["quantile, log"] > r2[["line", "quantile", "Huber"]].max()
    assert r2["cap"] > r2["quantile"]
    assert lines.idxmax() == typical[:-2].idxmin() == "cap, log"
    assert trees.min() > lines.max()
    assert np.ptp(trees) < 0.02


def test_a_log_models_total_falls_short_and_poissons_does_not():
    bikes = datasets.bikeshare().sample(2000, random_state=SEED)
    X, hires = bikes[["temp"]], bikes["bikers"]
    assert logged(LinearRegression()).fit(X, hires).predict(X).sum() < 0.7 * hires.sum()
    poisson = PoissonRegressor(alpha=0).fit(X, hires).predict(X)
    assert poisson.sum() == pytest.approx(hires.sum(), rel=1e-3)


def test_the_recaps_plain_code_agrees():
    assert_recap_agrees("15", X=WINES.to_numpy())
