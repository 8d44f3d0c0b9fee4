"""Lesson 07's conclusions, on seeds that the lesson does not use."""

from functools import partial

import numpy as np
import pytest

from lessons_lib import datasets, features
from lessons_lib.datasets.orders import shop_orders
from lessons_lib.experiments import leakage, repeat

fresh = partial(repeat, runs=40, first_seed=10_000)


def test_the_leak_scores_on_noise_despite_a_time_split_and_fails_when_deployed():
    scores = fresh(leakage.leak_trial)
    assert (scores["offline"] > 0.05).all()
    assert (scores["deployed"] < -0.05).all()
    assert scores["honest"].abs().max() < 0.05


def test_with_real_signal_the_leak_flatters_much_and_harms_little():
    scores = fresh(partial(leakage.leak_trial, habit_sd=10))
    assert (scores["offline"] - scores["deployed"] > 0.1).all()
    assert 0 < (scores["honest"] - scores["deployed"]).median() < 0.05


def test_the_leak_is_about_one_over_the_group_size():
    table = leakage.group_size_table(sizes=[5, 10, 20], runs=20, seed=10_000)
    assert np.allclose(table["offline"], 1 / table.index, atol=0.03)
    assert table["deployed"].is_monotonic_increasing


def test_the_shortcuts():
    table = leakage.repair_table(runs=30, seed=10_000)
    flattery = table["offline"] - table["deployed"]
    assert 0 < flattery["all other rows"] < flattery["all rows"] / 4
    assert table["deployed"].idxmin() == "training rows"


def test_deleting_the_future_leaves_prior_features_unchanged():
    orders = shop_orders(10_000)
    so_far = orders[orders["day"] <= 180]
    for build in (partial(features.prior_mean, column="spend"), features.prior_count):
        whole, part = (build(table, by="customer", time="day") for table in (orders, so_far))
        assert np.allclose(whole[so_far.index], part, equal_nan=True)


def test_only_the_step_that_sees_the_target_gains_from_leaking():
    districts = datasets.california_housing()
    prices = districts.pop("MedHouseVal").to_numpy()
    gains = fresh(partial(leakage.preparation_trial, X=districts.to_numpy(), y=prices), runs=60)
    assert gains[["scale", "cap"]].median().abs().max() < 0.03
    assert gains["pick 5 of 500 noise columns"].median() > 0.3


def test_the_two_kinds_of_rider_add_up_to_the_target():
    bikes = datasets.bikeshare()
    assert (bikes["casual"] + bikes["registered"] == bikes["bikers"]).all()


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="habit_sd"):
        shop_orders(habit_sd=-1)
    with pytest.raises(ValueError, match="over"):
        leakage.repair_trial(1, over="later rows")


def test_when_habits_drift_only_the_earlier_rows_keep_their_promise_and_deploy_well():
    table = leakage.repair_table(drift_sd=40, runs=20, seed=10_000)
    flattery = table["offline"] - table["deployed"]
    assert flattery["all other rows"] > 0.05
    assert flattery["earlier rows"] == 0
    assert table["deployed"].idxmin() == "training rows"
