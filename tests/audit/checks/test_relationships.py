import re

import numpy as np
import pandas as pd
import pytest
from numpy.random import RandomState

from lessons_lib.audit import audit
from tests.audit.helpers import bell, findings, found, kinds


def broken(formula, rows=800):
    """A table in which one row has a high `y` where a low one belongs, and that row."""
    rng = RandomState(0)
    table = pd.DataFrame(rng.uniform(1, 10, (rows, 6)), columns=list("abcdef"))
    y = table.assign(noise=rng.normal(0, 0.2, rows)).eval(formula)
    row = int((y - y.quantile(0.25)).abs().idxmin())
    y[row] = y.quantile(0.9)
    return table.assign(y=y), row


@pytest.mark.parametrize("rows", [800, 5000])
@pytest.mark.parametrize(
    ("formula", "involved"),
    [
        ("a + b + c", "abc"),
        ("a + b + c + d + e", "abcde"),
        ("a * b", "ab"),
        ("(a - 5) ** 2 + noise", "a"),
        ("b + noise", "b"),
        ("exp(b + noise)", "b"),
    ],
)
def test_a_broken_relationship_is_reported_once_with_its_columns(formula, involved, rows):
    table, row = broken(formula, rows)
    [finding] = findings(table)
    assert (finding.kind, finding.rows) == ("relationship", [row])
    assert set(finding.columns) == {"y", *involved}


def test_a_small_quantity_can_be_part_of_a_formula():
    rng = RandomState(0)
    table = pd.DataFrame({"qty": rng.randint(1, 6, 500), "price": rng.uniform(5, 50, 500).round(2)})
    table["total"] = table["qty"] * table["price"]
    row = int(table["total"].sub(40).abs().idxmin())
    table.loc[row, "total"] *= 3
    assert ("relationship", [row]) in found(table)


def test_a_patchy_column_does_not_spoil_a_formula():
    table, row = broken("a + b + c")
    table["patchy"] = (table["y"] + table["d"] / 10).where(table.index % 25 == 1 + row % 25)
    assert found(table) == [("relationship", [row])]


@pytest.mark.parametrize("n", [40, 200, 3000])
@pytest.mark.parametrize("seed", range(4))
def test_an_exact_function_does_not_disagree(n, seed):
    x = RandomState(seed).lognormal(size=n)
    derived = {
        "square": x**2,
        "log": np.log(x),
        "inverse": 1 / x,
        "rounded": x.round(),
        "rank": x.argsort().argsort() / n,
    }
    assert not {"relationship", "distance"} & {*kinds(pd.DataFrame({"x": x, **derived}))}


def test_an_identifier_does_not_disagree():
    assert (
        found(pd.DataFrame({"row": range(300), "x": np.append(250.5, np.arange(1, 300) + 0.5)}))
        == []
    )


def test_a_difference_of_rounding_is_no_disagreement():
    x = np.tile(np.arange(20.0), 30)
    assert "relationship" not in kinds(pd.DataFrame({"x": x, "y": x + 5 * (np.arange(600) == 5)}))


@pytest.mark.parametrize(
    ("noise", "miss", "is_found"),
    [(bell(600, 0, 1, 6), 12, True), (bell(600, 0, 1, 6).clip(-1, 1), 6, False)],
)
def test_how_far_a_row_must_miss(noise, miss, is_found):
    x = np.linspace(0, 50, 600)
    y = x + np.where(np.arange(600) == 300, miss, noise)
    assert found(pd.DataFrame({"x": x, "y": y})) == [("relationship", [300])] * is_found


def test_misses_that_form_a_long_tail_are_not_reported():
    x = np.linspace(0, 200, 600)
    noise = np.sinh(1.2 * bell(600, 0, 1, 6))
    assert "relationship" not in kinds(pd.DataFrame({"x": x, "y": x + noise}))


def test_a_loose_relationship_is_no_law():
    rng = RandomState(0)
    a, b = rng.uniform(0, 1, (2, 600))
    y = np.where(np.arange(600) % 10, a + b, rng.uniform(-2, 4, 600))
    assert "relationship" not in kinds(pd.DataFrame({"a": a, "b": b, "y": y}))


@pytest.mark.parametrize("seed", range(4))
def test_the_edge_of_a_cluster_has_company(seed):
    rng = RandomState(seed)
    is_upper = rng.rand(600) < 0.5
    table = pd.DataFrame({"x": rng.normal(5 * is_upper), "y": rng.normal(60 * is_upper)})
    assert "relationship" not in kinds(table)


def test_columns_that_are_nearly_all_zero():
    rng = RandomState(0)
    a, b = (np.where(rng.rand(2500) < 0.012, rng.gamma(1, 5, 2500), 0) for _ in range(2))
    assert kinds(pd.DataFrame({"a": a, "b": b, "mean": (a + b) / 2})) == []


@pytest.mark.parametrize(
    ("shape", "words"), [((29, 2), "need 30 rows"), ((30, 201), "block of 200"), ((30, 2), None)]
)
def test_it_says_when_a_table_is_too_short_or_too_wide(shape, words):
    report = audit(pd.DataFrame(RandomState(0).uniform(size=shape)))
    assert words in repr(report).replace("\n  ", "") if words else not report.unchecked


def test_gross_exceptions_to_an_exact_formula_do_not_mask_each_other():
    table = pd.DataFrame(RandomState(0).uniform(1, 10, (20_000, 2)), columns=["a", "b"])
    table["y"] = table["a"] + table["b"]
    rows = table.index[table["y"].between(8, 9)][:15]
    table.loc[rows, "y"] += 0.5 * 1.1 ** np.arange(15)
    assert found(table) == [("relationship", rows.tolist())]


@pytest.mark.parametrize(("formula", "x_label"), [("b + noise", "b"), ("a + b + c", "expected y")])
def test_the_picture_shows_the_column_against_what_predicts_it(formula, x_label):
    table, row = broken(formula)
    [finding] = findings(table)
    x, y = finding.picture.x, finding.picture.y
    assert finding.picture.x_label in (x_label, "y")
    assert pd.Series(x).corr(pd.Series(y)) > 0.95
    assert "but here it is" in finding.message
    table.loc[(table["y"] - table["y"].quantile(0.3)).abs().idxmin(), "y"] = table.loc[row, "y"]
    assert "but at worst it is" in findings(table)[0].message


def test_one_column_has_no_formulas_to_leave_unchecked():
    assert audit(pd.DataFrame({"x": bell(20)})).unchecked == []


def test_a_product_is_expected_in_its_own_units():
    table, row = broken("a * b")
    [finding] = findings(table)
    expected = float(re.search(r"usually about ([\d.]+)", finding.message)[1])
    mended = table.loc[row].to_dict() | {finding.columns[0]: expected}
    assert mended["y"] == pytest.approx(mended["a"] * mended["b"], rel=0.02)
