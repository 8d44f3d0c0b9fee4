import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from lessons_lib import datasets, rules
from lessons_lib.treatments import Capper, OutlierFlagger, OutlierImputer, TrimmedRegressor

B = np.array([10, 11, 12, 13, 14, 15, 16, 100])
transformers = pytest.mark.parametrize("make", [Capper, OutlierImputer, OutlierFlagger])


@estimator_checks.parametrize_with_checks(
    [Capper(), OutlierImputer(), OutlierFlagger(), TrimmedRegressor(LinearRegression())]
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("name", ["complex_data", "dtype_object", "estimators_empty_data_messages"])
def test_trimming_validates_all_but_infinity(name):
    getattr(estimator_checks, f"check_{name}")("TrimmedRegressor", TrimmedRegressor())
    model = TrimmedRegressor().fit([[1], [2], [3], [4], [np.inf]], [1, 2, 3, 4, 5])
    assert model.kept_.tolist() == [True] * 4 + [False]


@transformers
def test_gaps_and_empty_columns_are_left_alone(make):
    frame = pd.DataFrame(
        {"x": pd.array([*B, None], dtype="Int64"), "empty": None}, index=list("aaabbbccc")
    )
    before = frame.copy()
    treated = make().fit_transform(frame)
    assert treated.index.equals(frame.index)
    assert treated["empty"].isna().all()
    assert np.isnan(treated["x"].iloc[-1])
    assert treated["x"].iloc[-2] == {Capper: 20.5, OutlierImputer: 13, OutlierFlagger: 100}[make]
    pd.testing.assert_frame_equal(frame, before)


@transformers
def test_an_array_argument_is_unchanged(make):
    values = B[:, None].astype(float)
    make().fit_transform(values)
    assert values[-1, 0] == 100


def test_numbered_columns_cannot_be_mixed_up():
    frame = pd.DataFrame({0: B, 1: 100 * B})
    with pytest.raises(ValueError, match=r"X has the columns \[1, 0\]"):
        Capper().fit(frame).transform(frame[[1, 0]])


def test_fences_come_from_the_training_rows():
    assert Capper().fit(B[:, None]).transform([[0], [1e9], [np.inf]]).ravel().tolist() == [
        6.5,
        20.5,
        20.5,
    ]


def test_capping_parch_keeps_small_families():
    parch = datasets.titanic()[["Parch"]]
    small = parch["Parch"] <= 2
    assert (Capper().fit_transform(parch)[small] == parch[small]).all(axis=None)


def test_capping_makes_one_copy_of_the_data():
    frame = pd.DataFrame(np.random.RandomState(0).normal(size=(20_000, 40)))
    tracemalloc.start()
    Capper().fit_transform(frame)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.2 * frame.to_numpy().nbytes


def test_a_rule_can_be_tuned_or_given_as_a_function():
    X = B[:, None]
    assert Capper(rule=partial(rules.iqr, k=3)).fit_transform(X).max() == 25.75
    pipeline = make_pipeline(Capper(), LinearRegression())
    search = GridSearchCV(
        pipeline, {"capper__threshold": [1.5, 100]}, cv=2, scoring="neg_max_error"
    )
    assert search.fit(X, 2 * B).best_params_ == {"capper__threshold": 100}


def test_flag_names_reach_the_next_step():
    pipeline = make_pipeline(OutlierFlagger(), LinearRegression()).fit(pd.DataFrame({"x": B}), B)
    assert pipeline[-1].feature_names_in_.tolist() == ["x", "x_flagged"]


def test_trimming_goes_by_position_and_ignores_column_order():
    frame = pd.DataFrame({"a": B, "b": [0, 50, 51, 52, 53, 54, 55, 56]}, index=[1] * 8)
    for order in (["a", "b"], ["b", "a"]):
        model = TrimmedRegressor().fit(frame[order], B)
        assert model.kept_.tolist() == [False] + [True] * 6 + [False]
        assert len(model.predict(frame[order])) == 8


@pytest.mark.parametrize(("on", "dropped"), [("X", [7]), ("y", [0]), ("both", [0, 7])])
def test_trimming_looks_where_it_is_told(on, dropped):
    model = TrimmedRegressor(on=on).fit(B[:, None], B[::-1])
    assert np.flatnonzero(~model.kept_).tolist() == dropped


def test_a_row_with_a_gap_is_not_dropped():
    model = TrimmedRegressor(make_pipeline(SimpleImputer(), LinearRegression()))
    assert model.fit(np.append(B, np.nan)[:, None], range(9)).kept_[-1]


@pytest.mark.parametrize(
    ("model", "X", "message"),
    [
        (Capper(rule="sigma"), B[:, None], "rule must be"),
        (OutlierImputer(threshold=0), B[:, None], "threshold must be"),
        (TrimmedRegressor(on="rows"), B[:, None], "on must be"),
        (Capper(), pd.DataFrame({"x": B, "who": "a"}), "column 'who' must hold numbers"),
    ],
)
def test_a_bad_argument_is_named(model, X, message):
    with pytest.raises(ValueError, match=message):
        model.fit(X, B)


@pytest.mark.parametrize("rule", ["iqr", "zscore", "mad"])
@pytest.mark.parametrize("yeses", [0, 2, 198])
def test_a_column_of_0_and_1_is_left_alone(rule, yeses):
    train = pd.DataFrame({"fraud": np.arange(200) < yeses, "kg": np.linspace(5, 6, 200)})
    new = pd.DataFrame({"fraud": [0, 1, np.nan], "kg": 500})
    for treatment in (Capper(rule), OutlierImputer(rule)):
        treated = treatment.fit(train).transform(new)
        pd.testing.assert_series_equal(treated["fraud"], new["fraud"])
        assert treated["kg"].max() < 10
    assert not OutlierFlagger(rule).fit(train).transform(new)["fraud_flagged"].any()
    assert TrimmedRegressor(rule=rule, on="both").fit(train, train["fraud"]).kept_.all()


def test_a_late_value_makes_a_column_more_than_yes_or_no():
    column = np.append(np.arange(300) % 2, 50)[:, None]
    assert Capper().fit_transform(column).max() == 2.5


def test_a_long_table_gets_each_columns_own_fences():
    table = np.random.RandomState(0).normal(size=(70_000, 3)) * [1, 10, 100]
    np.testing.assert_array_equal(Capper().fit(table).fences_.upper, rules.iqr(table).upper)
