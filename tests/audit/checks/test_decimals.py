import numpy as np
import pytest

from tests.audit.helpers import before, found, kinds, skewed

COUNTS = skewed(300, 20, 1, 0)  # from 1 to 376


@pytest.mark.parametrize(
    ("odd", "rest"),
    [(0.37, COUNTS), (-0.37, COUNTS - 20), (0.123, COUNTS / 10), (1100, COUNTS), (1000, COUNTS)],
)
def test_digits_give_away_a_slip_that_hardly_stands_apart(odd, rest):
    assert found(before(odd, rest)) == [("decimal_point", [0])]


@pytest.mark.parametrize(
    ("odd", "rest"),
    [
        (0.25, COUNTS),
        (0.3, COUNTS),
        ([1100, 1091], COUNTS),
        (28.37, COUNTS),  # a mean that filled a blank
        (3.37, np.append(np.arange(16.0), 400)),  # not among the smallest
        (0.3712, COUNTS),
        ([0.37, 0.41, 0.53, 0.67], COUNTS),
        (0.07, np.tile(np.arange(12.0), 20)),  # too few distinct values to tell
        (1101, COUNTS),
        (1110, COUNTS),
        (700, COUNTS),  # an estimate
        (3900, 10 * COUNTS + 1),  # hardly above the next
        (110_000, 100 * COUNTS),
    ],
)
def test_digits_that_prove_nothing(odd, rest):
    assert "decimal_point" not in kinds(before(odd, rest))


def test_a_large_value_with_more_decimals_is_no_slip():
    assert "decimal_point" not in kinds(before(150.37, COUNTS))


def test_round_values_prove_nothing_where_others_are_round_too():
    assert "decimal_point" not in kinds(before([1400, 601, 600, 500, 400, 300, 200], COUNTS))


def test_an_estimate_needs_more_evidence_than_other_round_numbers():
    hundreds = 10 * COUNTS + 1
    assert kinds(before(6100, hundreds)) != kinds(before(6000, hundreds))
