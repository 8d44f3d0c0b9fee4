import json

import numpy as np
import pandas as pd
import pytest

from lessons_lib.audit import audit
from tests.audit.helpers import before, bell, found, skewed

PEOPLE = skewed(400, 50, 0.5, 3)
TOP = PEOPLE.max()


def towns(people, schools, sign=1):
    """Schools go with people, loosely. The first town has these numbers of each."""
    usual = PEOPLE * np.random.RandomState(0).lognormal(0, 0.4, len(PEOPLE))
    schools = np.quantile(usual, schools)
    return pd.DataFrame(
        {"people": before(people, PEOPLE), "schools": sign * before(schools, usual)}
    )


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("times", "schools", "is_found"),
    [
        (2, 0.5, True),  # less than a column by itself would need
        (2, 0.94, False),
        (4, 0.94, True),
        (4, 1, False),
        (40, 1, True),  # too far for any witness
    ],
)
def test_the_evidence_needed_depends_on_a_related_column(times, schools, is_found, sign):
    assert (("extreme", [0]) in found(towns(times * TOP, schools, sign))) == is_found


def test_by_itself_the_column_needs_the_usual_evidence():
    assert found(before(2 * TOP, PEOPLE)) == []
    assert found(before(4 * TOP, PEOPLE)) == [("extreme", [0])]


def test_a_low_value_is_borne_out_by_a_low_witness():
    assert found(-towns(4 * TOP, 1)) == []
    assert ("extreme", [0]) in found(-towns(4 * TOP, 0.5))


def test_what_was_let_pass_is_said():
    report = audit(towns(4 * TOP, 1))
    assert report.borne_out == json.loads(report.to_json())["borne_out"] == ["people"]
    assert "far values: people" in repr(report)
    assert "far values: <code>people</code>" in report.to_html()
    assert "far values" not in repr(audit(towns(TOP, 1)))


def test_an_unrelated_or_derived_column_is_no_witness():
    people = before(4 * TOP, PEOPLE)
    for other in (before(170, bell(400)[::-1] * np.resize([1, -1], 400)), np.log(people)):
        assert ("extreme", [0]) in found(pd.DataFrame({"people": people, "other": other}))


def test_a_wide_short_table_has_no_witnesses_by_luck():
    table = pd.DataFrame(np.random.RandomState(0).uniform(10, 20, (20, 150)))
    table.loc[0, 0] = 45
    table.loc[0, 1:] = np.resize([20.0, 10.0], 149)
    assert audit(table).borne_out == []


@pytest.mark.parametrize(("beside", "is_found"), [(0.99, False), (0.5, True)])
def test_the_rows_above_and_below_are_witnesses_in_a_series(beside, is_found):
    series = np.exp(np.sin(np.arange(400) / 9) + bell(400, 0, 0.1, 6))
    peak = np.abs(series - np.quantile(series, beside)).argmin()
    series[peak] = 2.5 * series.max()
    series[[peak - 1, peak + 1]] = np.quantile(series, beside)
    assert found(series) == [("extreme", [peak])] * is_found


def test_a_loss_that_its_row_bears_out_is_no_slip():
    assert ("sign", [0]) in found(towns(-12, 0.5))
    assert ("sign", [0]) not in found(towns(-12, 0))


@pytest.mark.parametrize("formula", ["price * other", "price + other"])
def test_a_slip_is_not_borne_out_by_the_total_that_it_went_into(formula):
    table = pd.DataFrame({"price": before(3.5 * TOP, PEOPLE), "other": np.resize([3, 4, 5], 401)})
    table["other"] *= 1 if "*" in formula else 10
    report = audit(table.assign(total=table.eval(formula).round(2)))
    assert (["price"], [0]) in [(one.columns, one.rows) for one in report.findings]
    assert report.borne_out == []
