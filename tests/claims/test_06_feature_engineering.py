"""Lesson 06's conclusions, on seeds that the lesson does not use."""

from functools import partial

import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score

from lessons_lib import datasets
from lessons_lib.datasets import effects
from lessons_lib.datasets.documented import NIGHT_HOURS
from lessons_lib.experiments import engineering, repeat

fresh = partial(repeat, runs=5, first_seed=10_000)


@pytest.fixture(scope="module")
def hours():
    return fresh(engineering.hour_trial, runs=10)


@pytest.fixture(scope="module")
def ratio_gains():
    return fresh(engineering.ratio_trial)


def test_the_raw_hour_ties_the_baseline_but_ranks_better_than_chance(hours):
    assert (hours["accuracy: raw hour"] - hours["accuracy: baseline"]).abs().max() < 1e-9
    assert hours["AUC: raw hour"].between(0.5, 0.6).all()


def test_sine_and_cosine_beat_the_baseline(hours):
    assert (hours["accuracy: sin and cos"] > hours["accuracy: baseline"] + 0.05).all()


def test_a_spare_raw_hour_tends_to_cost_accuracy_and_not_log_loss(hours):
    assert (hours["accuracy: both"] - hours["accuracy: sin and cos"]).mean() < -0.005
    assert -0.005 < (hours["log-loss: both"] - hours["log-loss: sin and cos"]).mean() < 0


def test_the_forest_needs_no_encoding_and_one_hot_matches_it():
    table = engineering.hour_table(seed=10_000)
    assert table["forest"].tolist() == pytest.approx([table.loc["one-hot"].iloc[0]] * 3)


def test_the_true_rule_scores_the_ceiling():
    events = datasets.night_events(10_000, n=500_000)
    right = events["hour"].isin(NIGHT_HOURS) == events["event"]
    assert right.mean() == pytest.approx(stats.norm.cdf(1), abs=0.002)


def test_the_product_completes_the_linear_model():
    scores = fresh(engineering.area_table)
    assert scores["length, width"].between(0.88, 0.92).all()
    assert (scores["length, width, length × width"] > 0.999).all()


def test_a_blanket_expansion_hurts_only_on_a_wide_table():
    narrow = fresh(partial(engineering.expansion_trial, columns=10), runs=3)
    wide = fresh(engineering.expansion_trial, runs=3)
    assert (narrow["all products"] > 0.999).all()
    assert (wide["all products"] < wide["length × width"] - 0.03).all()


def test_a_ratio_helps_a_linear_model_with_its_size_but_not_with_a_limit(ratio_gains):
    assert (ratio_gains["rate (R²), linear"] > 0.15).all()
    assert abs(ratio_gains["refused (accuracy), linear"].mean()) < 0.01


def test_a_ratio_helps_a_forest(ratio_gains):
    assert (ratio_gains.filter(like="forest") > 0).all(axis=None)


def test_bins_help_with_a_smooth_curve_but_less_than_its_formula():
    scores = fresh(engineering.binning_trial)
    assert (scores[["raw age", "2 bins"]] < 0.02).all(axis=None)
    assert (scores["6 bins"] > 0.7).all()
    assert (scores["100 bins"] < scores["20 bins"]).all()
    assert (scores.idxmax(axis=1) == "age, age²").all()


def test_bmi_is_nearly_linear_among_adults():
    people = datasets.heights_and_weights(10_000)
    bmi = people["weight"] / (people["height"] / 100) ** 2
    assert cross_val_score(LinearRegression(), people, bmi).mean() > 0.95


def test_each_encoding_helps_the_linear_model_of_bikes_and_not_the_forest():
    table = engineering.bike_table()
    assert (table["linear"].diff().dropna() > 0.05).all()
    assert table["linear"].max() < table.loc["raw hour", "forest"] > table["forest"].max() - 0.01


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (partial(effects.wide_land_prices, columns=1), "columns"),
        (partial(effects.loans, n=0), "n"),
        (partial(effects.premiums, seed=-1), "seed"),
        (partial(engineering.binned, 1), "bins"),
        (partial(engineering.ratio_table, trees=0), "trees"),
    ],
)
def test_a_bad_argument_is_named(call, name):
    with pytest.raises(ValueError, match=f"^{name} must"):
        call()
