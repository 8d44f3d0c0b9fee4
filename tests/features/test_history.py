import numpy as np
import pandas as pd
import pytest

from lessons_lib import features

HOUR = pd.Timedelta("1h")


def events(seed, n=70):
    """Unsorted rows with tied times, gaps in every column and a repeated index."""
    rng = np.random.RandomState(seed)
    start = pd.Timestamp("2024-10-26 22:00", tz="UTC")  # London's clocks go back three hours later
    when = start + pd.to_timedelta(rng.randint(0, 30, n) * 15, unit="min")
    frame = pd.DataFrame(
        {
            "who": rng.choice(list("abcd"), n),
            "shop": rng.randint(0, 2, n),
            "when": when.tz_convert("Europe/London").as_unit(["s", "ms", "us", "ns"][seed % 4]),
            "amount": rng.normal(size=n),
        }
    )
    return frame.mask(rng.rand(n, 4) < 0.07).set_axis(rng.randint(0, 9, n))


def fast(frame, by="who"):
    return np.column_stack(
        [
            features.prior_mean(frame, "amount", by=by, time="when"),
            features.prior_count(frame, by=by, time="when"),
            features.trailing_count(frame, "1h", by=by, time="when"),
        ]
    )


def slow(frame, by):
    for _, row in frame.iterrows():
        if row[[*by, "when"]].isna().any():
            yield [np.nan] * 3
            continue
        past = frame[(frame[by] == row[by]).all(axis=1) & (frame["when"] < row["when"])]
        yield [past["amount"].mean(), len(past), (past["when"] >= row["when"] - HOUR).sum()]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("by", [[], ["who"], ["who", "shop"]])
def test_the_fast_versions_match_the_obvious_ones(seed, by):
    frame = events(seed)
    np.testing.assert_allclose(fast(frame, by), list(slow(frame, by)), atol=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_shuffling_and_changing_the_future_change_nothing(seed):
    frame, order = events(seed), np.random.RandomState(seed).permutation(70)
    np.testing.assert_allclose(fast(frame.iloc[order]), fast(frame)[order], atol=1e-12)
    now = frame["when"].median()
    rewritten = frame.assign(amount=frame["amount"].mask(frame["when"] >= now, 1e18))
    so_far = (frame["when"] <= now).to_numpy()
    np.testing.assert_allclose(fast(rewritten)[so_far], fast(frame)[so_far], atol=1e-12)


def test_tied_rows_never_see_each_other():
    when = pd.to_datetime(["09:00", "09:30", "09:30", "10:00"], format="%H:%M")
    frame = pd.DataFrame({"when": when, "amount": [10, 20, 30, 40]}, index=list("dcba"))
    np.testing.assert_array_equal(
        fast(frame, None).T, [[np.nan, 10, 10, 20], [0, 1, 1, 3], [0, 1, 1, 3]]
    )
    assert features.prior_count(frame, time="when").index.equals(frame.index)


def test_a_huge_value_in_one_group_does_not_blur_another():
    frame = pd.DataFrame({"who": list("aabb"), "day": [1, 2, 1, 2], "x": [1e18, 1e18, 0.1, 0.2]})
    assert features.prior_mean(frame, "x", by="who", time="day").iloc[-1] == 0.1


def test_an_empty_table_gives_an_empty_result():
    assert fast(events(0).iloc[:0]).shape == (0, 3)


@pytest.mark.parametrize("window", [3600, "3600", "-1h", "0s", "soon", None])
def test_a_window_needs_a_positive_length_and_a_unit(window):
    with pytest.raises(ValueError, match="window must be"):
        features.trailing_count(events(0), window, time="when")


@pytest.mark.parametrize(
    ("column", "by", "time", "message"),
    [
        ("spend", "who", "when", "column 'spend' is not in the table"),
        ("amount", "person", "when", "column 'person' is not in the table"),
        ("who", None, "when", "column 'who' must hold numbers"),
        ("amount", None, "who", "column 'who' must hold dates"),
    ],
)
def test_a_bad_column_is_named(column, by, time, message):
    with pytest.raises(ValueError, match=message):
        features.prior_mean(events(0), column, by=by, time=time)


@pytest.mark.parametrize("years", [1, 30, 500])
def test_times_a_nanosecond_apart_keep_their_order_however_long_the_history(years):
    frame = events(3)
    rng = np.random.RandomState(0)
    ends = pd.DatetimeIndex(["1700-01-01", f"{1700 + years}-01-01"]).as_unit("ns")
    frame["when"] = ends[rng.randint(2, size=70)] + pd.to_timedelta(
        rng.randint(3, size=70) + HOUR.value * rng.randint(3, size=70, dtype=np.int64)
    )
    np.testing.assert_allclose(fast(frame), list(slow(frame, ["who"])), atol=1e-12)


@pytest.mark.parametrize(
    ("window", "counts"),
    [("1ms", [0, 0, 0]), ("1999ms", [0, 1, 1]), ("2s", [0, 1, 2]), ("100000D", [0, 1, 2])],
)
def test_a_window_may_be_finer_than_the_clock_or_longer_than_the_history(window, counts):
    frame = pd.DataFrame({"when": np.arange(3).astype("datetime64[s]")})
    assert features.trailing_count(frame, window, time="when").tolist() == counts


@pytest.mark.parametrize("days", [[0.5, -np.inf, 0.25], [2**63 - 1, -(2**63), 2**63 - 2]])
def test_plain_numbers_of_any_size_serve_as_times(days):
    assert features.prior_count(pd.DataFrame({"day": days}), time="day").tolist() == [2, 0, 1]


@pytest.mark.parametrize("dtype", [object, "str", "category"])
def test_a_missing_group_has_no_past(dtype):
    frame = pd.DataFrame({"who": pd.Series(["a", None, np.nan, "a"], dtype=dtype), "day": range(4)})
    counts = features.prior_count(frame, by="who", time="day")
    np.testing.assert_array_equal(counts, [0, np.nan, np.nan, 1])
