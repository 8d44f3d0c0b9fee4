"""Lesson 10's conclusions, on seeds that the lesson does not use."""

from functools import partial

import pandas as pd
import pytest

from lessons_lib import datasets, features, rules
from lessons_lib.detectors import Isolation, LocalDensity
from lessons_lib.experiments import repeat, time_series

fresh = partial(repeat, runs=10, first_seed=10_000)


@pytest.mark.parametrize(
    ("fault", "sees", "blind"),
    [
        ("shuffled", ["ratios", "seven days", "all"], ["extreme day", "mean", "sd"]),
        ("backwards", ["ratios", "rises", "all"], ["extreme day", "mean", "sd"]),
        ("zigzag", ["ratios", "peaks", "all"], ["extreme day", "mean", "sd"]),
        ("flat", ["ratios", "sd", "all"], ["extreme day", "mean"]),
        ("doubled", ["extreme day", "mean"], ["ratios", "rises", "peaks"]),
    ],
)
def test_each_description_sees_some_faults_and_is_blind_to_others(fault, sees, blind):
    found = fresh(partial(time_series.week_trial, fault=fault)).mean()
    assert found[sees].min() > 2.8
    assert found[blind].max() < 0.8


def test_real_holiday_weeks_have_odd_shapes_and_ordinary_days():
    flights = datasets.nyc_departures().set_index("date")["departed"]["2013-01-07":"2013-12-29"]
    shapes = features.describe_windows(flights, size=7).iloc[6::7].filter(like="ratio")
    holidays = pd.to_datetime(["2013-07-07", "2013-12-29"])
    assert holidays.isin(LocalDensity().fit(shapes).outlier_score(shapes).nlargest(5).index).all()
    assert (flights.resample("W").min().rank()[holidays] > 20).all()


def test_scaled_differences_help_the_forest():
    found = fresh(partial(time_series.air_trial, detector=Isolation(20))).mean()
    assert found[["readings", "unscaled differences"]].max() < 2
    assert found["readings"] < found["readings and differences"] < found["differences"]
    assert found["differences"] < 9 < found["differences of logs"]


def test_scaled_differences_hinder_lof_until_logs_are_taken():
    found = fresh(partial(time_series.air_trial, detector=LocalDensity())).mean()
    assert found["differences"] < found["readings and differences"] < found["readings"]
    assert found["differences of logs"] > 10


def test_differences_of_logs_miss_a_fault_that_all_series_share():
    found = fresh(partial(time_series.air_trial, detector=Isolation(20), fault="all high")).mean()
    assert found["differences of logs"] < 1 < 4 < found["readings"]


def test_differences_need_a_tight_link():
    found = fresh(time_series.link_trial, runs=30).mean()
    assert found[0.7] < 4 < found[0.9] < 8 < 11 < found[0.98]


def test_the_airports_largest_gap_is_a_spike_and_most_others_are_in_spring():
    temps = datasets.nyc_weather().pivot(index="time_hour", columns="origin", values="temp")
    temps = temps.dropna()
    gaps = features.pairwise_differences(temps)
    assert not rules.mad(temps).flag(temps).any(axis=None)
    assert temps.loc[gaps.abs().max(axis=1).idxmax(), "JFK"] == pytest.approx(13.1)
    apart = temps[rules.mad(gaps).flag(gaps).any(axis=1)]
    assert apart.index.month.isin([4, 5, 6]).mean() > 0.5
