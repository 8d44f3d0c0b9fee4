"""What the audit finds, and what it leaves alone."""

import numpy as np
import pandas as pd
import pytest
from numpy.random import RandomState

from benchmarks import simulations
from lessons_lib import datasets
from lessons_lib.audit import audit
from lessons_lib.experiments.multivariate import with_odd_person


def found(table):
    frame = table if isinstance(table, pd.DataFrame) else pd.DataFrame({"x": table})
    return [(finding.kind, finding.rows) for finding in audit(frame).findings]


def normal(n=600, mean=120, sd=15):
    return RandomState(0).normal(mean, sd, n).round(1)


@pytest.mark.parametrize("family", simulations.COLUMNS)
@pytest.mark.parametrize("n", [50, 500, 5000])
def test_clean_columns_are_quiet(family, n):
    rng = RandomState(20_000)
    assert np.mean([bool(found(simulations.column(family, rng, n))) for _ in range(100)]) <= 0.05


def test_clean_tables_with_clusters_and_curves_are_quiet():
    rng = RandomState(20_000)
    assert np.mean([bool(found(simulations.clustered_table(rng, 400))) for _ in range(60)]) <= 0.05


def test_slips_are_found_in_light_tails():
    rng, hits = RandomState(20_000), []
    for _ in range(100):
        values = simulations.column("light-tailed", rng, 500)
        values[7] *= 100
        hits.append(found(values) == [("extreme", [7])])
    assert np.mean(hits) >= 0.95


@pytest.mark.parametrize("family", simulations.COLUMNS)
@pytest.mark.parametrize("code", [-999, 9999, -99999])
@pytest.mark.parametrize("count", [1, 20, 180])
def test_codes_are_found_however_common(family, code, count):
    values = simulations.column(family, RandomState(20_000 + count), 200)
    values[:count] = code
    assert found(values) == [("missing_code", list(range(count)))]


@pytest.mark.parametrize("code", [0, -1, 999, 365243, np.float32(999.9)])
@pytest.mark.parametrize("count", [10, 450])
def test_codes_are_set_aside_before_the_rest_is_judged(code, count):
    values = normal()
    values[:count], values[-1] = code, 12_345
    assert found(values) == [("missing_code", list(range(count))), ("extreme", [599])]


def test_a_lone_code_is_found_inside_a_long_tail():
    values = RandomState(0).lognormal(6, 2, 5000).round(2)
    values[3] = 9999
    assert values.max() > 9999
    assert found(values) == [("missing_code", [3])]


@pytest.mark.parametrize("n", [20, 60, 100])
def test_a_gross_slip_is_found_in_a_short_column(n):
    columns = RandomState(0).normal(50, 5, (30, n)).round(1)
    columns[:, 10] = 5000
    assert [found(values) for values in columns] == [[("extreme", [10])]] * 30


@pytest.mark.parametrize("code", [99, -9, -1])
def test_a_surveys_code_is_found_but_a_signed_scale_is_not(code):
    assert found([1, 2, 3, 4, 5] * 20 + [code] * 2) == [("missing_code", [100, 101])]
    assert found([-1, 0, 1, 2, 3] * 20) == []


def test_a_small_quantity_can_be_part_of_a_formula():
    rng = RandomState(0)
    table = pd.DataFrame({"qty": rng.randint(1, 6, 500), "price": rng.uniform(5, 50, 500).round(2)})
    table["total"] = table["qty"] * table["price"]
    row = int(table["total"].sub(40).abs().idxmin())
    table.loc[row, "total"] *= 3
    assert found(table) == [("relationship", [row])]


def test_prices_that_end_in_nine_are_no_codes():
    assert found(RandomState(0).choice([*range(49, 900, 50), 999], 500)) == []


@pytest.mark.parametrize(
    ("factor", "count", "hint"),
    [
        (100, 1, "Dividing by 100 "),
        (1000, 60, "Dividing by 1,000 "),
        (0.01, 1, "Multiplying by 100 "),
        (0.01, 60, "Multiplying by 100 "),
        (2.2046, 4, "pounds and kilograms"),
    ],
)
def test_a_slip_gets_a_hint(factor, count, hint):
    values = normal(mean=170, sd=8)
    values[:count] *= factor
    [finding] = audit(pd.DataFrame({"x": values})).findings
    assert finding.rows == list(range(count))
    assert hint in finding.message


@pytest.mark.parametrize("odd", [1e15, -1e15, 1e300, np.inf])
def test_an_absurd_value_is_found_and_drawn(odd):
    report = audit(pd.DataFrame({"x": np.append(normal(), odd)}))
    assert [finding.rows for finding in report.findings] == [[600]]
    assert "<img" in report.to_html()


def test_stray_text_is_found_and_the_numbers_are_still_judged():
    cells = pd.Series(normal().astype(str))
    cells[[3, 9, 11]] = ["12o.5", "see note", "-999"]
    assert found(cells) == [("missing_code", [11]), ("stray_text", [3, 9])]


@pytest.mark.parametrize(
    ("formula", "involved"),
    [("a + b + c", "abc"), ("a * b", "ab"), ("(a - 5) ** 2 + noise", "a"), ("b + noise", "b")],
)
def test_a_broken_relationship_names_its_columns(formula, involved):
    rng = RandomState(0)
    table = pd.DataFrame(rng.uniform(1, 10, (800, 4)), columns=list("abcd"))
    y = table.assign(noise=rng.normal(0, 0.2, 800)).eval(formula)
    row = int((y - y.quantile(0.15)).abs().idxmin())
    y[row] = y.quantile(0.85)
    [finding] = audit(table.assign(y=y)).findings
    assert (finding.kind, finding.rows) == ("relationship", [row])
    assert set(finding.columns) == {"y", *involved}


@pytest.mark.parametrize(
    ("load", "kind", "column", "rows"),
    [
        (datasets.nyc_weather, "extreme", "wind_speed", 1),
        (datasets.bikeshare, "missing_code", "hum", 22),
        (datasets.california_housing, "cap", "MedHouseVal", 965),
        (with_odd_person, "relationship", "weight", 1),
    ],
)
def test_the_courses_own_faults_are_found_and_not_buried(load, kind, column, rows):
    findings = audit(load()).findings
    assert (kind, column, rows) in [(f.kind, f.columns[0], len(f.rows)) for f in findings[:3]]
    assert len(findings) <= 5


def test_labels_are_skipped_with_a_reason_and_nothing_is_changed():
    table = datasets.titanic().assign(zip=["00123"] * 890 + ["99999"]).set_axis([0] * 891)
    before = table.copy()
    report = audit(table)
    assert report.findings == []
    assert set(table.columns) - set(report.skipped) == {"Age", "Fare"}
    assert report.skipped["zip"] == report.skipped["PassengerId"] == "identifier"
    assert "Nothing found" in repr(report)
    pd.testing.assert_frame_equal(table, before)


@pytest.mark.parametrize(
    "table",
    [
        pd.DataFrame(),
        pd.DataFrame({"x": []}),
        pd.DataFrame({"x": [1.5], "y": [None]}),
        pd.DataFrame({"x": [0.1] * 99, "y": [[1]] * 99, "z": [{"a": 1}] * 99}),
        pd.DataFrame(normal().reshape(-1, 2), columns=["x", "x"]),
        pd.DataFrame(normal().reshape(-1, 2), columns=pd.MultiIndex.from_tuples(["ab", "ac"])),
        pd.DataFrame(
            {"x": pd.to_timedelta(normal(), unit="s"), "y": pd.array(normal(), "Float64")}
        ),
    ],
)
def test_awkward_tables_give_a_quiet_report(table):
    report = audit(table)
    assert report.findings == []
    assert "Nothing found" in report.to_html()
