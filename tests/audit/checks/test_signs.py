import numpy as np
import pandas as pd
import pytest

from tests.audit.helpers import before, bell, first, found, kinds, skewed


@pytest.mark.parametrize(
    ("odd", "rest"),
    [
        ([-2.5, -3, -4, -4.5] * 3, 2.5 + skewed(20_000, 7, 0.8)),
        ([-8], skewed(60)),
        ([-1], np.append(np.zeros(100), skewed(100, decimals=0))),
        ([-0.1], 30 + skewed(200)),
    ],
)
def test_a_few_negatives_among_amounts(odd, rest):
    assert found(before(odd, rest)) == [("sign", first(len(odd)))]


@pytest.mark.parametrize(
    ("odd", "rest"),
    [
        (-np.arange(5.0, 25), skewed(2000)),  # too many
        ([-2.5], skewed(60)),  # too few values opposite
        ([-1], skewed(5000)),  # opposite the very tip
        ([-2.6], np.abs(bell(1000, 14, 5))),  # a bell that runs on past zero
    ],
)
def test_a_column_that_may_well_be_negative(odd, rest):
    assert "sign" not in kinds(before(odd, rest))


def test_a_negative_identifier():
    ids = before(-3, np.random.RandomState(0).permutation(200) + 1)
    assert found(pd.DataFrame({"id": ids})) == [("sign", [0])]


def test_a_short_scale_may_run_below_zero():
    assert "sign" not in kinds([-3, *[0, 1, 2, 3] * 100])
