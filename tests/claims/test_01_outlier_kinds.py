"""Lesson 01's conclusions, on seeds that the lesson does not use."""

from functools import partial

import pytest

from lessons_lib import datasets, rules
from lessons_lib.datasets import shop_payments
from lessons_lib.experiments import kinds_of_outlier, repeat

fresh = partial(repeat, runs=60, first_seed=10_000)


def flags(column):
    return rules.iqr(column).flag(column)


@pytest.fixture(scope="module")
def caught():
    return fresh(lambda seed: kinds_of_outlier.fraud_table(seed)["frauds caught"])


def test_one_wind_speed_inflates_the_standard_deviation_but_not_the_mean():
    wind = datasets.nyc_weather()["wind_speed"]
    mended = wind.drop(wind.idxmax())
    assert flags(wind)[wind.idxmax()]
    assert wind.std() > 1.5 * mended.std()
    assert wind.mean() == pytest.approx(mended.mean(), abs=0.05)


def test_flagged_fares_are_nearly_half_of_first_class_and_survived_more():
    titanic = datasets.titanic()
    flagged = flags(titanic["Fare"])
    assert 0.45 < flagged[titanic["Pclass"] == 1].mean() < 0.5
    assert titanic["Survived"][flagged].mean() > 1.9 * titanic["Survived"][~flagged].mean()


def test_deleting_flagged_days_loses_the_blizzard():
    flights = datasets.nyc_departures().set_index("date")
    flagged, cancelled = flags(flights["departed"]), flights["scheduled"] - flights["departed"]
    assert flagged[["2013-02-08", "2013-02-09", "2013-11-28"]].all()
    assert cancelled[~flagged].max() < cancelled.max() / 2


def test_the_rule_flags_all_three_kinds_and_mostly_honest_payments():
    def counts(seed):
        payments = shop_payments.one_month(seed)
        return flags(payments["recorded"]).groupby(payments["truth"]).sum()

    runs = fresh(counts)
    assert (runs > 0).all(axis=None)
    assert (runs["honest"] > runs["error"] + runs["fraud"]).all()


def test_no_fence_separates_frauds_from_honest_payments():
    def overlap(seed):
        amounts = shop_payments.one_month(seed).groupby("truth")["recorded"]
        return amounts.max()["honest"] - amounts.min()["fraud"]

    assert (fresh(overlap)["result"] > 0).all()


@pytest.mark.parametrize(("slip", "beats_doing_nothing"), [(100, True), (10, False)])
def test_only_deleting_just_the_errors_mends_the_mean(slip, beats_doing_nothing):
    runs = fresh(partial(kinds_of_outlier.mean_trial, slip=slip))
    assert (runs.abs().idxmin(axis=1) == "errors only").all()
    assert (runs["everything flagged"] < -10).all()
    typical = runs.abs().median()
    assert (typical["everything flagged"] < typical["nothing"]) == beats_doing_nothing


def test_deleting_flagged_frauds_blinds_the_model(caught):
    assert (caught[["errors and frauds", "everything flagged"]] == 0).all(axis=None)
    assert caught["nothing"].median() >= 20


def test_deleting_errors_prevents_the_worst_runs_but_does_not_lift_a_typical_one(caught):
    assert caught["errors only"].median() <= caught["nothing"].median()
    assert caught["errors only"].min() > caught["nothing"].min()


def test_deleting_genuine_extremes_makes_the_model_accuse_the_innocent():
    accused = fresh(lambda seed: kinds_of_outlier.fraud_table(seed)["innocent accused"])
    assert accused["errors and extremes"].min() > accused[["nothing", "errors only"]].max(axis=None)
