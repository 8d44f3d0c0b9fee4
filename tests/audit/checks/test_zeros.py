import numpy as np
import pytest

from tests.audit.helpers import before, bell, findings, first, skewed


@pytest.mark.parametrize(
    ("zeros", "rest", "level"),
    [
        (11, skewed(750, 32, 0.21), "worth a look"),
        (30, bell(600, 70, 12), "worth a look"),
        (450, bell(600, 120, 15), "note"),
        (4750, bell(250, 6, 0.6, 2), "note"),
        (450, np.log(bell(600, 120, 15)), None),  # common, in a column that was worked out
        (450, bell(600, 70, 12), None),  # common, and not far enough
        (30, skewed(600, 20, 0.6), None),  # rare, and not far enough
        (30, np.repeat(np.arange(1, 41), np.arange(1, 41)), None),  # no hole above zero
    ],
)
def test_zeros_are_reported_by_how_rare_and_how_far_they_are(zeros, rest, level):
    zero = [one for one in findings(before([0] * zeros, rest)) if one.kind == "missing_code"]
    assert [(one.level, one.rows) for one in zero] == ([(level, first(zeros))] if level else [])


@pytest.mark.parametrize(
    "values",
    [
        before(0, bell(600, 70, 12)),  # one zero is left to the other checks
        before([40.5] * 30, bell(600, 120, 5)),
        [0, 0, *[50, 51, 52, 53, 54, 55, 56]],  # too few others
    ],
)
def test_what_is_no_pile_of_zeros(values):
    assert not any("not recorded" in one.message for one in findings(values))


def test_rare_zeros_are_reported_even_among_unrounded_values():
    assert [one.rows for one in findings(before([0] * 9, bell(decimals=9)))] == [first(9)]
