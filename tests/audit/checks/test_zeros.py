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
