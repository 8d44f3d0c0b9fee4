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


@pytest.mark.parametrize("helper", HELPERS)
@pytest.mark.parametrize("dtype", [object, "str"])
def test_a_stray_word_among_numbers_is_refused_by_name(helper, dtype):
    frame = pd.DataFrame({"kg": pd.Series([7000.5, "n.d.", *range(50, 90)], dtype=dtype), "x": 1})
    with pytest.raises(ValueError, match=r"column 'kg' must hold numbers.*'n\.d\.'"):
        helper(frame)


def test_labels_made_of_digits_are_not_refused():
    frame = pd.DataFrame({"rooms": ["1", "2", "3+"] * 9, "zip": [f"{n**2:05}" for n in range(27)]})
    assert not screening.has_outliers(frame.assign(x=1.5))


@pytest.mark.parametrize("codes", [[9999], [-999], [55, 9999, -999], [np.inf]])
def test_a_value_far_off_a_scale_is_flagged_and_a_rare_rating_is_not(codes):
    ratings = [1, 2, 3, *[4] * 30, *[5] * 60]
    frame = pd.DataFrame({"rating": ratings + codes})
    assert screening.outlier_rows(frame)["rating"].tolist() == codes
    assert not screening.has_outliers(screening.remove(frame))


def test_no_all_clear_when_nothing_was_checked():
    with pytest.raises(ValueError, match="nothing was checked"):
        screening.has_outliers(pd.DataFrame({"who": list("abc")}))


@pytest.mark.parametrize("helper", [screening.cap, screening.remove, screening.outlier_rows])
@pytest.mark.parametrize("last", [6.0, 100.0])
def test_editing_the_result_leaves_the_table(helper, last):
    table = pd.DataFrame({"x": [1.5, 2, 3, 4, 5, last]})
    result = helper(table)
    result.iloc[:, 0] = -1.0
    assert table["x"].min() == 1.5
