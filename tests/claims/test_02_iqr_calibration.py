"""Lesson 02's conclusions, on seeds that the lesson does not use."""

from functools import partial

import numpy as np
import pytest
from matplotlib.cbook import boxplot_stats
from scipy import stats
from sklearn.preprocessing import PowerTransformer

from lessons_lib import datasets, rules
from lessons_lib.datasets.skewed import sensor_readings
from lessons_lib.experiments import calibration, medians, repeat

SEED = 10_000
fresh = partial(repeat, runs=15, first_seed=SEED)


def test_whiskers_end_at_real_ages_inside_the_fences():
    age = datasets.titanic()["Age"].dropna()
    fences = rules.iqr(age)
    [box] = boxplot_stats(age.to_numpy())
    assert fences.lower < box["whislo"] == 0.42
    assert fences.upper > box["whishi"] == 64


def test_large_samples_match_the_exact_rates():
    exact = [calibration.exact_rate(shape) for shape in calibration.DISTRIBUTIONS.values()]
    assert exact == pytest.approx([0.00698, 0, 0.04811, 0.03774, 0.10930], abs=1e-5)
    assert calibration.flag_rate_table(SEED)["IQR"].tolist() == pytest.approx(exact, abs=0.003)


def test_a_heavy_tails_flag_rate_is_steady_and_its_skew_is_not():
    def trial(seed):
        heavy = datasets.five_distributions(seed)["lognormal (heavy)"]
        return {"rate": calibration.flags(heavy).mean(), "skew": stats.skew(heavy)}

    runs = fresh(trial)
    swing = runs.max() / runs.min()
    assert swing["rate"] < 1.1
    assert swing["skew"] > 1.5


def test_small_samples_have_a_higher_rate_and_large_ones_nearly_always_a_flag():
    table = calibration.sample_size_table(total=200_000, seed=SEED)
    assert table["values flagged"].is_monotonic_decreasing
    assert table.loc[10, "values flagged"] > 0.035
    assert table.loc[1000, "values flagged"] < 0.008
    assert table.loc[1000, "samples with a flag"] > 0.97


def test_tail_weight_brings_false_alarms_and_skew_alone_does_not():
    laplace, triangle = (d.rvs(50_000, SEED) for d in (stats.laplace(), stats.beta(1, 2)))
    assert abs(stats.skew(laplace)) < 0.15
    assert calibration.flags(laplace).mean() > 0.055
    assert stats.skew(triangle) > 0.5
    assert not calibration.flags(triangle).any()


def test_the_log_cures_a_lognormal_column_and_harms_a_uniform_one():
    table = calibration.transform_table(SEED, n=30_000)
    heavy = table["lognormal (heavy)"]
    assert heavy[["log", "Box-Cox"]].between(0.005, 0.009).all()
    assert 0.02 < heavy["log1p"] < 0.04
    assert table.loc["log", "exponential"] > 0.02
    assert table.loc["none", "uniform"] == 0
    assert table.loc["log", "uniform"] > 0.04


def test_log1p_depends_on_the_unit_and_the_log_does_not():
    heavy = datasets.five_distributions(SEED)["lognormal (heavy)"]
    assert calibration.flags(np.log1p(heavy / 1000)).mean() > 0.1
    assert calibration.flags(np.log1p(heavy * 100)).mean() < 0.01
    assert calibration.flags(np.log(heavy / 1000)).equals(calibration.flags(np.log(heavy * 100)))


def test_the_log_keeps_the_errors_and_yeo_johnson_hides_them():
    runs = fresh(calibration.planted_trial)
    assert (runs["errors found", "Yeo-Johnson"] == 0).all()
    assert (runs["errors found", "log"] >= 44).all()
    assert (runs["false alarms", "log"] < runs["false alarms", "none"] / 8).all()


def test_yeo_johnsons_ceiling_lies_inside_the_fence():
    power = PowerTransformer(standardize=False)
    squeezed = power.fit_transform(sensor_readings(SEED)[0].reshape(-1, 1)).ravel()
    assert 0 < -1 / power.lambdas_[0] < rules.iqr(squeezed).upper


def test_larger_numbers_cure_yeo_johnson():
    runs = fresh(partial(calibration.planted_trial, unit=100), runs=8)
    assert medians(runs).loc["Yeo-Johnson", "errors found"] > 40


@pytest.mark.parametrize("seed", range(SEED, SEED + 5))
def test_codes_must_be_set_aside_before_the_transform(seed):
    table = calibration.code_table(seed)
    plan = table.loc["codes aside, log, detect"]
    assert plan["errors found"] >= 44
    assert plan["false alarms"] < 120
    assert (table.drop(plan.name)["false alarms"] > 900).all()


def test_a_few_districts_make_the_skew_but_not_the_flags():
    occupancy = datasets.california_housing()["AveOccup"]
    usual = occupancy[occupancy <= 10]
    assert stats.skew(occupancy) > 90
    assert stats.skew(usual) < 1.5
    for values in (occupancy, usual, np.log(occupancy)):
        assert 0.02 < calibration.flags(values).mean() < 0.035
