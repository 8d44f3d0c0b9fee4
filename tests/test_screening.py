from functools import partial

import numpy as np
import pandas as pd
import pytest

from lessons_lib import datasets, rules, screening

HELPERS = [
    screening.fences,
    screening.flags,
    screening.has_outliers,
    screening.outlier_rows,
    screening.remove,
    screening.cap,
]


def test_titanic_age():
    passengers = datasets.titanic()
    assert screening.fences(passengers, "Age").loc["Age"].tolist() == [-6.6875, 64.8125, 0, 11]
    assert len(screening.outlier_rows(passengers, "Age")) == 11
    assert len(screening.remove(passengers, "Age")) == 880
    capped = screening.cap(passengers, "Age")
    assert capped["Age"].isna().sum() == 177
    assert not screening.has_outliers(capped, "Age")


@pytest.mark.parametrize("helper", HELPERS)
def test_the_argument_is_never_changed(helper):
    passengers = datasets.titanic()
    helper(passengers)
    pd.testing.assert_frame_equal(passengers, datasets.titanic())


def test_only_measurements_are_screened_by_default():
    passengers = datasets.titanic()
    others = passengers.columns.drop(["Age", "Fare"])
    pd.testing.assert_frame_equal(screening.cap(passengers)[others], passengers[others])


@pytest.mark.parametrize("seed", range(5))
def test_row_order_column_order_and_a_repeated_index_do_not_matter(seed):
    rng = np.random.RandomState(seed)
    frame = pd.DataFrame(rng.standard_t(2, (80, 3)), columns=list("abc"))
    shuffled = frame.sample(frac=1, random_state=seed)[list("cba")].set_axis([0] * 80)
    assert sorted(screening.remove(shuffled)["a"]) == sorted(screening.remove(frame)["a"])
    assert sorted(screening.cap(shuffled)["a"]) == sorted(screening.cap(frame)["a"])
    assert len(screening.remove(shuffled)) + len(screening.outlier_rows(shuffled)) == 80


def test_options_reach_the_rule():
    frame = pd.DataFrame({"x": [0, 50, 51, 52, 53, 54, 55, 56]})
    assert not screening.has_outliers(frame, side="upper")
    assert not screening.has_outliers(frame, threshold=50)
    assert not screening.has_outliers(frame, rule=partial(rules.iqr, quantiles=(0.05, 0.95)))


def test_a_table_with_no_measurements_is_left_whole():
    frame = pd.DataFrame({"who": list("abc")})
    assert len(screening.remove(frame)) == 3
    assert screening.fences(frame).empty


@pytest.mark.parametrize("helper", HELPERS)
@pytest.mark.parametrize(
    ("column", "message"),
    [("age", "column 'age' is not in the table"), ("Name", "column 'Name' must hold numbers")],
)
def test_a_bad_column_is_named(helper, column, message):
    with pytest.raises(ValueError, match=message):
        helper(datasets.titanic(), column)
