import numpy as np
import pandas as pd
import pytest
from numpy.random import RandomState

from lessons_lib import datasets
from lessons_lib.audit import audit
from tests.audit.helpers import bell, findings, first


def far_rows(table):
    return [row for one in findings(table) if one.kind == "distance" for row in one.rows]


def cloud(odd, n=60):
    """Rows near the line y = x, after some that lie so many standard deviations off it."""
    along = np.append(
        np.zeros(len(odd)) if np.ndim(odd) == 1 else np.array(odd)[:, 1], bell(n, 0, 1, 6)
    )
    across = np.append(
        odd if np.ndim(odd) == 1 else np.array(odd)[:, 0], np.roll(bell(n, 0, 1, 6), 7)
    )
    return pd.DataFrame({"x": 10 * along + across, "y": 10 * along - across})


@pytest.mark.parametrize(
    ("file", "rows"), [("hbk.csv", first(14)), ("stars.csv", [10, 19, 29, 33])]
)
def test_published_outliers(file, rows):
    [finding] = findings(pd.read_csv(datasets.DATA / file))
    assert (finding.kind, finding.level, finding.rows) == ("distance", "worth a look", rows)


@pytest.mark.parametrize(
    ("odd", "count"),
    [
        ([20, -30, 40, -55], 4),  # beyond a gap
        ([14, -19, 26, -35, 6], 0),  # too small a gap, and no huddle
        ([20, 20.2, 20.4, 20.6, 10, 4.5], 5),  # a huddle
        ([20, 20.2, 20.4, 10, 4.5], 0),  # too small a huddle
        ([20, 20.2, 20.4, 20.6, 13, 9, 6.5, 5], 0),  # a huddle at the end of a trail
        ([10, 10.1, 10.2, 10.3], 0),  # not far enough
        ([20], 0),  # left to the other checks
        ([[60, 20]], 1),  # odd in both columns
    ],
)
def test_far_rows_must_lie_beyond_a_gap_or_huddle(odd, count):
    assert far_rows(cloud(odd)) == first(count)


@pytest.mark.parametrize(("n", "count"), [(10, 0), (96, 4), (97, 0)])
def test_only_short_tables_are_judged_so(n, count):
    assert far_rows(cloud([40, 40.2, 40.4, 40.6], n)) == first(count)


@pytest.mark.parametrize("extra", ["tied", "time", "function"])
def test_columns_that_are_no_part_of_a_cloud_are_left_out(extra):
    table = cloud([20, 20.2, 20.4, 20.6])
    time = np.arange(64) + 0.5
    table[extra] = {
        "tied": np.where(time % 3 < 2, 0, time),
        "time": time,
        "function": 2 * table["x"] + 1,
    }[extra]
    [finding] = [one for one in findings(table) if one.kind == "distance"]
    assert finding.rows == first(4)
    assert "up to 20 robust" in finding.message


def test_a_formula_is_no_cloud():
    table = pd.DataFrame(RandomState(0).uniform(size=(60, 2)))
    assert far_rows(table.assign(total=table[0] + table[1] + 0.01 * (table.index < 5))) == []


@pytest.mark.parametrize("shape", [(17, 6), (90, 9)])
def test_it_says_when_there_are_too_many_columns(shape):
    report = audit(pd.DataFrame(RandomState(0).uniform(size=shape)))
    assert "distances between whole rows" in report.not_checked()


def test_a_column_of_a_few_levels_is_no_part_of_a_cloud():
    levels = np.tile([1, 2, 3, 4, 5, 6, 7, 8, 60, 61], 6) + 0.5
    assert far_rows(pd.DataFrame({"dose": levels, "y": bell(60, 0, 1, 6)})) == []


def test_a_reference_leaves_whole_rows_to_the_other_checks():
    table = cloud([20, 20.2, 20.4, 20.6], 40)
    assert findings(table, table) == []


def test_one_column_is_no_cloud():
    assert far_rows(pd.DataFrame({"x": [30, 30.1, 30.2, 30.3, *bell(60, 0, 1, 6)]})) == []


def test_a_wild_value_is_left_to_the_check_that_can_name_its_cell():
    table = cloud([])
    table.loc[0, ["x", "y"]] = 5000, -5000
    assert {one.kind for one in findings(table)} == {"extreme"}
