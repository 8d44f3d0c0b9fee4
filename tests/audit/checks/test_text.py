"""Stray text and spellings."""

import pandas as pd
import pytest

from tests.audit.helpers import bell, found, said


def test_stray_text_is_found_and_the_numbers_are_still_judged():
    cells = pd.Series(bell().astype(str))
    cells[[3, 9, 11, 12]] = ["12o.5", "see note", "-999", " "]
    assert found(cells) == [("missing_code", [11]), ("stray_text", [3, 9])]


@pytest.mark.parametrize("unit", [" kg", "cm", " °C"])
def test_numbers_that_share_a_unit_are_judged(unit):
    cells = [f"7001{unit}", "70 lb", *(f"{value}{unit}" for value in bell())]
    assert found(cells) == [("extreme", [0]), ("stray_text", [1])]


def test_a_common_answer_on_a_short_scale_is_not_stray():
    assert found(["1", "2", "3", "4", "5+"] * 20) == []
    assert found(["two"] + ["1", "2", "3", "4"] * 20) == [("stray_text", [0])]


@pytest.mark.parametrize("dtype", ["str", object, "category"])
@pytest.mark.parametrize(
    "odd", ["SÃO PAULO", "São Paulo ", "São\xa0Paulo", "Sao Paulo", "SãoPaulo"]
)
def test_the_rarer_spelling_is_reported(odd, dtype):
    cells = pd.Series([odd, None, *["São Paulo", "Rio"] * 9], dtype=dtype)
    assert found(cells) == [("spelling", [0])]
    assert f"{odd!r} beside 'São Paulo'" in said(cells)


def test_case_in_a_short_code_counts_only_if_it_is_rare():
    assert found(["AA", "Aa", "aa"] * 20) == []
    assert found(["m", *["M", "F"] * 20]) == [("spelling", [0])]
    assert found(["Red", "red", "Red"]) == [("spelling", [1])]


def test_free_text_forms_no_groups():
    remarks = [f"remark number {n}" for n in range(30)]
    assert found(["Remark number 1", *remarks]) == []
    assert found(["Remark number 1", *remarks * 3]) == [("spelling", [0])]


def test_a_stray_space_counts_even_in_a_short_code():
    assert found(["M ", "M", "M", "F"] * 20)[0][0] == "spelling"


def test_numbers_written_as_text_have_no_spellings():
    assert found(["1", "2", "3", " 3", "3"] * 20) == []


def test_common_text_among_measurements_is_stray():
    assert found([*["trace"] * 200, *map(str, bell())]) == [("stray_text", list(range(200)))]
    assert found(list(map(str, bell()))) == []


def test_numbers_with_a_decimal_comma_are_judged():
    assert found([f"{value}".replace(".", ",") for value in [9001.5, *bell()]]) == [
        ("extreme", [0])
    ]


def test_categories_and_dates_are_not_read_as_numbers():
    assert found(pd.Series(pd.Categorical(["5001", *map(str, bell())]))) == []


def test_codes_with_leading_zeros_are_not_judged_as_numbers():
    assert found(["9999999", *(f"{n:05}" for n in range(200))]) == []
