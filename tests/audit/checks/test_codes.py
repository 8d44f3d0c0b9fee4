import numpy as np
import pytest
from numpy.random import RandomState

from benchmarks import simulations
from tests.audit.helpers import before, bell, findings, first, found, kinds, skewed


@pytest.mark.parametrize("family", simulations.COLUMNS)
@pytest.mark.parametrize("code", [-999, 9999, -99999])
@pytest.mark.parametrize("count", [1, 20, 180])
def test_well_known_codes_are_found_however_common(family, code, count):
    values = simulations.column(family, RandomState(20_000 + count), 200)
    values[:count] = code
    assert found(values)[0] == ("missing_code", first(count))


@pytest.mark.parametrize("code", [-1, -250, -0.5, 998, 8888, 32767, 365243, np.float32(999.9)])
@pytest.mark.parametrize("count", [10, 450])
def test_codes_are_set_aside_before_the_rest_is_judged(code, count):
    values = bell()
    values[:count], values[-1] = code, 600
    assert found(values) == [("missing_code", first(count)), ("extreme", [599])]
    assert findings(values)[0].level == "probable fault"


@pytest.mark.parametrize("code", [997, 999.9, 999.25, 65535, -99])
def test_one_well_known_code_is_enough(code):
    assert found(before(code, bell())) == [("missing_code", [0])]


def test_two_codes_in_one_column_leave_each_other_out_of_the_rest():
    both = findings(before([-999, 9999], bell()))
    assert [finding.rows for finding in both] == [[0], [1]]
    assert all("from 72.8 to 167.2" in finding.message for finding in both)


def test_a_code_must_be_clear_of_whole_numbers_or_piled_among_them():
    assert found(before(999, np.repeat(np.arange(900, 995), 2))) == []
    assert found(before(999, np.repeat(np.arange(900, 985), 2))) == [("missing_code", [0])]
    assert found(before([999] * 2, np.arange(900, 1100))) == []
    assert found(before([999] * 3, np.arange(900, 1100)))[0][0] == "missing_code"


def test_a_lone_code_is_found_inside_a_long_tail_unless_values_are_dense_there():
    assert found(before(9999, skewed(5000, 400, 2, 2))) == [("missing_code", [0])]
    assert found(before(9999, bell(500, 9000, 900, 0))) == []


def test_prices_that_end_in_nine_are_no_codes():
    assert found(RandomState(0).choice([*range(49, 900, 50), *[999] * 6, 1049, 1099], 500)) == []


@pytest.mark.parametrize(
    ("scale", "codes"),
    [
        ([1, 2], [7, 9]),
        (range(1, 7), [77]),
        (range(1, 8), [9]),
        (range(11), [88, 99]),
        ([0, 1], [-9]),
    ],
)
def test_a_surveys_codes(scale, codes):
    assert found(before(codes, np.tile(scale, 50))) == [
        ("missing_code", [n]) for n in first(len(codes))
    ]


@pytest.mark.parametrize(
    "values",
    [
        [-1, 0, 1, 2, 3] * 20,
        [1, 2, 3, 4, 5] * 20 + [7],
        [0] * 900 + [1] * 300 + [2] * 80 + [3] * 20 + [9],
        [*range(1, 14)] * 20 + [77],
    ],
)
def test_what_only_resembles_a_surveys_code(values):
    assert "missing_code" not in kinds(values)


@pytest.mark.parametrize(("value", "count"), [(365243, 3), (400, 10)])
def test_an_unknown_value_must_be_both_piled_and_far(value, count):
    assert kinds(before([value] * count, bell())) == ["extreme"]


def test_a_column_of_nothing_but_a_code():
    assert found([-999] * 20) == [("missing_code", first(20))]


def test_a_scale_starts_at_0_or_1():
    assert "missing_code" not in kinds([3, 4, 5] * 20 + [9])


def test_only_plain_nines_are_too_neat_for_chance():
    assert found(before(8888, skewed(5000, 400, 2, 2))) == []


def test_a_negative_code_need_not_be_clear_of_a_wide_column():
    assert found(before(-99, skewed(100, 90_000, 1, 0))) == [("missing_code", [0])]


@pytest.mark.parametrize(("value", "is_code"), [(-1, True), (-3, False)])
def test_a_surveys_code_need_not_be_commoner_than_its_neighbours(value, is_code):
    counts = before([value] * 5, np.repeat(np.arange(30), 10))
    assert ("missing_code" in kinds(counts)) == is_code


def test_zeros_piled_far_off_are_not_called_a_probable_fault():
    assert [one.level for one in findings(before([0] * 20, bell(600, 1000, 5)))] == ["worth a look"]
