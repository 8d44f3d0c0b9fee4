import numpy as np
import pandas as pd
import pytest

from lessons_lib import features


@pytest.mark.parametrize("huge", [1e6, 1e15])
def test_a_huge_value_leaves_no_trace_in_later_windows(huge):
    sd = features.describe_windows([huge, 1, 2, 3, 4], size=3)["sd"]
    assert sd[3] == sd[4] == np.std([1, 2, 3])


def test_short_windows_and_windows_with_gaps_are_missing():
    described = features.describe_windows([1, 2, 3, None, 5, 6, 7], size=3)
    assert described.notna().any(axis=1).tolist() == [False, False, True, False, False, False, True]
    assert features.describe_windows([1], size=3).isna().all(axis=None)


@pytest.mark.parametrize("seed", range(5))
def test_row_order_unit_and_the_future_do_not_change_a_shape(seed):
    values = np.random.RandomState(seed).lognormal(size=30)
    series = pd.Series(values, pd.date_range("2024-01-01", periods=30))
    expected = features.describe_windows(series, 7).drop(columns=["mean", "sd"])
    shuffled = (1000 * series.iloc[:20]).sample(frac=1, random_state=seed)
    described = features.describe_windows(shuffled, 7).drop(columns=["mean", "sd"])
    pd.testing.assert_frame_equal(described, expected.loc[shuffled.index])


def test_two_series_in_one_column_are_refused():
    twice = pd.Series(range(6), pd.to_datetime(["2024-01-01"] * 6), name="temp")
    with pytest.raises(ValueError, match="column 'temp' has a missing or repeated time"):
        features.describe_windows(twice, 3)
