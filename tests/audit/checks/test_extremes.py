import numpy as np
import pandas as pd
import pytest

from lessons_lib import datasets
from tests.audit.helpers import before, bell, findings, first, found, said, skewed


@pytest.mark.parametrize("n", [8, 20, 60, 100, 5000])
@pytest.mark.parametrize("odd", [5000, -5000])
def test_a_gross_slip_is_a_probable_fault_in_a_column_of_any_length(n, odd):
    assert found(before(odd, bell(n - 1, 50, 5))) == [("extreme", [0])]
    assert findings(before(odd, bell(max(n, 20), 50, 5)))[0].level == "probable fault"


def test_seven_values_are_too_few():
    assert found(before(5000, bell(6, 50, 5))) == []


@pytest.mark.parametrize("sigma", [0.4, 0.6, 0.8])
def test_a_blatant_slip_in_a_short_skewed_column(sigma):
    assert found(before(1351, skewed(30, 10, sigma))) == [("extreme", [0])]


def test_a_modest_leap_is_only_worth_a_look():
    assert [one.level for one in findings(before(300.1, bell()))] == ["worth a look"]


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1, 1000), (-1, 0), (0.001, 24.8)])
def test_newcombs_lowest_timing_is_not_masked_by_the_next(scale, shift):
    timings = datasets.newcomb()["deviation"].to_numpy()
    assert found(timings * scale + shift)[0] == ("extreme", [timings.argmin()])


@pytest.mark.parametrize(
    ("odd", "rest", "rows"),
    [
        ([14, 9, 5], bell(60, 0, 1, 6), [0]),
        ([11, 7, 4], bell(60, 0, 1, 6), []),
        ([14, 9, 5], bell(200, 0, 1, 6), []),  # long enough for the main test
        ([14, 9, 5], np.abs(bell(60, 0, 1.5, 6)), []),  # its other end stops short
        ([14, 9, 5, -5], bell(60, 0, 1, 6), []),  # its other end has a tail too
    ],
)
def test_the_mad_rule_judges_a_short_bell(odd, rest, rows):
    assert found(before(odd, rest)) == [("extreme", rows)] * len(rows)


def test_a_group_typed_a_tenth_of_its_size():
    values = before(np.tile([10, 11, 12, 13, 14], 11), skewed(20_000, 125, 0.13, -1))
    assert found(values) == [("extreme", first(55))]


@pytest.mark.parametrize(
    ("odd", "sigma", "is_found"), [(0.1, 0.6, True), (0.5, 0.6, False), (0.001, 1.3, False)]
)
def test_a_value_near_zero_is_found_where_the_rest_keep_clear_of_zero(odd, sigma, is_found):
    assert found(before(odd, skewed(600, 20, sigma, 6))) == [("extreme", [0])] * is_found


@pytest.mark.parametrize(
    ("odd", "sd", "is_found"), [(40, 3, True), (55, 5, False), (28, 30, False)]
)
def test_a_narrow_column_needs_a_smaller_leap_towards_zero(odd, sd, is_found):
    rest = np.append(bell(600, 120, sd).clip(60), 170 + np.arange(9))  # which blunt the main test
    assert (("extreme", [0]) in found(before(odd, rest))) == is_found


def test_where_zero_is_common_nearly_zero_is_no_surprise():
    assert found(before([0.01] + [0] * 300, skewed(600, 20, 0.6, 6))) == []


def test_a_few_distinct_numbers_need_blatant_evidence():
    assert found([555] + [1, 2, 3, 4, 5] * 40) == [("extreme", [0])]
    assert found([25] + [1, 2, 3, 4, 5] * 40) == []


@pytest.mark.parametrize(
    ("factor", "count", "hint"),
    [
        (100, 1, "Dividing by 100 "),
        (1000, 60, "Dividing by 1,000 "),
        (0.01, 1, "Multiplying by 100 "),
        (0.01, 60, "Multiplying by 100 "),
    ],
)
def test_a_power_of_ten_that_fits_a_narrow_column_is_named(factor, count, hint):
    values = before(bell(count, 170, 4) * factor, bell(mean=170, sd=8))
    assert found(values) == [("extreme", first(count))]
    assert hint in said(values)


@pytest.mark.parametrize(
    ("odd", "rest"),
    [(375, bell(mean=170, sd=8)), (1700, bell(mean=170, sd=8)), (2001, skewed(sigma=0.5))],
)
def test_a_value_is_only_shown_where_an_explanation_could_be_luck(odd, rest):
    assert found(before(odd, rest)) == [("extreme", [0])]
    assert "would fit" not in said(before(odd, rest))


@pytest.mark.parametrize("odd", [1e15, -1e15, 1e300, np.inf, -np.inf])
def test_an_absurd_value_is_a_probable_fault(odd):
    assert [(one.rows, one.level) for one in findings(before(odd, bell()))] == [
        ([0], "probable fault")
    ]


def test_a_wild_identifier_is_found_but_a_second_block_of_them_is_not():
    ids = np.random.RandomState(0).permutation(200) + 1
    [wild] = findings(pd.DataFrame({"id": before(19400, ids)}))
    assert (wild.kind, wild.rows, wild.level) == ("extreme", [0], "worth a look")
    assert findings(pd.DataFrame({"id": np.append(ids[:20] + 90_000, ids)})) == []


def test_a_count_may_be_one():
    counts = np.random.RandomState(0).randint(40, 240, 200)
    assert findings(before(1, counts)) == []
    assert [one.rows for one in findings(before(0.9, counts))] == [[0]]


def test_no_slip_is_named_for_values_of_several_sizes():
    assert "would fit" not in said(before([1700.1, 17_001, 170_001], bell(mean=170, sd=8)))


def test_a_short_scale_is_not_judged_near_zero():
    assert found([0.001] + [5, 6, 7, 8] * 40) == []
