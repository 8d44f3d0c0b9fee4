import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import RobustScaler

from lessons_lib import features


def test_cyclical_keeps_index_and_gaps():
    circle = features.cyclical(pd.Series([23, None], index=[5, 5], name="hour"), period=24)
    assert circle.columns.tolist() == ["hour_sin", "hour_cos"]
    assert circle.index.tolist() == [5, 5]
    np.testing.assert_allclose(circle, [[-0.2588, 0.9659], [np.nan, np.nan]], atol=1e-4)


def test_ratio_needs_a_denominator():
    top = pd.Series([6, 5, 0, 1, None], index=list("aabbc"), dtype="Int64")
    quotient = features.ratio(top, [3, 0, 0, 2, 4], min_denominator=3)
    assert quotient.index.equals(top.index)
    np.testing.assert_array_equal(quotient, [2, np.nan, np.nan, np.nan, np.nan])


def test_three_columns_give_three_robustly_scaled_differences():
    rows = np.random.RandomState(0).lognormal(size=(30, 3))
    frame = pd.DataFrame(rows, columns=list("abc"), index=range(30, 0, -1))
    differences = features.pairwise_differences(frame)
    a, b, c = RobustScaler().fit_transform(rows).T
    assert differences.index.equals(frame.index)
    np.testing.assert_allclose(differences.T, [a - b, a - c, b - c], atol=1e-12)
    rescaled = features.pairwise_differences(frame * [1e6, 1, 1e-3] + 7)
    np.testing.assert_allclose(rescaled, differences, atol=1e-9)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: features.cyclical([1], period=0), "period must be"),
        (lambda: features.cyclical(["noon"], period=24), "text such as 'noon'"),
        (lambda: features.ratio([1, 2], [1, 2, 3]), "numerator and denominator.*one length"),
        (lambda: features.ratio(pd.Series([1], [0]), pd.Series([1], [9])), "same index"),
        (lambda: features.ratio([1], ["x"]), "denominator must hold numbers"),
        (lambda: features.pairwise_differences(pd.DataFrame({"a": [1]})), "at least 2 columns"),
        (lambda: features.pairwise_differences(pd.DataFrame({"a": [1], "b": "x"})), "column 'b'"),
    ],
)
def test_a_bad_argument_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
