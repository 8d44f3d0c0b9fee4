"""Lesson 12's conclusions, on seeds that the lesson does not use."""

from functools import partial

import nbformat
import numpy as np
import pandas as pd
import pytest

from lessons_lib.audit import audit
from lessons_lib.experiments import auditing, repeat
from tests.claims.recaps import assert_recap_agrees
from tools.refresh import LESSONS

fresh = partial(repeat, first_seed=10_000)


def test_the_iqr_rule_cries_wolf_and_the_other_two_are_about_as_quiet_as_each_other():
    alarms = fresh(auditing.alarm_trial, runs=100).mean()
    assert (alarms["IQR rule"].drop("uniform") > 0.95).all()
    assert alarms["audit"].mean() <= 0.05
    assert abs(alarms["audit"].mean() - alarms["log fence"].mean()) < 0.02
    assert alarms["audit"].idxmax() == "lognormal (heavy)"
    assert alarms["log fence"]["lognormal (heavy)"] < alarms["audit"]["lognormal (heavy)"]


def test_the_audit_misses_slips_in_a_heavy_tail_and_beats_logs_only_where_they_do_not_suit():
    found = fresh(partial(auditing.alarm_trial, slip=100), runs=100).mean()
    gain = found["audit"] - found["log fence"]
    assert found["audit"]["lognormal (heavy)"] < 0.5
    assert (gain.filter(like="normal").abs() < 0.1).all()
    assert (gain[["exponential", "uniform"]] > 0.05).all()


def code_between(first, last):
    cells = nbformat.read(LESSONS / "12_your_own_data.ipynb", 4).cells
    start, stop = (
        next(n for n, cell in enumerate(cells) if heading in cell.source)
        for heading in (first, last)
    )
    return "\n".join(cell.source for cell in cells[start:stop] if cell.cell_type == "code")


def test_the_test_by_hand_is_the_audits():
    names = {}
    exec(code_between("# 12", "## The audit"), names)
    exec(code_between("## Why is it so quiet?", "## Decide"), names)
    for seed in range(10_000, 10_020):
        values = np.random.RandomState(seed).gamma(4, 5, 500)
        by_hand = names["step_and_limit"](np.append(values, 2 * values.max()))
        reaches = np.sort(values)[1] + by_hand["limit"] * (values.max() - np.sort(values)[1])
        for top, is_apart in [(0.99 * reaches, False), (1.01 * reaches, True)]:
            assert bool(audit(pd.DataFrame({"x": [*values, top]})).findings) == is_apart


def test_the_hour_gives_most_of_the_gain_and_raw_trees_beat_the_engineered_line():
    names = {}
    exec(code_between("# 12", "## The audit"), names)
    exec(code_between("### What the audit missed", "## Was it luck?"), names)
    errors = names["errors"]
    gain = errors["no change"].mean() - errors.mean()
    assert gain["the hour alone"] > 0.75 * gain.max()
    assert gain["trees, engineered"] > gain["trees, raw"] > gain["line, engineered"]
    assert (
        errors["trees, engineered"] < errors[["the hour alone", "trees, raw"]].min(axis=1)
    ).all()


def your_turn(path):
    """Run that section alone, as a student who starts there does."""
    code, names = code_between("## Your turn", "## Recap"), {}
    exec(code.replace('datasets.DATA / "california_housing.csv.gz"', repr(str(path))), names)
    return names


@pytest.fixture
def flats():
    rng = np.random.RandomState(10_000)
    size = rng.uniform(30, 150, 200).round(1)
    rent = (9 * size + rng.normal(0, 40, 200)).round(2)
    lift = ["yes", "no"] * 100
    return pd.DataFrame(
        {"id": range(200), "town": "Hull", "size": size, "lift": lift, "rent": rent}
    )


def test_your_turn_needs_only_a_new_path(flats, tmp_path, capsys):
    flats["rent"] = flats["rent"].astype(object)
    flats.loc[[3, 50, 90, 120], "rent"] = ["?", "ask", "ask", "n/a"]
    flats.to_csv(tmp_path / "flats.csv", sep=";", index=False)
    assert your_turn(tmp_path / "flats.csv")["best"] == "line"
    assert "predicting rent from size" in capsys.readouterr().out


def test_your_turn_reports_an_error_among_the_test_rows(flats, tmp_path, capsys):
    flats.loc[flats.sample(frac=0.25, random_state=0).index[0], "size"] = 87_654
    flats.to_csv(tmp_path / "flats.csv", index=False)
    your_turn(tmp_path / "flats.csv")
    before, after = capsys.readouterr().out.split("The whole table: all 200 rows")
    assert "50 of your 200 rows are not checked yet" in before
    assert "87,654" not in before
    assert "87,654" in after


@pytest.mark.parametrize(
    ("kept", "rows"), [(["town", "rent"], 200), (["town", "lift"], 200), (["size", "rent"], 3)]
)
def test_your_turn_still_audits_a_table_that_it_cannot_model(kept, rows, flats, tmp_path, capsys):
    flats[kept].head(rows).to_csv(tmp_path / "flats.csv", index=False)
    your_turn(tmp_path / "flats.csv")
    said = capsys.readouterr().out
    assert "No model" in said
    assert f"The whole table: all {rows} rows" in said


def test_your_turn_says_where_to_put_a_file_that_it_cannot_find(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    your_turn("sales.csv")
    assert f"No sales.csv: drag it into {tmp_path}" in capsys.readouterr().out


def test_the_recaps_plain_code_does_the_same():
    df = pd.DataFrame(np.random.RandomState(10_000).standard_t(3, (500, 2)), columns=["a", "b"])
    assert_recap_agrees("12", df=df, degrees=pd.Series(np.arange(0.0, 360, 10), name="wind"))


def test_your_turn_shows_the_error_of_a_tiny_target(flats, tmp_path, capsys):
    flats.assign(rent=flats["rent"] / 1e6).to_csv(tmp_path / "flats.csv", index=False)
    your_turn(tmp_path / "flats.csv")
    assert "line: mean absolute error 0.00003" in capsys.readouterr().out
