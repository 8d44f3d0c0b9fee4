"""Lesson 19's conclusions, on seeds that the lesson does not use."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import signal, stats
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import average_precision_score
from sklearn.model_selection import train_test_split

from lessons_lib import datasets, rules
from lessons_lib.audit import audit
from lessons_lib.experiments import repeat, shifts

SEED = 10_000
CHICAGO = pd.read_csv(datasets.DATA / "chicago_ridership.csv.gz", parse_dates=["date"])
RIDERS = CHICAGO.set_index("date")["ridership"]
NILE = pd.read_csv(datasets.DATA / "nile.csv", index_col="year")["flow"]
HOTEL = pd.read_csv(datasets.DATA / "hotel_rates.csv.gz").rename(
    columns={"avg_price_per_room": "price", "stays_in_week_nights": "nights"}
)
HOTEL["room"] = pd.factorize(HOTEL["reserved_room_type"], sort=True)[0]
MONTH = dict(list(HOTEL.groupby(HOTEL["arrival_date"].str[:7])))


def residual_and_spread(values, window):
    windows = np.lib.stride_tricks.sliding_window_view(values, window)
    residual = windows[:, window // 2] - np.median(windows, axis=1)
    return abs(residual), stats.median_abs_deviation(windows, axis=1, scale="normal")


def hampel(values, window):
    residual, spread = residual_and_spread(values, window)
    return np.pad(residual > 3.5 * spread, window // 2)


def peaks(rows):
    return abs(stats.zscore(rows, axis=-1).cumsum(axis=-1)).max(axis=-1)


def test_a_local_median_finds_most_dips_and_stl_and_boosting_find_more():
    recall = repeat(partial(shifts.dip_trial, riders=RIDERS), 3, first_seed=SEED).median()
    local = recall["weekday median, 9 weeks"]
    assert recall[["STL", "gradient boosting"]].min() > max(local, 0.9)
    assert local > 0.75
    assert recall[["weekday median, all years", "same day last week"]].max() < local - 0.25
    assert recall["Hampel, 9 weeks"] < recall["Hampel, 25 weeks"] < local
    assert recall["Hampel, 25 working days"] == pytest.approx(local, abs=0.06)


def test_a_short_window_raises_false_alarms():
    noise = np.random.RandomState(SEED).normal(size=20_000)
    short, middling, long = (hampel(noise, window).mean() for window in (9, 25, 101))
    assert short > 0.02 > middling > long > 2 * stats.norm.sf(3.5)


def test_the_moving_yardstick_wins_when_the_noise_swells_and_shrinks():
    rng = np.random.RandomState(SEED)
    sd = np.exp(np.sin(np.arange(10_000) / 100))
    spiked = rng.uniform(size=len(sd)) < 0.01
    residual, spread = residual_and_spread(sd * (rng.normal(size=len(sd)) + 6 * spiked), 25)
    quality = partial(average_precision_score, spiked[12:-12])
    assert quality(residual / spread) > quality(residual) + 0.2


@pytest.mark.parametrize(("length", "least", "most"), [(4, 1, 1), (13, 0, 0.02), (30, 0, 0.02)])
def test_a_fault_that_fills_half_the_window_is_not_flagged(length, least, most):
    series = np.random.RandomState(SEED).normal(size=(30, 100))
    series[:, 40 : 40 + length] -= 20
    assert least <= np.mean([hampel(one, 25)[40 : 40 + length] for one in series]) <= most


def test_no_fence_sees_the_niles_shift_and_least_squares_agrees_on_its_year():
    for rule in (rules.mad, rules.zscore):
        assert not rule(NILE).flag(NILE).any()

    def squared_error(year):
        return ((NILE - NILE.groupby(NILE.index > year).transform("mean")) ** 2).sum()

    assert (NILE - NILE.mean()).cumsum().idxmax() == min(NILE.index, key=squared_error) == 1898


def test_ranks_resist_a_slip_that_misleads_the_sum():
    for year in range(1930, 1971):
        slipped = NILE.where(NILE.index != year, 10 * NILE)
        by_value, by_rank = (
            (x - x.mean()).cumsum().abs().idxmax() for x in (slipped, slipped.rank())
        )
        assert by_rank == 1898
        assert by_value > 1930 or year < 1945


def test_shuffling_is_passed_by_a_step_a_trend_and_a_wandering_series():
    noise = np.random.RandomState(SEED).normal(size=(1000, 100))
    cut = np.quantile(peaks(noise), 0.95)
    assert peaks(NILE.to_numpy()) > peaks(noise).max()
    assert (peaks(noise + np.linspace(0, 2, 100)) > cut).mean() > 0.9
    assert (peaks(signal.lfilter([1], [1, -0.7], noise)) > cut).mean() > 0.5


def test_no_alarm_is_quickest_for_every_shift_and_rolling_means_keep_up_with_cusum():
    delays = shifts.delay_table(SEED)
    small, middling, huge = (delays[shift] for shift in delays)
    assert set(small.nsmallest(2).index) == {"mean of last 28 days", "CUSUM, allowance 0.25"}
    assert middling.idxmin() == "CUSUM, allowance 0.5"
    assert middling["mean of last 7 days"] <= middling.min() + 3 < middling["fence on each day"] / 5
    assert huge.idxmin() == "fence on each day"


@pytest.mark.parametrize("learner", [HistGradientBoostingRegressor, LinearRegression])
def test_drift_in_the_inputs_does_not_measure_the_harm(learner):
    inputs = ["lead_time", "nights", "adults", "children", "room"]

    def trial(seed):
        train, test = train_test_split(MONTH["2016-08"], test_size=0.5, random_state=seed)
        model = learner().fit(train[inputs], train.price)
        files = {
            "same": test,
            "long": test[test.nights >= 4],
            "stuck": test.assign(room=0),
            "dearer": test.assign(price=1.2 * test.price),
            "next year": MONTH["2017-08"],
        }
        measured = {}
        for name, new in files.items():
            drift = stats.ks_2samp(train[inputs], new[inputs], method="asymp").statistic.max()
            measured["drift", name] = drift
            measured["error", name] = abs(new.price - model.predict(new[inputs])).mean()
        return measured

    found = repeat(trial, 5, first_seed=SEED).median()
    drift, harm = found["drift"], found["error"] / found["error", "same"]
    assert drift[["dearer", "next year"]].max() < 0.12 < 0.4 < drift[["long", "stuck"]].min()
    assert harm["long"] < 1.08 < harm[["stuck", "dearer", "next year"]].min()


def test_the_audit_finds_a_broken_file_and_passes_the_same_month_a_year_on():
    checked = ["price", "lead_time", "nights", "adults", "meal"]
    old, new = MONTH["2016-08"][checked], MONTH["2017-08"][checked]
    broken = new.assign(lead_time=24 * new.lead_time, meal=new.meal.str.upper())
    assert not audit(new, reference=old).findings
    assert {f.columns[0] for f in audit(broken, reference=old).findings} == {"lead_time", "meal"}
    assert audit(MONTH["2016-09"][checked], reference=old).findings
