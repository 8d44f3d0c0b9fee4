"""An audit against a reference."""

import numpy as np
import pandas as pd
import pytest
from numpy.random import RandomState

from lessons_lib import datasets
from lessons_lib.audit import audit
from tests.audit.helpers import before, bell, findings, first, found, kinds, said, skewed


def month(number, rows=400):
    rng = RandomState(number)
    km = rng.uniform(2, 40, rows).round(1)
    return pd.DataFrame(
        {
            "order_id": range(number * rows, (number + 1) * rows),
            "month": number,
            "name": f"month {number}",
            "day": pd.date_range("2025-01-01", periods=rows, freq="h")
            + pd.DateOffset(months=number),
            "income": rng.lognormal(10, 0.5, rows).round(),
            "km": km,
            "fuel": (0.1 * km + rng.normal(0.3, 0.05, rows)).round(2),
            "town": rng.choice(["Hull", "York", "Leeds"], rows),
            "member": rng.randint(2, size=rows),
        }
    )


OLD, NEW = month(12), month(1)


@pytest.mark.parametrize("new", [OLD, NEW, month(13), NEW.head(3), NEW.iloc[:, ::-1]])
def test_an_ordinary_month_is_quiet(new):
    assert found(new, OLD) == []
    assert "Nothing new" in repr(audit(new, reference=OLD))


@pytest.mark.parametrize(
    ("column", "cells", "kind", "level", "words"),
    [
        ("income", NEW["income"] / 1000, "changed_scale", "probable fault", "times smaller"),
        ("income", NEW["income"] * 2.2, "changed_scale", "worth a look", "times larger"),
        ("income", 25_000.0, "changed_scale", "probable fault", "no longer varies"),
        ("income", -NEW["income"], "changed_scale", "worth a look", "has moved down"),
        ("month", 1200, "changed_scale", "probable fault", "100 times larger"),
        ("income", 0, "changed_missing", "probable fault", "is 0 in 100%"),
        ("income", NEW["income"].mask(NEW.index < 240), "changed_missing", "probable fault", "60%"),
        ("income", np.nan, "changed_missing", "probable fault", "missing in 100%"),
        ("town", NEW["town"].mask(NEW.index < 80, " "), "changed_missing", "probable fault", "20%"),
        (
            "town",
            NEW["town"].str.upper(),
            "changed_categories",
            "probable fault",
            "'HULL' for 'Hull'",
        ),
        ("town", NEW["town"].str[0], "changed_categories", "worth a look", "the reference lacks"),
        (
            "town",
            NEW["town"].replace("York", "Hull"),
            "changed_categories",
            "worth a look",
            "no longer has 'York'",
        ),
        ("member", NEW["member"] + 1, "changed_categories", "worth a look", "'2'"),
        ("member", "yes", "changed_columns", "probable fault", "now holds text"),
        ("bonus", 1.5, "changed_columns", "worth a look", 'Only this table has "bonus"'),
    ],
)
def test_a_broken_column_gives_one_finding(column, cells, kind, level, words):
    [finding] = findings(NEW.assign(**{column: cells}), OLD)
    assert (finding.kind, finding.level, finding.columns) == (kind, level, [column])
    assert words in finding.message


def test_a_renamed_column_is_lost_and_gained():
    lost, gained = findings(NEW.rename(columns={"km": "miles"}), OLD)
    assert (lost.columns, lost.level, gained.columns) == (["km"], "probable fault", ["miles"])


def test_drift_and_luck_are_no_change():
    assert found(skewed(5000) * 1.5, skewed(5000)) == []
    assert found(before([np.nan] * 400, bell(5000)), bell(5000)) == []
    assert found(before([np.nan] * 3, bell(9)), bell(12)) == []
    assert found(skewed(6) * 3, skewed(7)) == []


def test_text_that_seldom_repeats_is_expected_to_be_new():
    assert found([f"note {n} b" for n in range(99)], [f"note {n} a" for n in range(99)]) == []


def test_what_was_already_so_is_not_repeated():
    old, new = (table.astype({"km": object}) for table in (OLD, NEW))
    for table in (old, new):
        table.loc[:9, "income"], table.loc[10, "km"], table.loc[11, "town"] = -999, "?!", "HULL"
        table.loc[12, "fuel"] = 900
    assert len(found(new)) == 4
    assert found(new, old) == []
    new.loc[20, "fuel"], new.loc[21, "km"], new.loc[22, "income"] = 700, "far", 9999999
    assert found(new, old) == [("missing_code", [22]), ("extreme", [20]), ("stray_text", [21])]


def test_a_known_code_that_becomes_common_is_news():
    assert "missing or a code in 60%" in said(before([-999] * 300, bell(200)), before(-999, bell()))


def test_the_old_rows_make_new_ones_strange():
    new = NEW.head(4).assign(
        km=[5.0, 10, 20, 30], fuel=[3.9, 1.3, 2.3, 3.3], income=[2e4, 9e6, 2e4, 3e4]
    )
    assert found(new) == []
    assert found(new, OLD) == [("extreme", [1]), ("relationship", [0])]


def test_many_new_values_beyond_the_old_ones_do_not_mask_each_other():
    assert found(before(bell(200, 900, 9), bell(400)), bell(100)) == [("extreme", first(200))]


def test_a_reference_asks_for_more_evidence():
    assert kinds(before(280.1, bell())) == ["extreme"]
    assert kinds(before(280.1, bell()), bell(500)) == []


@pytest.mark.parametrize(("old", "new", "is_news"), [(0, 2, False), (0, 50, True), (50, 50, False)])
def test_copies_are_news_if_there_are_many_more(old, new, is_news):
    tables = (pd.concat([table, table.head(n)]) for table, n in [(NEW, new), (OLD, old)])
    assert kinds(*tables) == ["repeated_rows"] * is_news


def test_random_halves_of_a_real_table_are_quiet():
    table = datasets.titanic()
    halves = (RandomState(seed).rand(len(table)) < 0.5 for seed in range(5))
    assert not any(found(table[half], table[~half]) for half in halves)


def test_a_reference_must_be_a_table_with_rows():
    with pytest.raises(TypeError, match="reference must be a DataFrame"):
        audit(NEW, reference="february.csv")
    with pytest.raises(ValueError, match="reference is empty"):
        audit(NEW, reference=OLD.head(0))


@pytest.mark.parametrize(
    ("new", "old"),
    [
        ([1.0, 2.0, 3.0] * 50, [1, 2, 3] * 50),  # one label, written as a float
        (["Hull", "York"] * 50, [None] * 100),  # nothing to compare with
        (bell(), [np.nan] * 600),
        (["12", "13"], ["Hull", "York"] * 2),  # too few cells to tell numbers from text
        (np.arange(600) * 2.5 + 1500, np.arange(600) * 2.5),  # a running total
        ([3] * 100, [7] * 100),  # the file's own number
        ([50.0] * 2, [50.0] * 300 + list(bell(300, 50, 5))),  # alike by luck
        (bell(2, 150, 1), bell(9)),  # higher by luck
        (["Note 1 a", *(f"other {n} b" for n in range(98))], [f"note {n} a" for n in range(99)]),
        (["note 1 a", "note 2 a"] * 50, [f"note {n} a" for n in range(99)]),
    ],
)
def test_a_difference_that_is_no_change(new, old):
    assert [kind for kind in kinds(new, old) if kind.startswith("changed")] == []


@pytest.mark.parametrize(
    ("new", "old", "words"),
    [
        (np.arange(600) * 0.25, np.arange(600) * 2.5, "10 times smaller"),  # sorted, not running
        (bell() + 60, bell(), "has moved up"),
        (["soon"] * 50, pd.date_range("2025", periods=50), "held dates"),
        (["Hull", "Ely"] * 50, ["Hull", "York"] * 50, "'Ely'. It no longer has 'York'."),
        (["Hull", "York", "Ely"] * 50, ["Hull", "York"] * 50, "'Ely'. Are they"),
        (["Hull", "York", "Ely", "HULL"] * 50, ["Hull", "York", "Ely"] * 50, "'HULL' for 'Hull'"),
        ([f"NOTE {n} A" for n in range(99)], [f"note {n} a" for n in range(99)], "in a new way"),
    ],
)
def test_a_change_is_described(new, old, words):
    assert words in said(new, old)


def test_only_a_column_lost_beside_one_gained_may_be_a_renaming():
    assert "renamed?" in said(NEW.rename(columns={"km": "miles"}), OLD)
    assert "renamed?" not in said(NEW.drop(columns="km"), OLD) + said(NEW.assign(bonus=1), OLD)


def test_an_empty_new_table_is_no_all_clear():
    assert "no all-clear" in repr(audit(NEW.head(0), reference=OLD))


def test_a_column_half_zero_is_not_also_called_a_change_of_scale():
    assert kinds(before([0] * 580, bell(20)), bell()) == ["changed_missing"]


def test_a_column_that_the_reference_left_empty_is_still_judged():
    assert ("missing_code", [0]) in found(before(-999, bell()), [np.nan] * 600)


def test_a_short_new_column_is_judged_as_the_reference_shows_it_to_be():
    assert found([120.0] * 9 + [900.3], bell()) == [("extreme", [9])]


def test_new_identifiers_may_jump():
    new, old = (pd.DataFrame({"id": ids}) for ids in ([90_001, 90_002], range(1, 500)))
    assert found(new, old) == []
