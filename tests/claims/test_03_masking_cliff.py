"""Lesson 03's conclusions, on seeds that the lesson does not use."""

from functools import partial

import numpy as np
import pytest

from lessons_lib import datasets, rules
from lessons_lib.experiments import masking, repeat

fresh = partial(repeat, runs=60, first_seed=10_000)


@pytest.mark.parametrize("value", [75, 100, 1e6])
def test_the_closed_form_gives_the_cliff(value):
    def error(seed):
        clean = datasets.scale_readings(seed)
        r = (clean.std() / (value - clean.mean())) ** 2
        predicted = np.ceil(200 * (1 - 9 * r) / (9 * (1 + r)))
        return predicted - masking.cliff_trial(seed, value)["z-score"]

    assert (fresh(error)["result"] == 0).all()


def test_finding_all_of_twenty_is_a_coin_toss():
    assert 0.3 < (fresh(masking.cliff_trial)["z-score"] > 20).mean() < 0.7


def test_gross_errors_blind_z_then_iqr_then_mad():
    cliffs = fresh(masking.cliff_trial)
    assert ((cliffs["z-score"] < cliffs["IQR"]) & (cliffs["IQR"] < cliffs["MAD"])).all()


def test_mild_errors_usually_blind_mad_before_iqr():
    cliffs = fresh(partial(masking.cliff_trial, value=70))
    assert (cliffs["MAD"] < cliffs["IQR"]).mean() > 0.9


def test_the_limits_are_a_tenth_a_quarter_and_a_half():
    cliffs = masking.cliff_trial(10_000, value=1e9)
    assert (cliffs / (200 + cliffs)).round(2).tolist() == [0.1, 0.25, 0.5]


def test_unlike_outliers_fade_gradually():
    recall = fresh(masking.unlike_outliers_trial).mean()
    assert recall.is_monotonic_decreasing
    assert 0.25 < recall[20] < 0.65
    assert recall[40] > 0


@pytest.mark.parametrize("size", range(2, 10))
def test_the_z_rule_cannot_fire_on_a_small_sample(size):
    samples = np.random.RandomState(10_000).standard_cauchy((2000, size)) ** 3
    assert not rules.zscore(samples, axis=1).flag(samples).any()


def test_mad_is_noisy_on_small_samples_and_quietest_on_large_ones():
    alarms = masking.false_alarm_table(sizes=[9, 200], samples=3000, seed=10_000)
    assert alarms.loc[9, "MAD"] > 0.015
    assert alarms.loc[200].idxmin() == "MAD"
    assert (alarms.idxmax(axis=1) == "IQR").all()
