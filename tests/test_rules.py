from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from lessons_lib import datasets, rules

B = [10, 11, 12, 13, 14, 15, 16, 100]
every_rule = pytest.mark.parametrize("rule", rules.RULES.values(), ids=rules.RULES)


@every_rule
@pytest.mark.parametrize(
    "values",
    [
        [*B, np.nan],
        [*B, None],
        [*B, pd.NA],
        pd.Series([*B, pd.NA], dtype="Int64"),
        pd.Series([*B, pd.NA], dtype="Float32"),
        pd.Series([*B, None], dtype="category"),
        [*map(Decimal, B), None],
    ],
)
def test_a_gap_changes_nothing_and_is_left_alone(rule, values):
    fences = rule(values)
    assert (fences.lower, fences.upper) == pytest.approx((rule(B).lower, rule(B).upper))
    assert not np.asarray(fences.flag(values))[-1]
    assert np.isnan(np.asarray(fences.clip(values))[-1])


@every_rule
def test_infinity_is_flagged_and_does_not_move_the_fences(rule):
    values = [1, 2, 3, 4, np.inf, -np.inf]
    assert rule(values).upper == rule(values[:4]).upper
    assert rule(values).flag(values).tolist() == [False] * 4 + [True] * 2


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int64", "Int16", "UInt64", "float64"])
def test_clipping_gives_floats_and_leaves_the_argument(dtype):
    values = pd.Series([1, 2, 3, 4, 5, 100], dtype=dtype)
    assert rules.iqr(values).clip(values).iloc[-1] == 8.5
    assert values.iloc[-1] == 100


def test_zero_can_be_an_outlier():
    values = [0, 50, 51, 52, 53, 54]
    assert rules.iqr(values).flag(values).tolist() == [True] + [False] * 5


@every_rule
@pytest.mark.parametrize(
    "values",
    [[0.1] * 7, [0.3] * 10 + [0.1 + 0.2], [0.3] * 9999 + [0.1 + 0.2], [0] * 5, [4], [], [None] * 3],
)
def test_constant_and_empty_columns_have_nothing_to_flag(rule, values):
    assert not rule(values).flag(values).any()


def test_a_zero_spread_comes_from_the_values_that_differ():
    values = [5, 5, 5, 5, 5, 6, 7, 90]
    assert np.flatnonzero(rules.mad(values).flag(values)).tolist() == [7]
    assert rules.mad(values).zero_spread
    assert not rules.mad(B).zero_spread


def test_parch_keeps_its_small_families():
    parch = datasets.titanic()["Parch"]
    fences = rules.iqr(parch)
    assert fences.zero_spread
    assert fences.clip([0, 1, 2]).tolist() == [0, 1, 2]


@pytest.mark.parametrize("seed", range(10))
def test_the_rules_agree_with_numpy(seed):
    rng = np.random.RandomState(seed)
    values = rng.lognormal(size=rng.randint(2, 60))
    q1, median, q3 = np.percentile(values, [25, 50, 75])
    mad = np.median(np.abs(values - median))
    assert rules.iqr(values, k=2).lower == pytest.approx(q1 - 2 * (q3 - q1))
    assert rules.zscore(values).upper == pytest.approx(values.mean() + 3 * values.std())
    assert rules.mad(values).upper == pytest.approx(median + 3.5 * mad / 0.6745)


@every_rule
@pytest.mark.parametrize("seed", range(10))
def test_order_shift_and_unit_do_not_change_a_verdict(rule, seed):
    rng = np.random.RandomState(seed)
    values, order = rng.standard_t(2, 80), rng.permutation(80)
    expected = rule(values).flag(values)
    moved = (values[order] + rng.uniform(-1e3, 1e3)) * -(10.0 ** rng.randint(-9, 9))
    assert (rule(moved).flag(moved) == expected[order]).all()


@every_rule
@pytest.mark.parametrize("spikes", [[9000], [6, 9000]])
def test_a_lone_spike_does_not_set_its_own_fence(rule, spikes):
    values = [5] * 20 + spikes
    assert np.flatnonzero(rule(values).flag(values)).tolist() == [len(values) - 1]


@pytest.mark.parametrize("scale", [0.1, 0.3, 2.54, 1e-7])
def test_a_value_on_a_fence_is_inside_in_any_unit(scale):
    base = np.array([1.0, 2, 3, 4, 7]) * scale
    assert not rules.iqr(base).flag(base).any()
    lone = np.array([1.0] * 9 + [8]) * scale  # its z-score is exactly 3
    assert not rules.zscore(lone).flag(lone).any()


@every_rule
def test_many_samples_at_once_match_one_at_a_time(rule):
    rng = np.random.RandomState(0)
    samples = rng.standard_t(2, (12, 12))
    samples[rng.rand(12, 12) < 0.2] = np.nan
    samples[0], samples[1], samples[2, :9] = np.nan, 7, 0
    expected = np.array([rule(row).flag(row) for row in samples])
    assert (rule(samples, axis=1).flag(samples) == expected).all()
    assert (rule(samples.T).flag(samples.T) == expected.T).all()


def test_a_table_is_matched_by_column_name_and_keeps_its_index():
    frame = pd.DataFrame({"a": B, "b": np.multiply(B[::-1], 1000)}, index=[7] * 8)
    flagged = rules.iqr(frame).flag(frame[["b", "a"]])
    assert flagged.index.equals(frame.index)
    assert flagged["a"].tolist() == flagged["b"].tolist()[::-1] == [False] * 7 + [True]


def test_one_sided_fences():
    values = [-100, *B]
    assert np.flatnonzero(rules.iqr(values).only("upper").flag(values)).tolist() == [8]
    assert np.flatnonzero(rules.iqr(values).only("lower").flag(values)).tolist() == [0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rules.iqr(B, k=-1), "k must be"),
        (lambda: rules.iqr(B, quantiles=(25, 75)), "quantiles must be"),
        (lambda: rules.iqr(B, axis=1), "axis must be"),
        (lambda: rules.mad(B, threshold=np.nan), "threshold must be"),
        (lambda: rules.zscore(B, threshold="3"), "threshold must be"),
        (lambda: rules.fit(B, "tukey"), "rule must be one of 'iqr'"),
        (lambda: rules.iqr(5), "values must be a column"),
        (lambda: rules.iqr(pd.Series(["1", "n/a"], name="kg")), "column 'kg'.*'n/a'"),
        (lambda: rules.iqr(["00123", "00124"]), "text such as '00123'"),
        (lambda: rules.iqr(datasets.nyc_departures()), "column 'date' must hold numbers"),
        (lambda: rules.iqr(np.array(["2020"], dtype="M8[ns]")), "values must hold numbers"),
        (lambda: rules.iqr(B).only("top"), "side must be"),
        (lambda: rules.Fences(5, 1), "lower must not exceed upper"),
        (lambda: rules.iqr(pd.DataFrame({"a": B})).flag(pd.DataFrame({"b": B})), "fitted on 'b'"),
        (lambda: rules.iqr(np.ones((4, 2))).flag(np.ones((4, 3))), "do not fit 2 fences"),
    ],
)
def test_a_bad_argument_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("length", [10_000, 10_001, 10_002])
def test_long_samples_get_numpys_quantiles_and_are_not_reordered(length):
    samples = np.random.RandomState(0).lognormal(size=(2, length))
    before = samples.copy()
    low, median, high = np.quantile(samples, [0, 0.5, 0.9], axis=1)
    fences = rules.iqr(samples, quantiles=(0, 0.9), axis=1)
    np.testing.assert_allclose([fences.centre, fences.spread], [median, high - low], rtol=1e-14)
    np.testing.assert_array_equal(samples, before)
